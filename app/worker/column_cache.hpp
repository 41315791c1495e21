// What earlier passes over a run's buffers have found, so that a frame reads each buffer once.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "gpu/analysis/profile.hpp"
#include "gpu/model/geometry.hpp"

namespace warpwalk {

struct ColumnCache {
  /// A buffer, a field, and the version of its bytes.
  using Key = std::tuple<int, int, int>;

  std::map<Key, Summary> summaries;
  /// By buffer and field. It predicts the axis of the next version.
  std::map<std::pair<int, int>, std::optional<Interval>> last_ranges;
  /// The array view's latest bins, which its minimap shares.
  std::optional<Key> binned;
  Bins bins;
  /// The nodes that have been read from one version of a tree, and the parents found, by id.
  std::optional<Key> tree;
  std::unordered_map<int, Node> nodes;
  std::unordered_map<int, std::optional<int>> parents;
  std::map<int, std::map<int, int>> row_widths;  ///< By stage and buffer.
};

class QueryContext;

/// Fetches those that are not yet cached, in one transfer. All of them must exist.
std::vector<Node> nodes_at(QueryContext& context, int buffer, const std::vector<int>& ids);

}  // namespace warpwalk
