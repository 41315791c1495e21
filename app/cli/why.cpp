// warpwalk why: how a cell got its value, and where that value goes.
#include <fmt/core.h>

#include "app/cli/json.hpp"
#include "app/cli/request.hpp"
#include "app/state/explain.hpp"

namespace warpwalk {
namespace {

constexpr int most_writes = 200'000;
constexpr std::size_t most_printed = 60;

Json cell_json(const Outline& outline, CellId cell) {
  return {{"buffer", outline.buffer(cell.buffer).name}, {"cell", cell.index}};
}

Json writes_json(const Outline& outline, const std::vector<Write>& writes) {
  Json all = Json::array();
  for (const Write& write : writes) {
    Json entry = {{"step", write.step},
                  {"block", write.block},
                  {"thread", write.thread},
                  {"file", outline.source(write.place).path},
                  {"line", write.place.line},
                  {"value", value_json(write.value, outline.buffer(write.cell.buffer).type)},
                  {"copied", write.copied},
                  {"from", Json::array()}};
    entry.update(cell_json(outline, write.cell));
    for (const Read& read : write.sources) entry["from"].push_back(cell_json(outline, read.cell));
    all.push_back(std::move(entry));
  }
  return all;
}

void print(const Outline& outline, const Chain& chain) {
  if (!chain.writes.empty())
    fmt::print("\n{:>6}{:>9}{:>8}{:>6}  Wrote\n", "Step", "Block", "Thread", "Line");
  for (const Write& write :
       std::span(chain.writes).first(std::min(chain.writes.size(), most_printed))) {
    fmt::print("{:>6}{:>9}{:>8}{:>6}  {} = {}{}\n", write.step, write.block, write.thread,
               write.place.line, outline.cell_name(write.step, write.cell),
               outline.buffer(write.cell.buffer).text(write.value),
               write.sources.empty() ? "" : ", from " + name_reads(outline, write.sources, false));
  }
  if (chain.writes.size() > most_printed) {
    fmt::print("  and {} more, which --json lists\n", chain.writes.size() - most_printed);
  }
}

}  // namespace

int why_command(const Options& options) {
  const NamedCell named = parse_cell(options.cell);
  Errand errand(options);
  const Outline& outline = errand.experiment.outline();
  const CellId cell = require_cell(*outline.script, errand.step, named);
  const BufferInfo& info = outline.buffer(cell.buffer);
  const Value value =
      errand.experiment.timeline().read(errand.step, cell.buffer, cell.index, 1).front();
  const Provenance past = trace_back(errand.experiment.tracer(), errand.step, cell, most_writes);
  const Chain future =
      options.forwards ? trace_forward(errand.experiment.tracer(), errand.step, cell, most_writes)
                       : Chain();

  errand.progress.clear();
  if (!options.json) {
    fmt::print("{} = {} at step {}\n", outline.cell_name(errand.step, cell), info.text(value),
               errand.step);
    for (const std::string& sentence : explain_past(outline, past)) fmt::print("{}\n", sentence);
    print(outline, past.chain);
    if (!options.forwards) return 0;
    fmt::print("\n");
    for (const std::string& sentence : explain_future(outline, future))
      fmt::print("{}\n", sentence);
    print(outline, future);
    return 0;
  }
  Json json = cell_json(outline, cell);
  json["step"] = errand.step;
  json["value"] = info.is_unwritten(value) ? Json() : value_json(value, info.type);
  json["inputs"] = Json::array();
  for (const CellId input : past.inputs) json["inputs"].push_back(cell_json(outline, input));
  json["writes"] = writes_json(outline, past.history);
  json["chain"] = writes_json(outline, past.chain.writes);
  json["gaps"] = past.chain.gaps;
  if (options.forwards)
    json["onward"] = {{"chain", writes_json(outline, future.writes)}, {"gaps", future.gaps}};
  print_json(json);
  return 0;
}

}  // namespace warpwalk
