// Turns the sets of reads that the interpreter observed into a list for each write.
#include "gpu/analysis/trace.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <tuple>

#include "gpu/model/data_flow.hpp"

namespace warpwalk {
namespace {

/// Sorts small keys, and moves each transfer once.
void sort_by_time(Trace& trace) {
  using Instruction = decltype(DataFlow::Detail::instruction);
  std::vector<std::tuple<int, Instruction, int>> order;
  order.reserve(trace.transfers.size());
  for (const Transfer& transfer : trace.transfers) {
    order.emplace_back(trace.accesses[transfer.write].barriers,
                       trace.flow->details[transfer.write].instruction, order.size());
  }
  std::ranges::sort(order);
  std::vector<Transfer> sorted;
  sorted.reserve(order.size());
  for (const auto& key : order) sorted.push_back(std::move(trace.transfers[std::get<2>(key)]));
  trace.transfers = std::move(sorted);
}

}  // namespace

Value value_of(const Timeline& timeline, const Access& access) {
  return {access.value,
          std::min<int>(timeline.buffers[access.buffer].type.size, sizeof access.value)};
}

Value value_of(const Timeline& timeline, const Trace& trace, int access) {
  const Access& logged = trace.accesses[access];
  const std::size_t end = logged.offset + logged.width;
  if (logged.outside || end <= sizeof logged.value) return value_of(timeline, logged);
  std::string bytes(reinterpret_cast<const char*>(logged.value), sizeof logged.value);
  bytes.resize(end);
  std::memcpy(&bytes[logged.offset], &trace.flow->details[access].bits, logged.width);
  return {bytes.data(), static_cast<int>(end)};
}

Trace make_trace(int stage, Observation seen) {
  constexpr int most_deciders = 4;
  Trace trace{.stage = stage,
              .truncated = seen.accesses > seen.log.size(),
              .accesses = std::move(seen.log),
              .flow = std::move(seen.flow)};
  const DataFlow& flow = *trace.flow;
  // Each write of a running sum has all the terms before it, so the lists share a budget.
  const auto most_sources =
      static_cast<int>(std::clamp<std::size_t>((1 << 22) / (flow.parts.size() + 1), 8, 1 << 12));
  ReadLister lister(flow.sets);
  std::vector<ReadSet> sources;
  for (auto part = flow.parts.begin(); part != flow.parts.end(); sources.clear()) {
    const ReadSet deciders = part->deciders;
    Transfer& transfer = trace.transfers.emplace_back(Transfer{part->write, part->is_copy, true});
    for (; part != flow.parts.end() && part->write == transfer.write; ++part) {
      sources.push_back(part->sources);
      transfer.added = transfer.added && part->is_sum;
    }
    for (const ReadBytes read : lister.list(sources, most_sources).reads)
      transfer.sources.push_back(read.read);
    transfer.added = transfer.added && transfer.sources.size() > 1;
    if (!transfer.sources.empty()) continue;
    for (const ReadBytes read : lister.list({&deciders, 1}, most_deciders).reads)
      transfer.deciders.push_back(read.read);
  }
  sort_by_time(trace);
  return trace;
}

}  // namespace warpwalk
