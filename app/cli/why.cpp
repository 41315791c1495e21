// warpwalk why: how a cell got its value, and where that value goes.
#include <fmt/core.h>

#include "app/cli/headless_run.hpp"
#include "app/cli/warp_output.hpp"
#include "app/cli/why_line.hpp"
#include "app/state/explain.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

constexpr int most_writes = 200'000;
constexpr std::size_t most_printed = 60;
/// Each may need a block to be interpreted again.
constexpr std::size_t most_with_arithmetic = 8;

/// For the first of some writes.
using Arithmetics = std::vector<std::optional<Assignment>>;

/// `known` is what was found for `others`.
Arithmetics find_arithmetics(RunSource& source, const std::vector<Write>& writes,
                             const std::vector<Write>& others = {}, const Arithmetics& known = {}) {
  Arithmetics found;
  for (const Write& write :
       std::span(writes).first(std::min(writes.size(), most_with_arithmetic))) {
    const auto is_same = [&](const Write& other) {
      return other.step == write.step && other.cell == write.cell && other.field == write.field &&
             other.block == write.block && other.thread == write.thread &&
             other.value == write.value;
    };
    const auto same =
        std::find_if(others.begin(), others.begin() + std::ssize(known), is_same) - others.begin();
    found.push_back(same < std::ssize(known) ? known[same] : arithmetic_of(source, write));
  }
  return found;
}

Json cell_json(const RunInfo& run_info, CellId cell) {
  return {{"buffer", run_info.buffer(cell.buffer).name}, {"cell", cell.index}};
}

Json cells_json(const RunInfo& run_info, const std::vector<CellId>& cells) {
  Json all = Json::array();
  for (const CellId cell : cells) all.push_back(cell_json(run_info, cell));
  return all;
}

Json reads_json(const RunInfo& run_info, const std::vector<Read>& reads) {
  Json all = Json::array();
  for (const Read& read : reads) {
    all.push_back(cell_json(run_info, read.cell));
    if (read.field >= 0)
      all.back()["member"] = run_info.buffer(read.cell.buffer).type.fields[read.field].name;
  }
  return all;
}

Json write_json(const RunInfo& run_info, const Write& write) {
  const CellType& type = run_info.buffer(write.cell.buffer).type;
  const bool by_thread = write.thread != Write::no_thread;
  Json entry = {
      {"step", write.step},
      {"block", by_thread ? Json(write.block) : Json()},
      {"thread", by_thread ? Json(write.thread) : Json()},
      {"file", run_info.files.empty() ? Json() : Json(run_info.file_of(write.place).path)},
      {"line", write.place.line},
      {"value", write.field < 0 ? value_json(write.value, type)
                                : number_json(write.value.text(type.fields[write.field]))},
      {"copied", write.copied},
      {"from", reads_json(run_info, write.sources)}};
  entry.update(cell_json(run_info, write.cell));
  if (write.field >= 0) entry["member"] = type.fields[write.field].name;
  entry["decided_by"] = reads_json(run_info, write.decided_by);
  if (write.has_more_deciders) entry["decided_by_more"] = true;
  return entry;
}

Json writes_json(const RunInfo& run_info, const std::vector<Write>& writes,
                 const Arithmetics& arithmetics = {}) {
  Json all = Json::array();
  for (const Write& write : writes) all.push_back(write_json(run_info, write));
  for (std::size_t index = 0; index < arithmetics.size(); ++index) {
    const std::optional<Assignment>& made = arithmetics[index];
    if (!made) continue;
    all[index].update(
        {{"formula", made->formula}, {"arithmetic", made->text()}, {"decisions", Json::array()}});
    for (const Decision& decision : made->decided_by)
      all[index]["decisions"].push_back(decision_json(decision));
  }
  return all;
}

void print(const RunInfo& run_info, const Chain& chain, const Arithmetics& arithmetics = {}) {
  if (!chain.writes.empty())
    fmt::print("\n{:>6}{:>9}{:>8}{:>6}  Wrote\n", "Step", "Block", "Thread", "Line");
  for (const Write& write :
       std::span(chain.writes).first(std::min(chain.writes.size(), most_printed))) {
    const bool by_thread = write.thread != Write::no_thread;
    fmt::print(
        "{:>6}{:>9}{:>8}{:>6}  {} = {}{}{}\n", write.step,
        by_thread ? std::to_string(write.block) : "–",
        by_thread ? std::to_string(write.thread) : "–", write.place.line,
        name_cell(run_info, write.step, write.cell, write.field, true),
        field_text(run_info.buffer(write.cell.buffer), write.value, write.field),
        write.sources.empty() ? "" : ", from " + name_reads(run_info, write.sources, false),
        write.decided_by.empty() ? "" : "; decided by " + name_deciders(run_info, write, false));
    const auto index = static_cast<std::size_t>(&write - chain.writes.data());
    if (index >= arithmetics.size() || !arithmetics[index]) continue;
    const Assignment& made = *arithmetics[index];
    if (!made.arithmetic.empty()) fmt::print("{:33}{}\n", "", printable(made.text()));
    for (const Decision& decision : made.decided_by)
      fmt::print("{:33}{}\n", "", printable(decision.text()));
  }
  if (chain.writes.size() > most_printed) {
    fmt::print("  and {} more, which --json lists\n", chain.writes.size() - most_printed);
  }
}

}  // namespace

int why_command(const Options& options) {
  if (options.cell.empty() && options.variable.empty())
    throw BadInput("--cell is required, or --variable. See warpwalk --help.");
  if (!options.variable.empty()) {
    HeadlessRun run(options);
    return why_variable(options, run);
  }
  const NamedCell named = parse_cell(options.cell);
  HeadlessRun run(options);
  const RunInfo& run_info = run.analysis.run_info();
  const CellId cell = require_cell(*run_info.timeline, run.step, named);
  const BufferInfo& info = run_info.buffer(cell.buffer);
  const std::optional<int> step = run.position.line ? step_with_same_value(run, cell) : run.step;
  if (!step) return why_within_step(options, run, cell);
  run.analysis.source().settled_view(*step, cell.buffer);
  const Value value = run.analysis.source().read(*step, cell.buffer, cell.index, 1).front();
  const Provenance past = trace_back(run.analysis.tracer(), *step, cell, most_writes);
  const Arithmetics of_chain = find_arithmetics(run.analysis.source(), past.chain.writes);
  const Arithmetics of_history =
      options.json
          ? find_arithmetics(run.analysis.source(), past.history, past.chain.writes, of_chain)
          : Arithmetics();
  const Chain future = options.forwards
                           ? trace_forward(run.analysis.tracer(), run.step, cell, most_writes)
                           : Chain();

  run.progress.clear();
  if (!options.json) {
    fmt::print("{} = {} at step {}\n", run_info.cell_name(run.step, cell), info.text(value),
               run.step);
    for (const std::string& sentence : explain_past(run_info, past)) fmt::print("{}\n", sentence);
    print(run_info, past.chain, of_chain);
    if (!options.forwards) return 0;
    fmt::print("\n");
    for (const std::string& sentence : explain_future(run_info, future))
      fmt::print("{}\n", sentence);
    print(run_info, future);
    return 0;
  }
  Json json = cell_json(run_info, cell);
  json["step"] = run.step;
  json["value"] = info.is_unwritten(value) ? Json() : value_json(value, info.type);
  json["inputs"] = cells_json(run_info, past.inputs);
  json["decided_by"] = cells_json(run_info, past.decided_by);
  if (past.has_more_deciders) json["decided_by_more"] = true;
  json["unwritten"] = cells_json(run_info, past.unwritten);
  json["notes"] = past.chain.notes;
  json["writes"] = writes_json(run_info, past.history, of_history);
  json["chain"] = writes_json(run_info, past.chain.writes, of_chain);
  json["gaps"] = past.chain.gaps;
  if (options.forwards)
    json["onward"] = {{"chain", writes_json(run_info, future.writes)}, {"gaps", future.gaps}};
  print_json(json);
  return 0;
}

}  // namespace warpwalk
