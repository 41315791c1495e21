// One point of the speed panel's chart.
#pragma once

#include <optional>

#include "app/worker/query.hpp"
#include "gpu/labs/benchmarks/timing.hpp"

namespace warpwalk {

struct SpeedQuery {
  /// A GPU gives a timing, and the CPU gives work and depth. If both are empty, the size does not
  /// fit.
  struct Answer {
    std::optional<Timing> timing;
    std::optional<Effort> effort;
    bool last = true;  ///< A larger size would take too long.
  };
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  const Benchmark* benchmark = nullptr;
  const BenchmarkEntry* entry = nullptr;
  int size = 0;
  int attempt = 0;  ///< Increment it to measure again.

  bool operator==(const SpeedQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
