// Draws a card for each lesson, as many to a row as fit.
#include "app/panels/gallery.hpp"

#include <fmt/core.h>

#include "app/lessons/lesson.hpp"

namespace warpwalk {
namespace {

bool draw_lesson_card(Rect card, const Lesson& lesson, int number, GLuint cover) {
  const ui::Pointer pointer = ui::control(lesson.name, card);
  ui::explain(plain_text(lesson.summary));
  draw::fill(card, pointer.hovered ? theme::rule : theme::control, theme::radius);
  card = card.inset(6, 6);
  draw::image(cover, card.cut_top(std::round(card.width() * 9 / 16)));
  card = card.inset(4, 2);
  draw::text_in(card.cut_bottom(16), Font::axis, theme::muted,
                fmt::format("Lesson {} · {} pages", number, lesson.pages.size()));
  card.cut_top(4);
  draw::paragraph(card, Font::strong, theme::text, lesson.title, 18);
  return pointer.clicked;
}

}  // namespace

std::optional<std::string> Gallery::draw(Rect box) {
  const std::vector<Lesson>& lessons = shipped_lessons();
  while (covers_.size() < lessons.size()) {
    const Image image = decode_png(cover_of(lessons[covers_.size()]));
    covers_.emplace_back().bind(image.width, image.height);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.width, image.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -0.6F);
  }
  std::optional<std::string> picked;
  Rect foot = box.cut_bottom(theme::control_height);
  box.cut_bottom(8);
  scroller_.draw(box.inset(-theme::panel_padding, 0), [&](Rect& room) {
    const int columns = std::clamp(static_cast<int>(room.width() / 176), 1, 6);
    const float width = std::floor((room.width() + 10) / static_cast<float>(columns));
    room.cut_top(4);
    Rect row;
    auto cover = covers_.begin();
    for (int index = 0; index < std::ssize(lessons); ++index, ++cover) {
      if (index % columns == 0) row = room.cut_top((width - 22) * 9 / 16 + 84);
      const float left = row.left + width * static_cast<float>(index % columns);
      if (draw_lesson_card({left, row.top, left + width - 10, row.bottom - 10}, lessons[index],
                           index + 1, cover->name()))
        picked = lessons[index].name;
    }
  });
  if (ui::button("One-minute tour", foot.cut_left(150))) picked = "tour";
  foot.cut_left(14);
  draw::text_in(foot, Font::label, theme::muted,
                "Your own lesson is a Markdown file: open it with Ctrl+O.");
  return picked;
}

}  // namespace warpwalk
