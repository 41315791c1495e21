// A job that is timed: a lab at fixed settings, and all who can do it.
#pragma once

#include <string>
#include <vector>

#include "gpu/labs/catalogue.hpp"

namespace warpwalk {

struct BenchmarkEntry {
  enum class Kind : std::uint8_t { variant, cub, standard, pointers, copy };

  Kind kind;
  std::string name;
  std::string variant;          ///< The one that runs, or whose judge and memory limit apply.
  HostFunction host = nullptr;  ///< Runs in the variant's place.
  std::string only;             ///< If set, only the stages of this name are timed.

  bool operator==(const BenchmarkEntry&) const = default;
};

struct Benchmark {
  std::string name;
  const Lab* lab;
  std::string job;  ///< In words: "u32 keys with their indices".
  Settings settings;
  int exponent;  ///< Of the size that fills a GPU.
  /// The lab's variants in its own order, and then their rivals. Some need CUDA.
  std::vector<BenchmarkEntry> entries;

  /// Null if there is none.
  const BenchmarkEntry* find(BenchmarkEntry::Kind kind) const;
  const BenchmarkEntry* tuned() const;
};

/// Every lab has one that bears its name.
const std::vector<Benchmark>& all_benchmarks();
const Benchmark& benchmark_of(const Lab& lab);

}  // namespace warpwalk
