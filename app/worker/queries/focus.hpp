// The node that the split, events and cost views are about.
#pragma once

#include <optional>

#include "app/worker/levels.hpp"
#include "app/worker/queries/tree.hpp"

namespace warpwalk {

struct FocusedNode {
  TreeNode node;
  TreeLevel level;  ///< Its own, which need not be the one that the step works on.
};

/// The selected node, or the node of the present level that holds the selected item. With neither,
/// it is where a search is, or else the fullest node of the present level.
struct FocusQuery {
  using Answer = std::optional<FocusedNode>;
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::optional<NamedCell> selection;

  bool operator==(const FocusQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
