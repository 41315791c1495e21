// One point of the speed panel's chart.
#pragma once

#include <optional>

#include "app/state/query.hpp"
#include "gpu/speed/timing.hpp"

namespace warpwalk {

struct SpeedQuery {
  /// A GPU gives a time, and the CPU an effort. With neither, the size does not fit.
  struct Answer {
    std::optional<Timing> timing;
    std::optional<Effort> effort;
    bool last = true;  ///< A larger size would keep the user waiting.
  };
  static constexpr Rank rank = Rank::background;
  static constexpr Life life = Life::run;

  const Contest* contest = nullptr;
  const Entrant* entrant = nullptr;
  int size = 0;
  int attempt = 0;  ///< Raised to have it measured again.

  bool operator==(const SpeedQuery&) const = default;
  Answer answer(Scene& scene) const;
};

}  // namespace warpwalk
