// warpwalk render and warpwalk lesson -o: pictures, movies and web pages, with no display.
#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/headless_run.hpp"
#include "app/export/html.hpp"
#include "app/export/lesson_pdf.hpp"
#include "app/export/snapshot.hpp"
#include "app/export/steps.hpp"
#include "app/io/files.hpp"
#include "app/io/overwrite.hpp"
#include "app/lessons/question.hpp"
#include "app/state/step_name.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

glm::ivec2 parse_resolution(const std::string& text) {
  const std::vector<std::string_view> sides = split(text, 'x');
  const auto side = [&](int index) {
    return sides.size() == 2 ? parse_number(sides[index]).value_or(0) : 0;
  };
  const glm::dvec2 size(side(0), side(1));
  if (!(size.x >= 320 && size.y >= 180 && size.x <= gl::Headless::max_side &&
        size.y <= gl::Headless::max_side) ||
      size != glm::round(size)) {
    throw BadInput(fmt::format("--resolution takes WxH, from 320x180 to {0}x{0}, and got '{1}'.",
                               gl::Headless::max_side, text));
  }
  return size;
}

/// The defaults are smaller for a web page, which scales its pictures, and for a GIF, which gets
/// large.
glm::ivec2 resolution_of(const Options& options) {
  const std::string kind = extension_of(options.output);
  return parse_resolution(options.resolution.value_or(kind == ".html"  ? "1120x675"
                                                      : kind == ".gif" ? "1200x675"
                                                                       : "1600x900"));
}

std::pair<int, int> steps_to_draw(const Options& options, const RunInfo& run_info) {
  if (!options.steps) {
    const int step = find_step(run_info, options.step.value_or("end"));
    return {holds_several_steps(options.output) && !options.step ? 0 : step, step};
  }
  const std::size_t dots = options.steps->find("..");
  if (dots != std::string::npos) {
    const std::pair range(find_step(run_info, options.steps->substr(0, dots)),
                          find_step(run_info, options.steps->substr(dots + 2)));
    if (range.first <= range.second) return range;
  }
  throw BadInput(fmt::format("--steps takes A..B with A first, such as 0..end, and got '{}'.",
                             *options.steps));
}

std::vector<std::string> files_read_by(const Lesson& lesson) {
  std::vector<std::string> paths;
  for (const Page& page : lesson.pages) {
    for (const Directive& directive : page.arguments) {
      if (const auto file = file_named_by(directive)) paths.push_back(file->path);
    }
  }
  return paths;
}

void export_lesson(const Options& options, const Lesson& lesson, Device& device) {
  const std::string kind = extension_of(options.output);
  if (kind != ".html" && kind != ".pdf" && kind != ".png")
    throw BadInput(
        fmt::format("A lesson is exported as .html or .pdf, or its cover as .png, and not as '{}'.",
                    options.output));
  const bool is_cover = kind == ".png";
  theme::use(options.theme.value_or(is_cover ? "dark" : "light") == "light");
  const bool is_slide = kind == ".pdf" && !options.resolution;
  Offscreen screen(device, is_slide ? glm::ivec2(1600, 1080) : resolution_of(options),
                   options.display, !is_cover);
  ProgressBar progress_bar(options.progress);
  if (kind == ".pdf")
    return export_lesson_pdf(lesson, options.output, screen, device, progress_bar);
  if (kind == ".html")
    return write_file(options.output, lesson_as_html(lesson, screen, device, progress_bar));
  const Page& page = lesson.pages[lesson.cover];
  State state = state_from(page.arguments);
  const RunInfo& run_info = screen.open(state);
  const int step = last_step_of(page, run_info);
  export_steps(screen, state, run_info, step, step, options.output, progress_bar);
}

}  // namespace

int render_command(const Options& options) {
  ViewArguments arguments = Snapshot(options.snapshot).redirect(view_arguments_of(options));
  State state = state_from(arguments);
  const glm::ivec2 pixels = resolution_of(options);
  check_export_name(options.output);
  if (options.steps && !holds_several_steps(options.output))
    throw BadInput("--steps gives a file for each step, so the name needs %03d in it.");
  theme::use(options.theme == "light");
  const ChosenDevice chosen = choose_device(options);
  Offscreen screen(*chosen.device, pixels, options.display);
  const RunInfo& run_info = screen.open(state);
  print_notes(run_info);
  const auto [first, last] = steps_to_draw(options, run_info);
  // With several steps, the selected cell may exist in only some of them.
  if (first != last)
    std::erase_if(arguments, [](const Directive& directive) { return directive.name == "cell"; });
  check_view_arguments(arguments, run_info, last);
  if (first != last && !state.line_moves.empty())
    throw BadInput("--line names a line of one step. Give that step with --step.");
  if (options.via) {
    const std::vector<LineMove> moves = std::exchange(state.line_moves, {});
    state.playback.go_to(find_step(run_info, *options.via));
    screen.draw(state);
    state.line_moves = moves;
  }
  ProgressBar progress_bar(options.progress);
  export_steps(screen, state, run_info, first, last, options.output, progress_bar);
  return 0;
}

int lesson_command(const Options& options) {
  const Lesson lesson = Snapshot(options.snapshot).lesson(options.lesson);
  if (!options.verify && options.output.empty()) return window_command(options);
  check_no_input_is_overwritten(files_read_by(lesson), {options.output});
  const ChosenDevice chosen = choose_device(options);
  for (const Page& page : lesson.pages) {
    if (!options.verify) break;
    const std::optional<Solution> solution = verify(page, *chosen.device);
    fmt::print("{}{}\n", page.title,
               solution ? fmt::format(" ({} = {})", page.question->value, solution->text) : "");
  }
  if (options.verify)
    fmt::print("{}: {} checked.\n", lesson.title, counted(std::ssize(lesson.pages), "page"));
  if (!options.output.empty()) export_lesson(options, lesson, *chosen.device);
  return 0;
}

}  // namespace warpwalk
