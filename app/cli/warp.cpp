// warpwalk warp: the lines that one warp executes in a step, with its lanes and variables.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/cli/headless_run.hpp"
#include "app/cli/warp_output.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t widest_source = 44;

Json lane_texts_json(const LaneTexts& texts) {
  Json all = Json::array();
  for (int lane = 0; lane < warp_size; ++lane)
    all.push_back(lane > 0 && texts[lane] == texts[lane - 1] ? Json(all.back())
                                                             : lane_value_json(texts[lane]));
  return all;
}

void add_events(const RunInfo& run, const WarpLines& lines, int row, int lane, Json& json) {
  for (const LaneAccess& access : lines.accesses(row)) {
    const bool is_named = access.cell.buffer >= 0;
    json[access.kind == AccessKind::read ? "reads" : "writes"].push_back(
        {{"lane", access.lane},
         {"buffer", is_named ? Json(run.buffer(access.cell.buffer).name) : Json()},
         {"cell", is_named ? Json(access.cell.index) : Json()},
         {"value", lane_value_json(access.value)}});
  }
  for (const LaneExchange& exchange : lines.exchanges(row)) {
    Json sources = Json::array();
    for (const int source : exchange.sources) sources.push_back(source < 0 ? Json() : Json(source));
    json["shuffles"].push_back({{"kind", exchange.name},
                                {"sources", sources},
                                {"sent", lane_texts_json(exchange.sent)},
                                {"received", lane_texts_json(exchange.received)}});
  }
  for (const Decision& condition : lines.conditions(row, lane))
    json["conditions"].push_back(decision_json(condition));
  for (const Assignment& assignment : lines.assignments(row, lane))
    json["assignments"].push_back({{"name", assignment.name}, {"arithmetic", assignment.text()}});
}

Json row_json(const RunInfo& run, const WarpLines& lines, int index, int lane) {
  const WarpRow& row = lines.rows[index];
  const bool has_line = row.place.line > 0;
  Json json = {{"file", has_line ? Json(run.file_of(row.place).short_path()) : Json()},
               {"line", has_line ? Json(row.place.line) : Json()},
               {"lanes", lanes_json(row.lanes)},
               {"variables", Json::object()},
               {"function", lines.functions[row.function]},
               {"depth", row.depth}};
  if (!has_line) json["ptx"] = row_text(run, lines, index);
  for (const LaneVariable& variable : lines.variables(index)) {
    json["variables"][variable.name] = lane_texts_json(variable.values);
    if (variable.assigned != 0) json["assigned"].push_back(variable.name);
  }
  if (row.loop >= 0) json["pass"] = row.pass;
  if (row.left_loop != 0) json["left_loop"] = lanes_json(row.left_loop);
  if (row.returned != 0) json["returned"] = lanes_json(row.returned);
  if (row.first_side != 0) json["first_side"] = lanes_json(row.first_side);
  if (row.meets >= 0 && lines.rows[row.meets].step == row.step)
    json["meets"] = line_number(lines, row.meets);
  add_events(run, lines, index, lane, json);
  return json;
}

/// A row at a time, since there can be very many.
void print_warp_json(const RunInfo& run, const WarpLines& lines, int step, RowRange shown,
                     int lane) {
  const auto compact = [](const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  Json head = {{"block", lines.block},
               {"warp", lines.warp},
               {"step", step},
               {"active", lines.active_share(shown)},
               {"cut", lines.is_cut && step == lines.last_step},
               {"notes", lines.notes},
               {"source_lines", Json::array()}};
  for (const WarpLines::LineShare& share : lines.line_shares(shown)) {
    if (share.place.line == 0) continue;
    head["source_lines"].push_back({{"file", run.file_of(share.place).short_path()},
                                    {"line", share.place.line},
                                    {"passes", share.rows},
                                    {"active", share.share}});
  }
  fmt::print("{{\n");
  for (const auto& member : head.items())
    fmt::print("  \"{}\": {},\n", member.key(), compact(member.value()));
  fmt::print("  \"lines\": [");
  for (int row = shown.first; row < shown.end; ++row)
    fmt::print("{}\n    {}", row > shown.first ? "," : "",
               compact(row_json(run, lines, row, lane)));
  fmt::print("\n  ]\n}}\n");
}

std::string lane_marks(const WarpLines& lines, const WarpRow& row) {
  std::string marks;
  for (int lane = 0; lane < std::popcount(lines.present); ++lane) {
    const auto has = [lane](LaneMask lanes) { return (lanes >> lane & 1U) != 0; };
    marks += has(row.lanes) ? '#' : has(row.returned) ? ' ' : has(row.left_loop) ? '.' : '-';
  }
  return marks;
}

/// What one lane tested and assigned.
std::string lane_summary(const WarpLines& lines, int row, int lane, bool tests_last) {
  constexpr std::size_t most = 4;
  std::vector<std::string> notes;
  for (const Decision& condition : lines.conditions(row, lane))
    notes.push_back(fmt::format("{} is {}", condition.arithmetic, condition.result));
  const auto tests = std::ssize(notes);
  for (const Assignment& assignment : lines.assignments(row, lane))
    notes.push_back(fmt::format("{} = {}", assignment.name, assignment.text()));
  if (tests_last) std::rotate(notes.begin(), notes.begin() + tests, notes.end());
  std::string text;
  for (std::size_t index = 0; index < std::min(notes.size(), most); ++index)
    text += (index > 0 ? "; " : "") + notes[index];
  return notes.size() > most ? text + "; …" : text;
}

/// The end of the passes to leave out from `row` on, or `row`. A loop keeps its first two passes,
/// and the last one that is shown.
int end_of_fold(const WarpLines& lines, int row, RowRange shown) {
  int end = row;
  std::ptrdiff_t folded = 0;
  int number = 0;
  for (int index = lines.rows[row].loop; index >= 0; index = lines.loops[index].parent) {
    const std::vector<int>& passes = lines.loops[index].passes;
    const auto first = std::ranges::lower_bound(passes, shown.first);
    const auto last = std::ranges::lower_bound(passes, shown.end);
    if (last - first < 7 || first[2] != row) continue;
    end = last[-1];
    folded = last - first - 3;
    number = lines.loops[index].first_pass + static_cast<int>(first - passes.begin()) + 2;
  }
  if (end > row) {
    fmt::print("{:14}… passes {} to {}: {}, which --json lists\n", "", number, number + folded - 1,
               counted(end - row, "line"));
  }
  return end;
}

void print_rows(const RunInfo& run, const WarpLines& lines, RowRange shown, int lane) {
  const int lanes = std::max(std::popcount(lines.present), 5);
  fmt::print("\n{:>6}{:>6}  {:<{}}  {:<{}}  Lane {}\n", "", "Line", "Lanes", lanes, "Source",
             widest_source, lane);
  for (int index = shown.first; index < shown.end; ++index) {
    index = end_of_fold(lines, index, shown);
    const WarpRow& row = lines.rows[index];
    std::string source = std::string(2 * std::min(row.depth, 8), ' ') + row_text(run, lines, index);
    const std::string summary =
        lane_summary(lines, index, lane, trim(source).starts_with("for") && source.ends_with('{'));
    if (source.size() > widest_source) source = source.substr(0, widest_source - 1) + "…";
    const std::string text = fmt::format("{:>6}{:>6}  {:<{}}  {:<{}}  {}", index - shown.first + 1,
                                         row.place.line > 0 ? std::to_string(row.place.line) : "",
                                         lane_marks(lines, row), lanes, printable(source),
                                         widest_source, printable(summary));
    fmt::print("{}\n", text.substr(0, text.find_last_not_of(' ') + 1));
  }
  fmt::print("\n# active   - masked by a branch   . has left the loop   a gap: has returned\n");
}

void print_variables(const RunInfo& run, const WarpLines& lines, int row) {
  const std::vector<LaneVariable> variables = lines.variables(row);
  if (!variables.empty())
    fmt::print("\nAfter {}, by lane:\n", run.line_name(lines.rows[row].place));
  for (const LaneVariable& variable : variables) {
    if (!variable.is_declared) continue;
    const std::span values = std::span(variable.values).first(std::popcount(lines.present));
    const bool is_uniform = std::ranges::count(values, values[0]) == std::ssize(values);
    std::string text;
    for (const std::string& value : is_uniform ? values.first(1) : values)
      text += " " + (value.empty() ? "–" : value);
    fmt::print("{} {:<14}{}{}\n", variable.assigned != 0 ? '*' : ' ', variable.name,
               printable(text), is_uniform ? " in every lane" : "");
  }
}

void print_shares(const RunInfo& run, const WarpLines& lines, RowRange shown) {
  if (lines.rows[shown.first].place.line == 0) return;
  fmt::print("\nActive  Passes\n");
  for (const WarpLines::LineShare& share : lines.line_shares(shown))
    fmt::print("{:>5.0f}%{:>8}  {}\n", 100 * share.share, format_count(share.rows),
               printable(run.line_name(share.place)));
}

}  // namespace

int warp_command(const Options& options) {
  HeadlessRun run(options);
  const RunInfo& run_info = run.analysis.run_info();
  const ChosenLines chosen = run.chosen_lines();
  const WarpLines& lines = *chosen.lines;
  const RowRange shown = chosen.done;
  run.progress.clear();
  if (options.json) {
    print_warp_json(run_info, lines, run.step, shown, chosen.lane);
    return 0;
  }
  fmt::print("{}, step {}: warp {} of block {}\n",
             printable(run_info.timeline->stage_of(run.step).name), run.step, lines.warp,
             format_count(lines.block));
  for (const std::string& note : lines.notes) fmt::print("{}\n", printable(note));
  if (shown.size() == 0) {
    fmt::print("It has run no line of this step.\n");
    return 0;
  }
  fmt::print("{:.0f}% of its lanes were active, over {}.\n", 100 * lines.active_share(shown),
             counted(shown.size(), "line"));
  print_rows(run_info, lines, shown, chosen.lane);
  print_variables(run_info, lines, shown.end - 1);
  print_shares(run_info, lines, shown);
  return 0;
}

}  // namespace warpwalk
