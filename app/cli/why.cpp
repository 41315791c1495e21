// warpwalk why: how a cell got its value, and where that value goes.
#include <fmt/core.h>

#include "app/cli/headless_run.hpp"
#include "app/cli/json.hpp"
#include "app/state/explain.hpp"

namespace warpwalk {
namespace {

constexpr int most_writes = 200'000;
constexpr std::size_t most_printed = 60;

Json cell_json(const RunInfo& run_info, CellId cell) {
  return {{"buffer", run_info.buffer(cell.buffer).name}, {"cell", cell.index}};
}

Json writes_json(const RunInfo& run_info, const std::vector<Write>& writes) {
  Json all = Json::array();
  for (const Write& write : writes) {
    Json entry = {{"step", write.step},
                  {"block", write.block},
                  {"thread", write.thread},
                  {"file", run_info.file_of(write.place).path},
                  {"line", write.place.line},
                  {"value", value_json(write.value, run_info.buffer(write.cell.buffer).type)},
                  {"copied", write.copied},
                  {"from", Json::array()}};
    entry.update(cell_json(run_info, write.cell));
    for (const Read& read : write.sources) entry["from"].push_back(cell_json(run_info, read.cell));
    all.push_back(std::move(entry));
  }
  return all;
}

void print(const RunInfo& run_info, const Chain& chain) {
  if (!chain.writes.empty())
    fmt::print("\n{:>6}{:>9}{:>8}{:>6}  Wrote\n", "Step", "Block", "Thread", "Line");
  for (const Write& write :
       std::span(chain.writes).first(std::min(chain.writes.size(), most_printed))) {
    fmt::print("{:>6}{:>9}{:>8}{:>6}  {} = {}{}\n", write.step, write.block, write.thread,
               write.place.line, run_info.cell_name(write.step, write.cell),
               run_info.buffer(write.cell.buffer).text(write.value),
               write.sources.empty() ? "" : ", from " + name_reads(run_info, write.sources, false));
  }
  if (chain.writes.size() > most_printed) {
    fmt::print("  and {} more, which --json lists\n", chain.writes.size() - most_printed);
  }
}

}  // namespace

int why_command(const Options& options) {
  const NamedCell named = parse_cell(options.cell);
  HeadlessRun run(options);
  const RunInfo& run_info = run.analysis.run_info();
  const CellId cell = require_cell(*run_info.timeline, run.step, named);
  const BufferInfo& info = run_info.buffer(cell.buffer);
  const Value value = run.analysis.source().read(run.step, cell.buffer, cell.index, 1).front();
  const Provenance past = trace_back(run.analysis.tracer(), run.step, cell, most_writes);
  const Chain future = options.forwards
                           ? trace_forward(run.analysis.tracer(), run.step, cell, most_writes)
                           : Chain();

  run.progress.clear();
  if (!options.json) {
    fmt::print("{} = {} at step {}\n", run_info.cell_name(run.step, cell), info.text(value),
               run.step);
    for (const std::string& sentence : explain_past(run_info, past)) fmt::print("{}\n", sentence);
    print(run_info, past.chain);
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
  json["inputs"] = Json::array();
  for (const CellId input : past.inputs) json["inputs"].push_back(cell_json(run_info, input));
  json["writes"] = writes_json(run_info, past.history);
  json["chain"] = writes_json(run_info, past.chain.writes);
  json["gaps"] = past.chain.gaps;
  if (options.forwards)
    json["onward"] = {{"chain", writes_json(run_info, future.writes)}, {"gaps", future.gaps}};
  print_json(json);
  return 0;
}

}  // namespace warpwalk
