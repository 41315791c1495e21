// Finds the lines of a step in its trace.
#include "app/views/line_highlights.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/views/warp/position.hpp"
#include "app/worker/queries/launch.hpp"

namespace warpwalk {
namespace {

void highlight(LineHighlights& highlights, Place place, Colour colour) {
  if (place.line == 0) return;
  Colour& current = highlights[{place.file, place.line}];
  if (current != theme::write || colour == theme::finding) current = colour;
}

bool same_code(const Timeline& timeline, int first, int second) {
  if (first == 0 || second == 0 || timeline.stage_of(first).name != timeline.stage_of(second).name)
    return false;
  const auto barrier = [&](int step) {
    return timeline.ends_at_barrier(step)
               ? timeline.stage_of(step).barriers[timeline.barriers_before(step)]
               : Place();
  };
  return barrier(first) == barrier(second);
}

LineHighlights traced_lights(const Frame& frame) {
  LineHighlights highlights;
  const Reply<BlockQuery> block = frame.session.ask(BlockQuery{frame.state.threads.block});
  const Stage* stage = frame.stage();
  if (stage == nullptr) return highlights;
  if (stage->kind == Stage::Kind::library) highlight(highlights, stage->call, theme::write);
  if (frame.run_info.program && stage->call.line > 0)
    highlight(highlights, stage->call, stage->is_kernel() ? theme::secondary : theme::write);
  if (frame.timeline.ends_at_barrier(frame.step))
    highlight(highlights, stage->barriers[frame.timeline.barriers_before(frame.step)],
              theme::keyword);
  if (!block || block->trace == nullptr || !same_code(frame.timeline, block.step, frame.step))
    return highlights;
  for (const Access& access : block->trace->accesses) {
    if (access.barriers != frame.timeline.barriers_before(block.step)) continue;
    highlight(highlights, access.place,
              access.buffer < 0                 ? theme::keyword
              : access.kind == AccessKind::read ? theme::read
                                                : theme::write);
  }
  return highlights;
}

/// The number of the line at or before a file's first change, or 0 if no fault has patched it.
int first_change(const SourceFile& file) {
  const auto changed = std::ranges::find_if(
      file.rows, [](const SourceFile::Row& row) { return row.added || row.number == 0; });
  return changed == file.rows.end() ? 0 : static_cast<int>(changed - file.rows.begin());
}

/// The line on which a function is defined, or 0.
int line_of_function(const SourceFile& file, const std::string& name) {
  const std::string heading = fmt::format("void {}(", name);
  const std::string after_bounds = fmt::format(" {}(", name);
  // `__launch_bounds__` stands between `void` and the name, and may take several lines.
  int bounds = 0;
  for (int number = 1; number <= std::ssize(file.lines); ++number) {
    const std::string_view line = file.lines[number - 1];
    if (line.find(heading) != std::string_view::npos) return number;
    if (line.find("__launch_bounds__") != std::string_view::npos) bounds = number;
    if (bounds > 0 && line.find(after_bounds) != std::string_view::npos) return bounds;
    if (line.find_first_of("{;") != std::string_view::npos) bounds = 0;
  }
  return 0;
}

/// The first and last line of the largest group of highlighted lines in a file, and their count.
std::tuple<int, int, int> highlighted_range(const LineHighlights& highlights,
                                            const SourceFile& file) {
  constexpr int widest_gap = 9;
  std::tuple<int, int, int> best;
  auto [first, last, count] = best;
  for (const auto& [place, colour] : highlights) {
    // The line of a launch is in the host's code, and the step is about the kernel's.
    if (place.first != file.place(0).file || (colour == theme::secondary && highlights.size() > 1))
      continue;
    if (count == 0 || place.second > last + widest_gap)
      std::tie(first, count) = std::pair(place.second, 0);
    last = place.second;
    if (++count > std::get<2>(best)) best = {first, last, count};
  }
  return best;
}

}  // namespace

LineHighlights highlights_of(const Frame& frame) {
  const WarpPosition at = warp_position(frame);
  LineHighlights highlights = at.is_at_line ? LineHighlights() : traced_lights(frame);
  if (const WarpRow* row = at.current()) highlight(highlights, row->place, theme::write);
  for (const Finding* finding : frame.findings_here()) {
    for (const Place place : finding->places) highlight(highlights, place, theme::finding);
  }
  if (!frame.findings) return highlights;
  for (const Finding& warning : frame.findings->warnings) {
    if (warning.step != frame.step) continue;
    for (const Place place : warning.places)
      highlights.try_emplace({place.file, place.line}, theme::number);
  }
  return highlights;
}

SourceFocus focus_of(const Frame& frame, const LineHighlights& highlights) {
  const std::vector<const SourceFile*>& files = frame.run_info.files;
  const WarpPosition at = warp_position(frame);
  if (const WarpRow* row = at.current(); row != nullptr && row->place.line > 0)
    return {&frame.run_info.file_of(row->place), row->place.line, row->place.line};
  SourceFocus focus{files.front(), 1, 1};
  int most_lit = 0;
  for (const SourceFile* file : files) {
    const int heading = frame.step > 0 ? line_of_function(*file, frame.stage()->name) : 0;
    if (heading > 0 && most_lit == 0) focus = {file, heading, heading + 8};
    if (const auto [first, last, count] = highlighted_range(highlights, *file); count > most_lit)
      std::tie(focus, most_lit) = std::pair(SourceFocus{file, first, last, true}, count);
  }
  // At its start, a program is shown where its first step is made.
  if (frame.run_info.program && frame.step == 0 && frame.run_info.steps() > 0) {
    if (const Place call = frame.timeline.stages.front().call; call.line > 0)
      focus = {&frame.run_info.file_of(call), call.line, call.line};
  }
  // A program's finding may be far from the step's other lines, such as at a later call.
  for (const Finding* finding : frame.findings_here()) {
    if (!frame.run_info.program || finding->places.empty()) continue;
    const Place place = finding->places.front();
    if (place.file != focus.file->id || place.line < focus.first || place.line > focus.last)
      focus = {&frame.run_info.file_of(place), place.line, place.line, true};
    break;
  }
  // While the findings tab is open, show the lines that the fault changed.
  for (const SourceFile* file : files) {
    if (const int line = first_change(*file);
        line > 0 && frame.state.tab == InspectorTab::findings) {
      focus = {file, line, line + 5};
    }
  }

  return focus;
}

}  // namespace warpwalk
