// Times one benchmark entry at one size, or counts its work.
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
  Mismatch mismatch;  ///< The check of the last repeat's result, if it was checked.
};

struct TimingPlan {
  int size;
  int repeats;
  bool checked = true;
};

Settings settings_of(const Benchmark& benchmark, const BenchmarkEntry& entry, int size);

/// Does two warm-up runs, and restores the input before each repeat. A standard library entry
/// always runs on the CPU.
Timing time_entry(Device& device, Progress& progress, const Benchmark& benchmark,
                  const BenchmarkEntry& entry, TimingPlan plan);

/// The cost of a variant, independent of the machine.
struct Effort {
  std::uint64_t work;  ///< Reads and writes.
  int depth;           ///< Launches and barriers.
  bool partial;        ///< Some of its steps have no trace to count.
};

Effort count_effort(Device& device, Progress& progress, const Benchmark& benchmark,
                    const BenchmarkEntry& entry, int size);

}  // namespace warpwalk
