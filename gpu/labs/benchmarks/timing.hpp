// Times one entrant at one size, or counts its work.
#pragma once

#include <cstdint>
#include <vector>

#include "gpu/labs/benchmarks/benchmark.hpp"

namespace warpwalk {

struct Spread {
  double median;
  double least;
  double most;
};

Spread spread_of(std::vector<double> samples);

struct Timing {
  Spread seconds;
  Mismatch mismatch;  ///< Of the last repeat's result, if that was judged.
};

struct TimingPlan {
  int size;
  int repeats;
  bool checked = true;
};

Settings settings_of(const Benchmark& benchmark, const BenchmarkEntry& entry, int size);

/// Two runs warm up, and the input is put back before each repeat. The standard library runs on the
/// CPU, whatever `device` is.
Timing time_entry(Device& device, Progress& progress, const Benchmark& benchmark,
                  const BenchmarkEntry& entry, TimingPlan plan);

/// What a variant costs on any machine.
struct Effort {
  std::uint64_t work;  ///< Reads and writes.
  int depth;           ///< Launches and barriers.
  bool partial;        ///< Some of its steps have no trace to count.
};

Effort count_effort(Device& device, Progress& progress, const Benchmark& benchmark,
                    const BenchmarkEntry& entry, int size);

}  // namespace warpwalk
