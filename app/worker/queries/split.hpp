// What the split view asks: the focused node's points, in the order that they have now.
#pragma once

#include <optional>
#include <vector>

#include "app/worker/queries/focus.hpp"
#include "app/worker/queries/rows.hpp"

namespace warpwalk {

struct SplitQuery {
  struct Entry {
    int place = 0;
    int point = -1;   ///< -1 if the place names none.
    float along = 0;  ///< Its coordinate on the node's axis.
    /// Before the step: where this point was if all are listed, or else what this place held.
    int earlier_place = 0;
    float earlier_along = 0;
  };
  struct Answer {
    /// Before there is a tree, a root that holds the input.
    TreeNode node;
    bool has_tree = false;
    int order = -1;              ///< The buffer that the entries are from.
    std::vector<Entry> entries;  ///< Of many, an even sample.
    std::optional<int> middle;   ///< The first place of the right child.
    std::optional<Box> measured;
    std::vector<unsigned> histogram;  ///< Like `node_histogram` gives it; empty with no axis.
    std::optional<ValueRow> row;      ///< What the step wrote for each entry.
    // What the step did to the node.
    bool measures = false;
    bool chooses_axis = false;
    bool reorders = false;
    bool cuts = false;

    bool lists_all() const { return std::ssize(entries) == count_of(node.node); }
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;
  static constexpr int most_entries = 128;

  std::optional<NamedCell> selection;
  bool by_level = false;  ///< A cut stands for all the steps of its level.

  bool operator==(const SplitQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
