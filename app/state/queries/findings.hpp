// What the checker finds in the run, and at which sizes a fault shows.
#pragma once

#include "app/state/query.hpp"
#include "app/state/scene.hpp"
#include "gpu/labs/departure.hpp"
#include "gpu/labs/findings.hpp"

namespace warpwalk {

struct FindingsQuery {
  using Answer = Findings;
  static constexpr Rank rank = Rank::background;
  static constexpr Life life = Life::run;

  bool operator==(const FindingsQuery&) const = default;
  static Answer answer(Scene& scene) { return examine(scene.experiment); }
};

/// Where the recording first differs from another.
struct DifferenceQuery {
  using Answer = std::optional<Departure>;
  static constexpr Rank rank = Rank::background;
  static constexpr Life life = Life::run;

  const Lab* other;
  bool operator==(const DifferenceQuery&) const = default;
  Answer answer(Scene& scene) const;
};

/// Runs the same fault, at the same settings, on generated inputs of other sizes.
struct ExposureQuery {
  enum class Exposure : std::uint8_t {
    hidden,  ///< It does no harm at this size.
    latent,  ///< The result is right, and the checker still finds it.
    wrong,
  };
  using Answer = std::vector<std::pair<int, Exposure>>;
  static constexpr Rank rank = Rank::background;
  static constexpr Life life = Life::run;

  bool operator==(const ExposureQuery&) const = default;
  static Answer answer(Scene& scene);
};

}  // namespace warpwalk
