// Tests every write of a line.
#include "app/worker/queries/sums.hpp"

#include <cmath>

namespace warpwalk {
namespace {

/// The write's sources. Where those are only inferred, and are fewer, the cells that the thread
/// read in this step before the write.
std::vector<int> operands_of(const Trace& trace, const Transfer& transfer) {
  constexpr int most_looked_back = 16;
  if (trace.flow != nullptr) return transfer.sources;
  const Access& write = trace.accesses[transfer.write];
  std::map<CellId, int> reads;
  for (int at = std::max(transfer.write - most_looked_back, 0); at < transfer.write; ++at) {
    const Access& read = trace.accesses[at];
    if (read.reads() && read.block == write.block && read.thread == write.thread &&
        read.barriers == write.barriers)
      reads.try_emplace(cell_of(read), at);
  }
  if (transfer.sources.size() >= reads.size()) return transfer.sources;
  std::vector<int> operands;
  operands.reserve(reads.size());
  for (const auto& [cell, at] : reads) operands.push_back(at);
  return operands;
}

bool is_sum(const Timeline& timeline, const Trace& trace, int write,
            const std::vector<int>& operands) {
  const auto number = [&](int at) {
    const CellType& type = timeline.buffers[trace.accesses[at].buffer].type;
    return type.form == CellType::Form::number
               ? value_of(timeline, trace.accesses[at]).number(type.fields[0])
               : NAN;
  };
  double sum = 0;
  double magnitude = 0;

  for (const int at : operands) {
    sum += number(at);
    magnitude += std::abs(number(at));
  }
  const double result = number(write);
  const bool rounds =
      is_float(timeline.buffers[trace.accesses[write].buffer].type.fields[0].scalar);
  return std::abs(sum - result) <= (rounds ? 1e-6 * magnitude : 0);
}

}  // namespace

std::map<int, std::vector<int>> find_sums(const Timeline& timeline, const Trace& trace) {
  struct Line {
    bool adds = true;
    bool computes = false;
    std::map<int, std::vector<int>> operands;
  };
  std::map<std::pair<unsigned, int>, Line> lines;
  for (const Transfer& transfer : trace.transfers) {
    const Access& write = trace.accesses[transfer.write];
    std::vector<int> operands = operands_of(trace, transfer);
    if (write.accumulates() || operands.size() < 2) continue;
    Line& line = lines[{write.place.file, write.place.line}];
    line.adds = line.adds && is_sum(timeline, trace, transfer.write, operands);
    line.computes = line.computes || !transfer.copied;
    line.operands[transfer.write] = std::move(operands);
  }
  std::map<int, std::vector<int>> sums;
  for (auto& [place, line] : lines) {
    if (line.adds && line.computes) sums.merge(line.operands);
  }
  return sums;
}

}  // namespace warpwalk
