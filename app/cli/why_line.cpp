// Explains a variable by its warp's lines, and hands the cells that it read on to `trace_back`.
#include "app/cli/why_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/cli/warp_output.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr int most_listed_assignments = 10'000;
constexpr int most_printed_assignments = 30;
constexpr int most_traced_reads = 256;
constexpr int most_writes_of_read = 20'000;

/// The step at whose end a cell holds what it did once the rows before `end` were done, as far as
/// the warp's block decides that.
std::optional<int> settled_step(const Timeline& timeline, const WarpLines& lines, int step, int end,
                                CellId cell) {
  const std::int64_t size = timeline.buffers[cell.buffer].type.size;
  bool is_written_before = false;
  bool is_written_after = false;
  for (const WarpLines::BlockWrite& write : lines.writes) {
    if (write.step != step) continue;
    if (write.buffer == cell.buffer && write.offset < (cell.index + 1) * size &&
        write.offset + write.size > cell.index * size)
      (write.row < end ? is_written_before : is_written_after) = true;
  }
  const Stage& stage = timeline.stage_of(step);
  const bool is_new = step == stage.first_step && (timeline.buffers[cell.buffer].shared ||
                                                   stage.name_before(cell.buffer) != cell.buffer);
  if (is_written_before ? is_written_after : is_new) return std::nullopt;
  const int settled = is_written_before ? step : step - 1;
  return cell.index < timeline.length(settled, cell.buffer) ? std::optional(settled) : std::nullopt;
}

struct VariableInputs {
  std::set<CellId> cells;
  std::set<std::string> gaps;
};

VariableInputs trace_reads(HeadlessRun& run, const WarpLines& lines,
                           const std::vector<Term>& reads) {
  const Timeline& timeline = run.analysis.timeline();
  VariableInputs found;
  int traced = 0;
  for (const Term& read : reads) {
    if (read.row < 0 || !read.cell) {
      found.gaps.insert(read.row < 0
                            ? fmt::format("{} is from before the lines that were kept.", read.name)
                            : "It reads memory that is in no buffer.");
      continue;
    }
    if (++traced > most_traced_reads) {
      found.gaps.insert(
          fmt::format("Only its first {} reads are traced further.", most_traced_reads));
      break;
    }
    const int step = lines.rows[read.row].step;
    CellId cell = *read.cell;
    std::optional<int> settled = settled_step(timeline, lines, step, read.row, cell);
    if (const Stage& stage = timeline.stage_of(step);
        !settled && step == stage.first_step && !stage.may_write(cell.buffer)) {
      cell.buffer = stage.name_before(cell.buffer);
      settled = step - 1;
    }
    const std::vector<Value> held =
        settled ? run.analysis.source().read(*settled, cell.buffer, cell.index, 1)
                : std::vector<Value>();
    const CellType& type = timeline.buffers[cell.buffer].type;
    const auto has_value = [&](const Field& field) {
      return lane_value_json(read.value) == number_json(held[0].text(field)) ||
             field.scalar == Scalar::boolean;
    };
    if (held.empty() || std::ranges::none_of(type.fields, has_value)) {
      found.gaps.insert(
          "It reads a value that a cell holds only within a step, which is not traced further.");
      continue;
    }
    const Provenance past = trace_back(run.analysis.tracer(), *settled, cell, most_writes_of_read);
    found.cells.insert(past.inputs.begin(), past.inputs.end());
    found.gaps.insert(past.chain.gaps.begin(), past.chain.gaps.end());
  }
  return found;
}

void print_assignments(const WarpLines& lines, std::span<const Assignment> all) {
  if (all.empty()) return;
  fmt::print("\n{:>6}{:>8}{:>6}  Assigned\n", "Step", "--line", "Line");
  for (const Assignment& one :
       all.first(std::min<std::size_t>(all.size(), most_printed_assignments))) {
    const bool is_placed = one.row >= 0 && one.row < lines.all_rows().end;
    const std::string where =
        is_placed ? fmt::format("{:>6}{:>8}{:>6}", lines.rows[one.row].step,
                                line_number(lines, one.row), lines.rows[one.row].place.line)
                  : "earlier";
    fmt::print(
        "{:>20}  {}\n", where,
        printable(fmt::format(
            "{} = {}{}{}", one.name, one.text(),
            one.arithmetic.empty() || one.arithmetic == one.formula ? "" : ", from " + one.formula,
            one.is_argument ? ", as an argument" : "")));
    for (const Decision& decision : one.decided_by)
      fmt::print("{:24}{}\n", "", printable(decision.text()));
  }
  if (all.size() > most_printed_assignments)
    fmt::print("  and {} more, which --json lists\n",
               format_count(std::ssize(all) - most_printed_assignments));
}

std::string first_few(std::vector<std::string> names) {
  constexpr std::size_t most = 12;
  if (names.size() > most) {
    const std::string rest = format_count(static_cast<std::int64_t>(names.size() - most)) + " more";
    names.resize(most);
    names.push_back(rest);
  }
  return printable(listed(names));
}

/// A parameter's history goes on with that of the variable that was passed.
std::vector<Assignment> history_through_calls(const WarpLines& lines, int row,
                                              const std::string& name, int lane) {
  std::vector<Assignment> all = lines.history(row, name, lane, most_listed_assignments);
  while (!all.empty() && std::ssize(all) < most_listed_assignments) {
    const Assignment& oldest = all.back();
    if (!oldest.is_argument || !oldest.arithmetic.empty() || oldest.terms.size() != 1) break;
    const Term& passed = oldest.terms[0];
    if (passed.cell || passed.lane != lane || passed.row >= oldest.row) break;
    const std::vector<Assignment> earlier =
        lines.history(passed.row, passed.name, lane, most_listed_assignments);
    if (earlier.empty() || earlier[0].value != passed.value) break;
    all.insert(all.end(), earlier.begin(), earlier.end());
  }
  return all;
}

const LaneVariable& require_variable(const RunInfo& run, const WarpRow& row,
                                     const std::vector<LaneVariable>& all,
                                     const std::string& name) {
  const auto found = std::ranges::find(all, name, &LaneVariable::name);
  if (found != all.end()) return *found;
  std::vector<std::string> names;
  std::ranges::transform(all, std::back_inserter(names), &LaneVariable::name);
  throw BadInput(fmt::format(
      "There is no variable '{}' at {}. {}", name, run.line_name(row.place),
      all.empty() ? "None is known there." : "There it can be " + listed(names, "or") + "."));
}

}  // namespace

int why_variable(const Options& options, HeadlessRun& run) {
  const RunInfo& run_info = run.analysis.run_info();
  const ChosenLines chosen = run.chosen_lines();
  const WarpLines& lines = *chosen.lines;
  if (chosen.done.size() == 0)
    throw BadInput(
        "The warp has run no line of this step by then. Choose a later --line, or another --step.");
  const int row = chosen.done.end - 1;
  const std::string& name = options.variable;
  const std::string value =
      require_variable(run_info, lines.rows[row], lines.variables(row), name).values[chosen.lane];
  const std::vector<Assignment> history =
      value.empty() ? std::vector<Assignment>()
                    : history_through_calls(lines, row, name, chosen.lane);
  const std::vector<Term> reads =
      value.empty() ? std::vector<Term>() : lines.inputs(row, name, chosen.lane);
  const VariableInputs inputs = trace_reads(run, lines, reads);
  const int thread = lines.warp * warp_size + chosen.lane;
  run.progress.clear();

  if (!options.json) {
    fmt::print("{} {} in thread {} of block {}, after {} (--step {} --line {})\n", printable(name),
               value.empty() ? "has no value" : "= " + printable(value), thread,
               format_count(lines.block), printable(run_info.line_name(lines.rows[row].place)),
               run.step, chosen.done.size());
    std::vector<std::string> names;
    names.reserve(reads.size());
    for (const Term& read : reads) names.push_back(read.name + " = " + read.value);
    if (!names.empty()) fmt::print("It comes from {}.\n", first_few(names));
    names.clear();
    for (const CellId cell : inputs.cells) names.push_back(run_info.cell_name(0, cell));
    const auto is_input = [&](const Term& read) {
      return read.cell && inputs.cells.contains(*read.cell);
    };
    if (!names.empty() && (names.size() != reads.size() || !std::ranges::all_of(reads, is_input)))
      fmt::print("In the input, that is {}.\n", first_few(names));
    for (const std::string& gap : inputs.gaps) fmt::print("{}\n", printable(gap));
    print_assignments(lines, history);
    return 0;
  }
  Json json = {{"variable", name},
               {"value", lane_value_json(value)},
               {"step", run.step},
               {"block", lines.block},
               {"thread", thread},
               {"number", chosen.done.size()},
               {"line", lines.rows[row].place.line},
               {"inputs", Json::array()},
               {"reads", Json::array()},
               {"writes", Json::array()},
               {"gaps", inputs.gaps}};
  for (const CellId cell : inputs.cells)
    json["inputs"].push_back({{"buffer", run_info.buffer(cell.buffer).name}, {"cell", cell.index}});
  for (const Term& read : reads) {
    if (!read.cell) continue;
    json["reads"].push_back({{"buffer", run_info.buffer(read.cell->buffer).name},
                             {"cell", read.cell->index},
                             {"value", lane_value_json(read.value)},
                             {"lane", read.lane}});
  }
  for (const Assignment& one : history)
    json["writes"].push_back(assignment_json(run_info, lines, one));
  print_json(json);
  return 0;
}

std::optional<int> step_with_same_value(HeadlessRun& run, CellId cell) {
  const ChosenLines chosen = run.chosen_lines();
  const std::optional<int> step = settled_step(run.analysis.timeline(), *chosen.lines, run.step,
                                               chosen.done.size() == 0 ? 0 : chosen.done.end, cell);
  RunSource& source = run.analysis.source();
  const bool is_same = step && source.read(*step, cell.buffer, cell.index, 1) ==
                                   source.read(run.position, cell.buffer, cell.index, 1);
  return is_same ? step : std::nullopt;
}

int why_within_step(const Options& options, HeadlessRun& run, CellId cell) {
  const RunInfo& run_info = run.analysis.run_info();
  const BufferInfo& info = run_info.buffer(cell.buffer);
  const ChosenLines chosen = run.chosen_lines();
  const WarpLines& lines = *chosen.lines;
  const Value value = run.analysis.source().read(run.position, cell.buffer, cell.index, 1).front();
  std::vector<Assignment> writes;
  for (int row = chosen.done.end - 1;
       row >= chosen.done.first && std::ssize(writes) < most_listed_assignments; --row) {
    if (lines.rows[row].writing == 0) continue;
    LaneMask writers = 0;
    for (const LaneAccess& access : lines.accesses(row)) {
      if (access.cell == cell && access.kind != AccessKind::read) writers |= 1U << access.lane;
    }
    for (int lane = warp_size - 1; lane >= 0; --lane) {
      if ((writers >> lane & 1U) != 0)
        writes.push_back(lines.find_write({row, row + 1}, lane, cell).value());
    }
  }
  const std::string gap = info.is_unwritten(value)
                              ? "Nothing has written it by then."
                              : "It has this value only within the step, so only this warp’s "
                                "writes to it in the step are "
                                "listed.";
  run.progress.clear();
  if (!options.json) {
    fmt::print("{} = {} at step {}, --line {}\n{}\n", run_info.cell_name(run.step, cell),
               info.text(value), run.step, chosen.done.size(), gap);
    print_assignments(lines, writes);
    return 0;
  }
  Json json = {{"buffer", info.name},
               {"cell", cell.index},
               {"step", run.step},
               {"value", info.is_unwritten(value) ? Json() : value_json(value, info.type)},
               {"inputs", Json::array()},
               {"writes", Json::array()},
               {"chain", Json::array()},
               {"gaps", {gap}}};
  for (const Assignment& write : writes) {
    json["writes"].push_back(assignment_json(run_info, lines, write));
    json["writes"].back().update(
        {{"block", lines.block}, {"thread", lines.warp * warp_size + write.lane}});
  }
  print_json(json);
  return 0;
}

std::optional<Assignment> arithmetic_of(RunSource& source, const Write& write) {
  if (write.thread == Write::no_thread) return std::nullopt;
  const auto lines = source.warp_lines(write.step, write.block, write.thread / warp_size);
  if (lines == nullptr) return std::nullopt;
  const CellType& type = source.run_info().buffer(write.cell.buffer).type;
  const bool is_number = write.field >= 0 || type.form == CellType::Form::number;
  if (!is_number) return std::nullopt;
  const std::string value = write.value.text(type.fields[std::max(write.field, 0)]);
  std::optional<Assignment> found =
      lines->find_write(lines->rows_of(write.step), write.thread % warp_size, write.cell, value);
  return found && lane_value_json(found->value) == number_json(value) ? found : std::nullopt;
}

}  // namespace warpwalk
