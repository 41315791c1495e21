// The Markdown that a page's text may use: paragraphs, lists, **bold** and `code`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk {

struct Phrase {
  enum class Style : std::uint8_t { plain, strong, code };

  std::string text;
  Style style = Style::plain;
};

struct Paragraph {
  std::vector<Phrase> phrases;
  bool listed = false;
};

using Prose = std::vector<Paragraph>;

Prose parse_prose(std::string_view markdown);
std::string plain_text(const Prose& prose);

}  // namespace warpwalk
