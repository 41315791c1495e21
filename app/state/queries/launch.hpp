// What is asked about the launches: one block's trace, their costs, and whether the result is
// right.
#pragma once

#include <memory>
#include <vector>

#include "app/state/query.hpp"
#include "app/state/scene.hpp"
#include "gpu/trace/requests.hpp"

namespace warpwalk {

struct BlockQuery {
  struct Answer {
    std::shared_ptr<const Trace> trace;  ///< Null for a step that has none.
    unsigned block = 0;
    std::vector<Access> accesses;  ///< This block's, in this step.
    std::vector<Request> requests;
    std::vector<int>
        working;  ///< The threads of each block that did anything, if the trace is whole.
  };
  static constexpr Rank rank = Rank::detail;
  static constexpr Life life = Life::lingers;

  std::int64_t block = 0;

  bool operator==(const BlockQuery&) const = default;
  Answer answer(Scene& scene) const;
};

/// Measures this step's launch, and gives it with all others that have been measured.
struct StepCostQuery {
  using Answer = Costs;
  static constexpr Rank rank = Rank::detail;
  static constexpr Life life = Life::lingers;

  bool operator==(const StepCostQuery&) const = default;
  static Answer answer(Scene& scene);
};

struct RunCostQuery {
  using Answer = Costs;
  static constexpr Rank rank = Rank::background;
  static constexpr Life life = Life::run;

  bool operator==(const RunCostQuery&) const = default;
  static Answer answer(Scene& scene);
};

struct VerdictQuery {
  using Answer = Discrepancy;
  static constexpr Rank rank = Rank::background;
  static constexpr Life life = Life::run;

  bool operator==(const VerdictQuery&) const = default;
  static Answer answer(Scene& scene) { return scene.experiment.judge(); }
};

}  // namespace warpwalk
