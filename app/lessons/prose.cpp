// Builds paragraphs and phrases from the events of md4c, the Markdown parser.
#include "app/lessons/prose.hpp"

#include <md4c.h>

#include <functional>
#include <new>

#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

/// In lesson format 1 only `**`, backticks and a leading "- " are marks; `2*i*n`, `<int>` and
/// `a[i](j)` are plain text. md4c cannot turn the other marks off, so it parses `masked`, in which
/// all other characters are letters. The words are then read from the same places in `text`.
struct MaskedText {
  /// Stands in `text` where a letter was added to `masked`, to keep two marks from joining.
  static constexpr char filler = '\r';

  explicit MaskedText(std::string_view markdown) {
    for (std::string_view line : split(markdown, '\n')) {
      if (line.starts_with("- ")) keep(line, 2);
      while (!line.empty()) {
        if (line.starts_with("**") || line.starts_with('`')) {
          mask(filler);
          keep(line, line[0] == '*' ? 2 : 1);
          mask(filler);
        } else {
          mask(line[0]);
          line.remove_prefix(1);
        }
      }
      text += '\n';
      masked += '\n';
    }
  }

  void mask(char character) {
    text += character;
    masked += 'x';
  }

  void keep(std::string_view& line, std::size_t length) {
    text += line.substr(0, length);
    masked += line.substr(0, length);
    line.remove_prefix(length);
  }

  /// The original of a piece of `masked`. For a line break, md4c passes a string of its own.
  std::string original(std::string_view piece) const {
    const std::less<> before;
    if (before(piece.data(), masked.data()) || !before(piece.data(), masked.data() + masked.size()))
      return " ";
    std::string words = text.substr(piece.data() - masked.data(), piece.size());
    std::erase(words, filler);
    return words;
  }

  std::string text;
  std::string masked;
};

class ProseBuilder {
 public:
  explicit ProseBuilder(std::string_view markdown) : source_(markdown) {}

  Prose build() {
    const MD_PARSER parser = {
        .enter_block = [](MD_BLOCKTYPE type, void*, void* self) { return of(self).enter(type); },
        .leave_block = [](MD_BLOCKTYPE type, void*, void* self) { return of(self).leave(type); },
        .enter_span = [](MD_SPANTYPE type, void*, void* self) { return of(self).enter(type); },
        .leave_span = [](MD_SPANTYPE, void*, void* self) { return of(self).leave_span(); },
        .text =
            [](MD_TEXTTYPE, const MD_CHAR* text, MD_SIZE size, void* self) {
              return of(self).add({text, size});
            }};
    // Any text is valid Markdown, so md4c fails only when memory runs out.
    if (md_parse(source_.masked.data(), static_cast<MD_SIZE>(source_.masked.size()), &parser,
                 this) != 0)
      throw std::bad_alloc();
    return std::move(prose_);
  }

 private:
  static ProseBuilder& of(void* self) { return *static_cast<ProseBuilder*>(self); }

  int enter(MD_BLOCKTYPE type) {
    if (type == MD_BLOCK_LI) in_item_ = true;
    if (type == MD_BLOCK_LI || (type == MD_BLOCK_P && !in_item_)) prose_.push_back({{}, in_item_});
    return 0;
  }

  int leave(MD_BLOCKTYPE type) {
    if (type == MD_BLOCK_LI) in_item_ = false;
    return 0;
  }

  int enter(MD_SPANTYPE type) {
    styles_.push_back(type == MD_SPAN_CODE ? Phrase::Style::code : Phrase::Style::strong);
    return 0;
  }

  int leave_span() {
    styles_.pop_back();
    return 0;
  }

  int add(std::string_view piece) {
    const std::string words = source_.original(piece);
    if (words.empty()) return 0;
    std::vector<Phrase>& phrases = prose_.back().phrases;
    if (phrases.empty() || phrases.back().style != styles_.back())
      phrases.push_back({"", styles_.back()});
    phrases.back().text += words;
    return 0;
  }

  const MaskedText source_;
  Prose prose_;
  std::vector<Phrase::Style> styles_ = {Phrase::Style::plain};
  bool in_item_ = false;
};

}  // namespace

Prose parse_prose(std::string_view markdown) { return ProseBuilder(markdown).build(); }

std::string plain_text(const Prose& prose) {
  std::string text;
  for (const Paragraph& paragraph : prose) {
    if (!text.empty()) text += ' ';
    for (const Phrase& phrase : paragraph.phrases) text += phrase.text;
  }
  return text;
}

}  // namespace warpwalk
