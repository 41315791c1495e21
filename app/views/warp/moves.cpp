// Finds the row that each kind of move leads to, across steps and launches.
#include "app/views/warp/moves.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/views/warp/position.hpp"
#include "app/worker/queries/warp.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

using MoveKind = LineMove::Kind;

/// The nearest step after or before `step` that has lines.
std::optional<int> next_step_with_lines(const RunInfo& run, int step, int direction) {
  for (step += direction; step > 0 && step <= run.steps(); step += direction) {
    if (why_no_lines(run, step).empty()) return step;
  }
  return std::nullopt;
}

/// Out of the row's call, or in the kernel itself out of its loop.
int row_outside(const WarpLines& lines, int row, int direction) {
  const WarpRow& from = lines.rows[row];
  if (from.depth == 0 && from.loop < 0) return row + direction;
  if (from.depth == 0)
    return direction > 0 ? lines.loops[from.loop].end : lines.loops[from.loop].first() - 1;
  while (row >= 0 && row < std::ssize(lines.rows) && lines.rows[row].depth >= from.depth)
    row += direction;
  return row;
}

/// The search wraps around.
std::optional<int> row_at_place(const WarpLines& lines, int from, int direction, Place place) {
  const int count = lines.all_rows().size();
  for (int distance = 1; distance <= count; ++distance) {
    const int row = (from + direction * distance + 2 * count) % count;
    if (lines.rows[row].place == place) return row;
  }
  return std::nullopt;
}

class LineMover {
 public:
  LineMover(State& state, const RunInfo& run, int step) : state_(state), run_(run), step_(step) {}

  /// For a step that has no lines.
  void leave_step(const LineMove& move, const std::string& why) const {
    if (move.kind == MoveKind::finding) return;
    const bool is_named = move.kind == MoveKind::named;
    std::optional<int> step = next_step_with_lines(run_, step_, move.direction);
    if (!step) step = next_step_with_lines(run_, step_, -move.direction);
    if (is_named) {
      move.name.with_location(
          [&] { throw BadInput(why + (step ? fmt::format(" Step {} has lines.", *step) : "")); });
    }
    if (step && !why_no_lines(run_, step_).empty()) return enter(*step, move.direction);
    state_.notice = {why};
  }

  void make(const LineMove& move, const WarpLines& lines) const {
    const RowRange range = lines.rows_of(step_);
    const std::optional<WarpLine> line = state_.playback.wanted_position().line;
    const int direction = move.direction;
    // A whole step is entered at its first or last line.
    const int from = line && move.kind != MoveKind::enter ? row_at(lines, step_, line->line)
                     : direction > 0                      ? range.first - 1
                                                          : range.end;
    if (move.kind == MoveKind::named) {
      const int number = move.name.with_location([&] {
        require_chosen_thread();
        return find_line(run_, lines, step_, move.name.value);
      });
      state_.playback.go_to({step_, {lines.block, lines.warp, number}});
    } else if (move.kind == MoveKind::finding) {
      open_finding(move, lines);
    } else if (move.kind == MoveKind::place) {
      if (const std::optional<int> row = row_at_place(lines, from, direction, move.places.front()))
        return go_to_row(state_, lines, *row);
      state_.notice = {
          fmt::format("This warp does not run {} here.", run_.line_name(move.places.front()))};
    } else if (move.kind == MoveKind::over && line) {
      go_to(lines, direction > 0 ? lines.step_over(from) : lines.step_back_over(from), direction);
    } else if (move.kind == MoveKind::out && line && from >= 0) {
      go_to(lines, row_outside(lines, from, direction), direction);
    } else {
      go_to(lines, from + direction, direction);
    }
  }

 private:
  /// The views show the nearest thread, but another thread's lines would be misread.
  void require_chosen_thread() const {
    const Stage& launch = run_.timeline->stage_of(step_);
    const ThreadChoice& chosen = state_.threads;
    if (chosen.block < launch.grid.count() && chosen.thread.value_or(0) < launch.block.count())
      return;
    throw BadInput(fmt::format(
        "There is no thread {}:{}: step {} has {} of {}.", chosen.block, chosen.thread.value_or(0),
        step_, counted(launch.grid.count(), "block"), counted(launch.block.count(), "thread")));
  }

  void enter(int step, int direction) const {
    state_.playback.go_to(step);
    state_.line_moves.insert(state_.line_moves.begin(), {MoveKind::enter, direction});
  }

  void go_to(const WarpLines& lines, int row, int direction) const {
    if (row >= 0 && row < std::ssize(lines.rows)) return go_to_row(state_, lines, row);
    const int edge = direction > 0 ? lines.last_step : lines.first_step;
    if (const std::optional<int> step = next_step_with_lines(run_, edge, direction))
      return enter(*step, direction);
    if (!lines.rows.empty()) go_to_row(state_, lines, direction > 0 ? lines.all_rows().end - 1 : 0);
  }

  void open_finding(const LineMove& move, const WarpLines& lines) const {
    const int lane = state_.threads.thread.value_or(0) % warp_size;
    int row = -1;
    for (const Place place : move.places) {
      if (row < 0) row = lines.find_row(step_, lane, place, move.cell).value_or(-1);
    }
    // The thread may be one that never comes to the line, as at a divergent barrier.
    for (const Place place : move.places) {
      if (row < 0) row = row_at_place(lines, lines.rows_of(step_).first - 1, 1, place).value_or(-1);
      if (row >= 0 && lines.rows[row].step != step_) row = -1;
    }
    if (row < 0) return;
    if (!shows_warp_view(state_)) {
      show_warp_view(state_, true);
      if (move.cell) state_.views->insert(run_.program ? "memory" : "array");
    }
    go_to_row(state_, lines, row);
  }

  State& state_;
  const RunInfo& run_;
  int step_;
};

/// The line keeps its number when another warp is chosen.
void follow_chosen_warp(State& state, const RunInfo& run) {
  const Position wanted = state.playback.wanted_position();
  if (!wanted.line) return;
  if (wanted.step > run.steps() || !why_no_lines(run, wanted.step).empty())
    return state.playback.go_to(wanted.step);
  WarpLine line =
      nearest_warp(run.timeline->stage_of(wanted.step), state.threads.block, state.threads.warp);
  line.line = wanted.line->line;
  if (line != wanted.line) state.playback.go_to({wanted.step, line});
}

}  // namespace

void move_by_line(State& state, LineMove move) {
  if (state.future_hidden) return;
  if (!state.playback.wanted_position().line && state.line_moves.empty()) {
    state.playback.go_to(state.playback.wanted());
    show_warp_view(state, true);
    if (!state.threads.thread) state.threads.thread = state.threads.warp * warp_size;
    if (!state.selection) state.tab = InspectorTab::thread;
  }
  state.line_moves.push_back(std::move(move));
}

void make_line_moves(State& state, Session& session) {
  const RunInfo* run = session.run_info();
  if (!session.has_recorded(state.spec) || state.pending.step) return;
  follow_chosen_warp(state, *run);
  while (!state.line_moves.empty()) {
    const int step = std::min(state.playback.wanted(), run->steps());
    const WarpPosition at = ask_for_warp(state, session, step);
    if (!at && at.why_none.empty()) return;
    const LineMove move = std::move(state.line_moves.front());
    state.line_moves.erase(state.line_moves.begin());
    const LineMover mover(state, *run, step);
    at ? mover.make(move, *at.lines) : mover.leave_step(move, at.why_none);
  }
}

int find_line(const RunInfo& run, const WarpLines& lines, int step, std::string_view name) {
  const RowRange range = lines.rows_of(step);
  const std::string warp =
      fmt::format("In step {}, warp {} of block {}", step, lines.warp, format_count(lines.block));
  if (name == "end") return range.size();
  if (const std::optional<int> number = parse_index(name)) {
    if (*number <= range.size()) return *number;
    throw BadInput(fmt::format("{} runs {}, so there is no line {}.", warp,
                               counted(range.size(), "line"), name));
  }
  const std::size_t mark = name.rfind('#');
  const int nth =
      mark == std::string_view::npos ? -1 : parse_index(name.substr(mark + 1)).value_or(-1);
  const std::string_view text = trim(nth >= 0 ? name.substr(0, mark) : name);
  int found = 0;
  for (int row = range.first; row < range.end; ++row) {
    if (code_of(run, lines, row).find(text) != std::string::npos && ++found == (nth >= 0 ? nth : 1))
      return row - range.first + 1;
  }
  throw BadInput(found == 0 ? fmt::format("{} runs no line that has '{}' in it.", warp, text)
                            : fmt::format("{} runs '{}' {}, so there is no #{}.", warp, text,
                                          counted(found, "time"), (nth >= 0 ? nth : 1)));
}

}  // namespace warpwalk
