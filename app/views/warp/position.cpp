// Asks for the chosen warp's lines, and finds the shown position in them.
#include "app/views/warp/position.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/worker/queries/warp.hpp"

namespace warpwalk {

bool shows_warp_view(const State& state) { return state.views && state.views->contains("warp"); }

void show_warp_view(State& state, bool shown) {
  if (shown == shows_warp_view(state)) return;
  state.speed = false;
  if (shown) {
    state.views_without_warp = std::exchange(state.views, ViewSet{"warp"});
    return;
  }
  state.views = std::exchange(state.views_without_warp, std::nullopt);
  if (state.playback.wanted_position().line) state.playback.go_to(state.playback.wanted());
}

WarpPosition ask_for_warp(const State& state, Session& session, int step) {
  const RunInfo& run = *session.run_info();
  if (std::string why = why_no_lines(run, step); !why.empty()) return {.why_none = std::move(why)};
  const WarpQuery query{state.threads.block, state.threads.warp};
  const Reply<WarpQuery> reply = session.ask(query);
  const WarpLine wanted = nearest_warp(run.timeline->stage_of(step), query.block, query.warp);
  if (reply && reply->lines != nullptr && reply->lines->covers(step) &&
      reply->lines->block == wanted.block && reply->lines->warp == wanted.warp)
    return {.lines = reply->lines, .step_rows = reply->lines->rows_of(step)};
  if (reply.query == nullptr || *reply.query != query || reply.step != step) return {};
  return {.why_none = reply ? reply->why_none : "Following the warp was stopped."};
}

WarpPosition warp_position(const Frame& frame) {
  const std::optional<WarpLine> line = frame.session.position().line;
  if (!line && !shows_warp_view(frame.state) && !frame.state.shows_ptx) return {};
  WarpPosition at = ask_for_warp(frame.state, frame.session, frame.step);
  if (!at) return at;
  at.is_at_line = line.has_value();
  at.row = line ? row_at(*at.lines, frame.step, line->line) : at.step_rows.end - 1;
  if (const std::optional<int> thread = frame.state.threads.thread;
      thread && has_lane(at.lines->present, *thread % warp_size))
    at.lane = *thread % warp_size;
  return at;
}

void go_to_row(State& state, const WarpLines& lines, int row) {
  const int step = lines.rows[row].step;
  state.playback.go_to({step, {lines.block, lines.warp, row - lines.rows_of(step).first + 1}});
}

void choose_lane(State& state, const WarpLines& lines, int lane) {
  state.threads = {lines.block, lines.warp, lines.warp * warp_size + lane};
  state.tab = InspectorTab::thread;
}

std::string code_of(const RunInfo& run, const WarpLines& lines, int row) {
  const Place place = lines.rows[row].place;
  if (place.line > 0) {
    const auto file = std::ranges::find(run.files, place.file, &SourceFile::id);
    return file == run.files.end() ? "" : std::string(trim((*file)->line(place.line)));
  }
  const std::vector<WarpLines::PtxLine> instructions = lines.instructions(row);
  return instructions.empty() ? "" : std::string(trim(instructions.front().text));
}

std::string function_of(const WarpLines& lines, int row) {
  const std::string& name = lines.functions[lines.rows[row].function];
  return name.ends_with(')') ? name : name + "()";
}

std::string format_share(double share) {
  const double percent = std::round(share * 100);
  return fmt::format("{:.0f}%", share > 0 && share < 1 ? std::clamp(percent, 1.0, 99.0) : percent);
}

}  // namespace warpwalk
