// What the checker finds in the run, and at which sizes a fault shows.
#pragma once

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/analysis/findings.hpp"

namespace warpwalk {

struct FindingsQuery {
  using Answer = Findings;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  bool operator==(const FindingsQuery&) const = default;
  static Answer answer(QueryContext& context) { return examine(context.analysis); }
};

/// Runs the same fault, at the same settings, on generated inputs of other sizes.
struct BugVisibilityQuery {
  enum class Visibility : std::uint8_t {
    hidden,  ///< The bug has no effect at this size.
    latent,  ///< The result is correct, but the checker finds the bug.
    wrong,
  };
  using Answer = std::vector<std::pair<int, Visibility>>;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  bool operator==(const BugVisibilityQuery&) const = default;
  static Answer answer(QueryContext& context);
};

}  // namespace warpwalk
