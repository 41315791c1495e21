// Queries about launches: one block's trace, their costs, and whether the result is correct.
#pragma once

#include <memory>
#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/analysis/requests.hpp"

namespace warpwalk {

struct BlockQuery {
  struct Answer {
    std::shared_ptr<const Trace> trace;  ///< Null for a step that has none.
    unsigned block = 0;
    std::vector<Access> accesses;  ///< This block's accesses in this step.
    std::vector<LaneRequest> requests;
    std::vector<int>
        working;  ///< The threads of each block that did anything, if the trace is whole.
  };
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::until_replaced;

  std::int64_t block = 0;

  bool operator==(const BlockQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

/// Measures this step's launch, and returns all the costs that have been measured so far.
struct StepCostQuery {
  using Answer = Costs;
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::until_replaced;

  bool operator==(const StepCostQuery&) const = default;
  static Answer answer(QueryContext& context);
};

struct RunCostQuery {
  using Answer = Costs;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  bool operator==(const RunCostQuery&) const = default;
  static Answer answer(QueryContext& context);
};

struct ResultCheckQuery {
  using Answer = Mismatch;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  bool operator==(const ResultCheckQuery&) const = default;
  static Answer answer(QueryContext& context) { return context.analysis.check_result(); }
};

}  // namespace warpwalk
