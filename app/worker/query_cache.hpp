// What earlier queries have found in a run's buffers, so that nothing is read twice.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "gpu/analysis/block_tiles.hpp"
#include "gpu/analysis/profile.hpp"
#include "gpu/model/geometry.hpp"
#include "gpu/raster/space.hpp"

namespace warpwalk {

struct QueryCache {
  /// A buffer, a field, and the version of its bytes.
  using Key = std::tuple<int, int, int>;
  /// All that a picture of the matrix view depends on.
  struct ImageKey {
    Key buffer;
    int first;
    int columns;
    Interval range;
    glm::dvec2 corner;
    glm::dvec2 extent;
    glm::ivec2 pixels;

    bool operator==(const ImageKey&) const = default;
  };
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
  std::weak_ptr<const Trace> block_trace;        ///< Of the matrix view's `block`.
  std::optional<BlockAccesses> block;
  std::vector<std::pair<ImageKey, std::weak_ptr<const Picture>>> images;
  /// The space view's latest picture. Many steps change none of the buffers that it shows.
  SpaceKey space_key;
  std::weak_ptr<const Picture> space;
  std::vector<std::weak_ptr<const Picture>> new_pictures;  ///< Until the worker posts them.
};

class QueryContext;

/// For a picture that is shown with its step: the window then uploads it before the layout.
std::shared_ptr<const Picture> share_picture(QueryContext& context, Picture picture);

/// Fetches those that are not yet cached, in one transfer. All of them must exist.
std::vector<Node> nodes_at(QueryContext& context, int buffer, const std::vector<int>& ids);

}  // namespace warpwalk
