// A benchmark: a lab at fixed settings, and the implementations to compare.
#pragma once

#include <string>
#include <vector>

#include "gpu/labs/catalogue.hpp"

namespace warpwalk {

struct BenchmarkEntry {
  enum class Kind : std::uint8_t { variant, cub, standard, pointers, copy };

  Kind kind;
  std::string name;
  std::string variant;  ///< The variant that runs, or whose reference and memory limit apply.
  HostFunction host = nullptr;  ///< If set, it runs instead of the variant.
  std::string only;             ///< If set, only the stages of this name are timed.

  bool operator==(const BenchmarkEntry&) const = default;
};

struct Benchmark {
  std::string name;
  const Lab* lab;
  std::string job;  ///< A description, such as "u32 keys with their indices".
  Settings settings;
  int exponent;  ///< log2 of the size that saturates a GPU.
  /// The lab's variants in order, followed by the baselines. Some need CUDA.
  std::vector<BenchmarkEntry> entries;

  /// Null if there is none.
  const BenchmarkEntry* find(BenchmarkEntry::Kind kind) const;
  const BenchmarkEntry* tuned() const;
};

/// Every lab has a benchmark with the lab's name.
const std::vector<Benchmark>& all_benchmarks();
const Benchmark& benchmark_of(const Lab& lab);

}  // namespace warpwalk
