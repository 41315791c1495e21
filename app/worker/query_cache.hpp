// What earlier queries have found in a run's buffers, so that nothing is read twice.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "gpu/analysis/profile.hpp"
#include "gpu/model/geometry.hpp"
#include "gpu/raster/space.hpp"

namespace warpwalk {

struct QueryCache {
  /// A buffer, a field, and the version of its bytes.
  using Key = std::tuple<int, int, int>;
  /// All that a picture of the space view depends on.
  struct SpaceKey {
    std::vector<Key> buffers;
    std::vector<Shift> shifts;
    Projection projection;
    std::array<Vector3, 2> focus;
    std::array<int, 2> size;
    std::array<float, 2> radii;

    bool operator==(const SpaceKey&) const = default;
  };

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
  /// The space view's latest picture. Many steps change none of the buffers that it shows.
  SpaceKey space_key;
  std::weak_ptr<const Picture> space;
};

class QueryContext;

/// Fetches those that are not yet cached, in one transfer. All of them must exist.
std::vector<Node> nodes_at(QueryContext& context, int buffer, const std::vector<int>& ids);

}  // namespace warpwalk
