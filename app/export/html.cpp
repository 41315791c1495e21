// Puts each step's SVG and highlighted source into a section, and adds the page's styles and
// script.
#include "app/export/html.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/export/source_excerpt.hpp"
#include "app/io/markup.hpp"
#include "app/lessons/question.hpp"
#include "app/ui/svg.hpp"
#include "gpu/base/embedded.hpp"

namespace warpwalk {

std::span<const EmbeddedFile> embedded_page();

namespace {

std::string html_of(const Prose& prose) {
  std::string html;
  for (const Paragraph& paragraph : prose) {
    html += paragraph.listed ? "<p class=\"listed\">" : "<p>";
    for (const auto& [text, style] : paragraph.phrases)
      html += style == Phrase::Style::plain
                  ? escaped(text)
                  : fmt::format("<{0}>{1}</{0}>", style == Phrase::Style::code ? "code" : "b",
                                escaped(text));
    html += "</p>\n";
  }
  return html;
}

std::string highlighted_source(const Frame& frame) {
  if (frame.run_info.files.empty() || (frame.step == 0 && frame.run_info.fault == nullptr))
    return "";
  const SourceExcerpt excerpt = source_excerpt(frame, 14);
  std::string html = fmt::format("<pre><i>{}</i>", escaped(excerpt.path));
  for (const SourceExcerpt::Row& row : excerpt.rows) {
    const Colour colour = row.highlight;
    html += fmt::format(
        "<{0}{1}>{2:>3}  {3}</{0}>", row.number == 0 ? "del" : "span",
        colour != 0 ? fmt::format(R"( class="lit" style="background:{}2b")", css_colour(colour))
                    : "",
        row.number == 0 ? "" : std::to_string(row.number), escaped(row.text));
  }
  return html + "</pre>";
}

std::string figure_of(Offscreen& screen, State& state, const Position& at,
                      const char* kind = "step") {
  state.playback.go_to(at);
  std::string source;
  const std::string svg =
      screen.svg(state, [&](Frame& frame) { source = highlighted_source(frame); });
  return fmt::format("<figure class=\"{}\">{}{}</figure>\n", kind, svg, source);
}

std::string document_of(std::string_view title, const std::string& sections) {
  const auto part = [](std::string_view name) {
    return std::ranges::find(embedded_page(), name, &EmbeddedFile::path)->text;
  };
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>:root{{--canvas:{1};--panel:{2};--rule:{3};--muted:{4};--text:{5};--good:{6};--wrong:{7}}}
{8}</style></head><body>
<header><h1>{0}</h1><nav><button id="back">← Back</button><span id="place"></span><button id="on">Next →</button></nav></header>
{9}<script>
{10}</script></body></html>
)",
                     escaped(title), css_colour(theme::canvas), css_colour(theme::panel),
                     css_colour(theme::rule), css_colour(theme::muted), css_colour(theme::text),
                     css_colour(theme::good), css_colour(theme::finding), part("page.css"),
                     sections, part("page.js"));
}

std::string section_of(const Page& page, Offscreen& screen, Device& device) {
  constexpr int most_figures = 12;
  const std::optional<Solution> solution = verify(page, device);
  State state = state_from(page.arguments);
  state.tab = page.tab.value_or(InspectorTab::cell);
  const RunInfo& run_info = screen.open(state);
  const int first = first_step_of(page, run_info);
  const int steps = last_step_of(page, run_info) - first;

  std::string html =
      fmt::format("<section><article><h2>{}</h2>\n{}", escaped(page.title), html_of(page.text));
  std::string figures;
  if (solution) {
    html += fmt::format(
        R"(<form data-answer="{}"><input aria-label="Your guess" placeholder="Your guess"><button>Check</button></form><div class="afterword"><p class="verdict"></p>{}</div>)",
        escaped(solution->text), html_of(page.afterword));
    state.future_hidden = true;
    figures = figure_of(screen, state, first, "question");
    state.future_hidden = false;
    state.line_moves = solution->line;
    if (!solution->line.empty())
      return fmt::format("{}</article>\n{}{}</section>\n", html, figures,
                         figure_of(screen, state, solution->step));
  }
  // A long range is shown as evenly spaced steps.
  const int count = std::min(steps, most_figures - 1);
  for (int nth = solution && steps > 0 ? 1 : 0; nth <= count; ++nth)
    figures += figure_of(screen, state, first + nth * steps / std::max(count, 1));
  return fmt::format("{}</article>\n{}</section>\n", html, figures);
}

}  // namespace

std::string lesson_as_html(const Lesson& lesson, Offscreen& screen, Device& device,
                           Progress& progress) {
  std::string sections;
  for (std::size_t page = 0; page < lesson.pages.size(); ++page) {
    progress.report("Exporting",
                    static_cast<double>(page) / static_cast<double>(lesson.pages.size()));
    sections += section_of(lesson.pages[page], screen, device);
  }
  return document_of(lesson.title, sections);
}

std::string run_as_html(State& state, const RunInfo& run_info, int first, int last,
                        Offscreen& screen, Progress& progress) {
  constexpr int most_steps = 200;
  if (last - first > most_steps)
    throw BadInput(fmt::format(
        "A web page holds up to {} steps, and this would have {}. Choose fewer with --steps A..B.",
        most_steps, last - first));
  std::string figures;
  for (int step = first; step <= last; ++step) {
    progress.report("Exporting", 1.0 * (step - first) / (last - first + 1));
    figures += figure_of(screen, state, step);
  }
  return document_of(run_info.title, "<section class=\"run\">\n" + figures + "</section>\n");
}

std::string lines_as_html(State& state, const RunInfo& run_info, std::span<const Position> lines,
                          Offscreen& screen, Progress& progress) {
  std::string figures;
  for (std::size_t nth = 0; nth < lines.size(); ++nth) {
    progress.report("Exporting", static_cast<double>(nth) / static_cast<double>(lines.size()));
    figures += figure_of(screen, state, lines[nth]);
  }
  return document_of(run_info.title, "<section class=\"run\">\n" + figures + "</section>\n");
}

}  // namespace warpwalk
