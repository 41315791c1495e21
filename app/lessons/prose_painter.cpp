// Lays out a page's text word by word.
#include "app/lessons/prose_painter.hpp"

#include "app/ui/draw.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

constexpr float prose_line = 22;

void draw_paragraph(Rect& room, const Paragraph& paragraph) {
  const float left = room.left + (paragraph.listed ? 16 : 0);
  Vec2 at(left, room.cut_top(prose_line).centre().y);
  if (paragraph.listed) draw::dot(at - Vec2(11, 0), 2.2F, theme::muted);
  bool may_break = false;
  for (const auto& [text, style] : paragraph.phrases) {
    const bool code = style == Phrase::Style::code;
    const Font font = code                             ? Font::code
                      : style == Phrase::Style::strong ? Font::body_strong
                                                       : Font::body;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view word = rest.substr(0, std::min(rest.find(' '), rest.size() - 1) + 1);
      rest.remove_prefix(word.size());
      // Leave room for punctuation that follows in another style.
      const float needed = draw::text_width(font, trim(word)) + (word.ends_with(' ') ? 0 : 6);
      if (may_break && at.x + needed > room.right) at = {left, room.cut_top(prose_line).centre().y};
      at.x = draw::text(at + Vec2(0, code ? 1 : 0), font, code ? theme::type : theme::text, word);
      may_break = word.ends_with(' ');
    }
  }
}

}  // namespace

void draw_prose(Rect& room, const Prose& prose) {
  for (const Paragraph& paragraph : prose) {
    draw_paragraph(room, paragraph);
    room.cut_top(paragraph.listed ? 4 : 10);
  }
}

}  // namespace warpwalk
