// Builds paragraphs and phrases from the events of md4c, the Markdown parser.
#include "app/lessons/prose.hpp"

#include <md4c.h>

#include <functional>
#include <new>

#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

/// In lesson format 1 only `**`, backticks and a leading "- " are marks; `2*i*n`, `<int>` and
/// `a[i](j)` are plain text. md4c cannot turn the other marks off, so it is given a copy in which
/// all other characters are letters. The text is then read from the same places in the original.
std::string with_only_format_1_marks(std::string_view text) {
  std::string masked(text.size(), 'x');
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const bool starts_item = rest.starts_with("- ") && (at == 0 || text[at - 1] == '\n');
    if (starts_item || rest.starts_with("**")) {
      masked.replace(at++, 2, rest, 0, 2);
    } else if (rest[0] == '\n' || (rest[0] == '`' && !rest.starts_with("``"))) {
      masked[at] = rest[0];
    }
  }
  return masked;
}

class ProseBuilder {
 public:
  explicit ProseBuilder(std::string text)
      : text_(std::move(text)), masked_(with_only_format_1_marks(text_)) {}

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
    if (md_parse(masked_.data(), static_cast<MD_SIZE>(masked_.size()), &parser, this) != 0)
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
    if (prose_.empty()) prose_.emplace_back();
    std::vector<Phrase>& phrases = prose_.back().phrases;
    if (phrases.empty() || phrases.back().style != styles_.back())
      phrases.push_back({"", styles_.back()});
    // For a line break, md4c passes a string of its own.
    const std::less<> before;
    const bool is_break = before(piece.data(), masked_.data()) ||
                          !before(piece.data(), masked_.data() + masked_.size());
    phrases.back().text +=
        is_break ? " " : text_.substr(piece.data() - masked_.data(), piece.size());
    return 0;
  }

  const std::string text_;
  const std::string masked_;
  Prose prose_;
  std::vector<Phrase::Style> styles_ = {Phrase::Style::plain};
  bool in_item_ = false;
};

}  // namespace

Prose parse_prose(std::string_view markdown) {
  // Indentation has no meaning in format 1.
  std::string unindented;
  for (const std::string_view line : split(markdown, '\n')) unindented.append(line) += '\n';
  return ProseBuilder(std::move(unindented)).build();
}

std::string plain_text(const Prose& prose) {
  std::string text;
  for (const Paragraph& paragraph : prose) {
    if (!text.empty()) text += ' ';
    for (const Phrase& phrase : paragraph.phrases) text += phrase.text;
  }
  return text;
}

}  // namespace warpwalk
