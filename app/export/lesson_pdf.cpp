// Lays out a slide: the page's text at the left, its views at the right, and its code below them.
#include "app/export/lesson_pdf.hpp"

#include <fmt/core.h>

#include "app/export/source_excerpt.hpp"
#include "app/io/pdf.hpp"
#include "app/lessons/prose_painter.hpp"
#include "app/lessons/question.hpp"

namespace warpwalk {
namespace {

struct Slide {
  const Lesson& lesson;
  std::size_t number;
  const Solution* answer = nullptr;
  float scrolled = 0;  ///< The height of the text that earlier slides have shown.

  const Page& page() const { return lesson.pages[number]; }
};

/// Returns how far the next slide must scroll to go on with the text, or 0 if it all fits.
float draw_slide_text(const Slide& slide, Rect column) {
  draw::fill(column, theme::panel);
  column = column.inset(theme::view_padding, 12);
  Rect head = column.cut_top(36);
  draw::text_in(head.cut_right(56), Font::label, theme::muted,
                fmt::format("{} / {}", slide.number + 1, slide.lesson.pages.size()), Align::right);
  draw::text_in(head, Font::label, theme::muted, slide.lesson.title);

  const draw::Clip clip(column);
  Rect room{column.left, column.top + 8 - slide.scrolled, column.right, 1e6};
  draw::paragraph(room, Font::title, theme::text, slide.page().title, 24);
  room.cut_top(8);
  draw_prose(room, slide.page().text);
  if (slide.answer != nullptr) {
    const Rect box = room.cut_top(36);
    draw::fill(box, with_alpha(theme::good, 0.15F), theme::radius);
    draw::text_in(box.inset(12, 0), Font::body_strong, theme::good,
                  "It is " + slide.answer->text + ".");
    room.cut_top(10);
    draw_prose(room, slide.page().afterword);
  }
  // Slides overlap by two lines, so that no line is cut on both.
  return room.top - 10 > column.bottom ? std::max(column.height() - 44, 44.0F) : 0;
}

void draw_slide_code(const Frame& frame, Rect& area) {
  constexpr float row_height = 17;
  const SourceExcerpt excerpt = source_excerpt(frame, 10);
  if (excerpt.rows.empty()) return;
  Rect box = area.cut_bottom(row_height * static_cast<float>(excerpt.rows.size()) + 16);
  draw::fill(box, theme::band);
  box = box.inset(theme::view_padding, 8);
  draw::text({box.right, box.top + 8}, Font::axis, theme::muted, excerpt.path, Align::right);
  for (const SourceExcerpt::Row& row : excerpt.rows) {
    Rect line = box.cut_top(row_height);
    if (row.highlight != 0) draw::fill(line, with_alpha(row.highlight, 0.17F));
    draw::text_in(line.cut_left(30), Font::tiny, theme::muted,
                  row.number == 0 ? "−" : std::to_string(row.number), Align::right);
    draw::text_in(line.inset(12, 0), Font::code, row.number == 0 ? theme::muted : theme::text,
                  row.text);
  }
}

void add_slides(Pdf& pdf, Offscreen& screen, State& state, Slide slide) {
  float more = 0;
  const auto surround = [&](Frame& frame, Rect& area) {
    more = draw_slide_text(slide, area.cut_left(std::round(0.29F * area.width())));
    if (slide.page().shows_source) draw_slide_code(frame, area);
  };
  do {
    pdf.add_page(screen.svg_within(state, surround));
    slide.scrolled += more;
  } while (more > 0);
}

}  // namespace

void export_lesson_pdf(const Lesson& lesson, const std::string& path, Offscreen& screen,
                       Device& device, Progress& progress) {
  Pdf pdf(path, static_cast<int>(lesson.pages.size()));
  for (std::size_t number = 0; number < lesson.pages.size(); ++number) {
    progress.report("Exporting",
                    static_cast<double>(number) / static_cast<double>(lesson.pages.size()));
    const Page& page = lesson.pages[number];
    const std::optional<Solution> solution = verify(page, device);
    State state = state_from(page.arguments);
    state.tab = page.tab.value_or(InspectorTab::cell);
    const RunInfo& run_info = screen.open(state);
    const int first = first_step_of(page, run_info);
    const int last = last_step_of(page, run_info);
    if (solution) {
      state.future_hidden = true;
      state.playback.go_to(first);
      add_slides(pdf, screen, state, {lesson, number});
      state.future_hidden = false;
      state.line_moves = solution->line;
    }
    state.playback.go_to(last);
    add_slides(pdf, screen, state, {lesson, number, solution ? &*solution : nullptr});
  }
  pdf.finish();
}

}  // namespace warpwalk
