// Draws still pictures one by one, and a movie with the animation between its steps.
#include "app/export/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/export/html.hpp"
#include "app/io/movie.hpp"
#include "app/io/pdf.hpp"
#include "app/views/warp/position.hpp"

namespace warpwalk {
namespace {

constexpr std::string_view step_mark = "%03d";

bool is_movie(const std::string& path) {
  return extension_of(path) == ".gif" || extension_of(path) == ".mp4";
}

bool is_document(const std::string& path) {
  return extension_of(path) == ".html" || extension_of(path) == ".pdf";
}

void export_movie(Offscreen& screen, State& state, const RunInfo& run_info, int first, int last,
                  const std::string& path, Progress& progress) {
  const int rate = Movie::rate_of(path);
  Movie movie(path, screen.pixels().x, screen.pixels().y, (last - first + 2) * rate * 6 / 5);
  const auto hold = [&](int frames) {
    const Image image = screen.image();
    for (int frame = 0; frame < frames; ++frame) movie.add(image);
  };
  state.playback.go_to(first);
  screen.draw(state);
  hold(rate);
  for (int step = first + 1; step <= last; ++step) {
    progress.report("Exporting", 1.0 * (step - first) / (last - first + 1));
    state.playback.move(1, run_info);
    for (screen.draw(state); state.playback.blend() < 1; screen.draw(state, 1.0 / rate)) hold(1);
    hold(step == last ? rate * 3 / 2 : rate / 2);
  }
  movie.finish();
}

/// The line that the state names, and those that follow it in its step.
std::vector<Position> lines_to_export(Offscreen& screen, State& state, int step) {
  constexpr int most_lines = 40;
  int count = 0;
  state.playback.go_to(step);
  screen.draw(state, 0, [&](Frame& frame) { count = warp_position(frame).step_rows.size(); });
  std::vector<Position> lines = {state.playback.wanted_position()};
  for (WarpLine at = lines.front().line.value(); ++at.line <= count && lines.size() < most_lines;)
    lines.emplace_back(step, at);
  return lines;
}

void export_pdf(Offscreen& screen, State& state, const std::vector<Position>& pages,
                const std::string& path, Progress& progress) {
  Pdf pdf(path, static_cast<int>(pages.size()));
  for (std::size_t nth = 0; nth < pages.size(); ++nth) {
    progress.report("Exporting", static_cast<double>(nth) / static_cast<double>(pages.size()));
    state.playback.go_to(pages[nth]);
    pdf.add_page(screen.svg(state));
  }
  pdf.finish();
}

void export_lines(Offscreen& screen, State& state, const RunInfo& run_info, int step,
                  const std::string& path, Progress& progress) {
  const std::vector<Position> lines = lines_to_export(screen, state, step);
  if (extension_of(path) == ".pdf") return export_pdf(screen, state, lines, path, progress);
  if (!is_movie(path))
    return write_file(path, lines_as_html(state, run_info, lines, screen, progress));
  const int rate = Movie::rate_of(path);
  const auto count = static_cast<int>(lines.size());
  Movie movie(path, screen.pixels().x, screen.pixels().y, count * rate);
  for (int nth = 0; nth < count; ++nth) {
    progress.report("Exporting", 1.0 * nth / count);
    state.playback.go_to(lines[nth]);
    screen.draw(state);
    const Image image = screen.image();
    for (int frame = 0; frame < rate; ++frame) movie.add(image);
  }
  movie.finish();
}

}  // namespace

void check_export_name(const std::string& path) {
  constexpr std::array kinds = {".png", ".svg", ".gif", ".mp4", ".html", ".pdf"};
  if (std::ranges::count(kinds, extension_of(path)) == 0)
    throw BadInput(fmt::format(
        "Cannot tell how to write '{}'. End its name in .png, .svg, .gif, .mp4, .html or .pdf.",
        path));
}

bool holds_several_steps(const std::string& path) {
  return is_movie(path) || is_document(path) || path.find(step_mark) != std::string::npos;
}

void export_steps(Offscreen& screen, State& state, const RunInfo& run_info, int first, int last,
                  const std::string& path, Progress& progress) {
  if (!state.line_moves.empty() && (is_movie(path) || is_document(path)))
    return export_lines(screen, state, run_info, first, path, progress);
  if (is_movie(path)) return export_movie(screen, state, run_info, first, last, path, progress);
  if (extension_of(path) == ".pdf") {
    std::vector<Position> steps(last - first + 1);
    std::iota(steps.begin(), steps.end(), first);
    return export_pdf(screen, state, steps, path, progress);
  }
  if (extension_of(path) == ".html")
    return write_file(path, run_as_html(state, run_info, first, last, screen, progress));
  for (int step = first; step <= last; ++step) {
    progress.report("Exporting", 1.0 * (step - first) / (last - first + 1));
    state.playback.go_to(step);
    std::string name = path;
    if (const std::size_t mark = path.rfind(step_mark); mark != std::string::npos)
      name.replace(mark, step_mark.size(), fmt::format("{:03}", step));
    if (extension_of(path) == ".svg") {
      write_file(name, screen.svg(state));
    } else {
      screen.draw(state);
      save_png(screen.image(), name);
    }
  }
}

}  // namespace warpwalk
