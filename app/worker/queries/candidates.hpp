// What the cost view asks: the planes that one node has priced.
#pragma once

#include <vector>

#include "app/worker/queries/tree.hpp"

namespace warpwalk {

struct CandidatesQuery {
  struct Answer {
    std::optional<TreeNode> node;
    /// By axis and then by position; of many, an even sample.
    std::vector<Candidate> planes;
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::optional<NamedCell> selection;  ///< Without a node, it is the first of the latest level.

  bool operator==(const CandidatesQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
