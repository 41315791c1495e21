// The cost view's query: the candidate planes of one node, with their costs.
#pragma once

#include <vector>

#include "app/worker/queries/focus.hpp"

namespace warpwalk {

struct CandidatesQuery {
  struct Answer {
    std::optional<TreeNode> node;
    /// By axis and then by position; of many, an even sample.
    std::vector<Candidate> planes;
    bool has_leaf_cost = true;  ///< False until the node has set the cost that a plane must beat.
    std::optional<Candidate> best;  ///< The cheapest so far, if it beats that.
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::optional<NamedCell> selection;

  bool operator==(const CandidatesQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
