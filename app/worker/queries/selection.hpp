// Queries about the selected cell: the cells linked to it, where its value came from, and where it
// goes.
#pragma once

#include <optional>
#include <vector>

#include "app/worker/queries/tree.hpp"
#include "gpu/analysis/provenance.hpp"

namespace warpwalk {

/// A point, its position in `order` and its leaf are linked, whichever of them is selected.
struct LinkQuery {
  struct Answer {
    std::vector<CellId> cells;
    std::vector<glm::vec3> corners;              ///< Of the point or the triangle.
    std::vector<std::pair<int, Value>> numbers;  ///< What other buffers hold for it.
    std::optional<int> item;
    std::optional<int> place;
    std::vector<TreeNode> path;  ///< From the root to the node.
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  NamedCell cell;

  bool operator==(const LinkQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

struct PastQuery {
  using Answer = Provenance;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::step;

  NamedCell cell;
  bool to_input = true;

  bool operator==(const PastQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

struct FutureQuery {
  using Answer = Chain;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::step;

  NamedCell cell;

  bool operator==(const FutureQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
