// One point of the speed panel's chart.
#pragma once

#include <optional>

#include "app/worker/query.hpp"
#include "gpu/labs/benchmarks/timing.hpp"

namespace warpwalk {

struct SpeedQuery {
  /// A GPU gives a time, and the CPU an effort. With neither, the size does not fit.
  struct Answer {
    std::optional<Timing> timing;
    std::optional<Effort> effort;
    bool last = true;  ///< A larger size would keep the user waiting.
  };
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  const Benchmark* benchmark = nullptr;
  const BenchmarkEntry* entry = nullptr;
  int size = 0;
  int attempt = 0;  ///< Raised to have it measured again.

  bool operator==(const SpeedQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
