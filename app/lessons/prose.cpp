// Joins lines into paragraphs, and cuts those at their marks.
#include "app/lessons/prose.hpp"

#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

/// A mark with no partner is plain text.
std::vector<Phrase> phrases_of(std::string_view text) {
  std::vector<Phrase> phrases(1);
  while (!text.empty()) {
    const std::string_view mark = text.starts_with("**") ? "**" : "`";
    const std::size_t end =
        text.starts_with(mark) ? text.find(mark, mark.size()) : std::string_view::npos;
    if (end == std::string_view::npos) {
      phrases.back().text += text[0];
      text.remove_prefix(1);
      continue;
    }
    phrases.push_back({std::string(text.substr(mark.size(), end - mark.size())),
                       mark == "`" ? Phrase::Style::code : Phrase::Style::strong});
    phrases.emplace_back();
    text.remove_prefix(end + mark.size());
  }
  return phrases;
}

}  // namespace

Prose parse_prose(std::string_view markdown) {
  std::vector<std::string> blocks;
  bool open = false;
  for (const std::string_view line : split(markdown, '\n')) {
    if (!line.empty() && (!open || line.starts_with("- "))) {
      blocks.emplace_back(line);
    } else if (!line.empty()) {
      blocks.back().append(" ").append(line);
    }
    open = !line.empty();
  }
  Prose prose;
  for (const std::string_view block : blocks) {
    const bool listed = block.starts_with("- ");
    prose.push_back({phrases_of(block.substr(listed ? 2 : 0)), listed});
  }
  return prose;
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
