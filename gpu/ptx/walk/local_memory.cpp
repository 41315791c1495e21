// A load of just what was stored gives the same node, so a value keeps its origin through memory.
#include "gpu/ptx/walk/local_memory.hpp"

#include <algorithm>

namespace warpwalk::ptx::walk {
namespace {

constexpr std::uint64_t most_followed_bytes = 1 << 17;

}  // namespace

void LocalValues::store(std::uint64_t offset, int size, Lanes lanes, const LaneNodes& nodes) {
  if (offset + size > most_followed_bytes) return;
  if (bytes_.size() < offset + size) bytes_.resize(offset + size);
  for (int index = 0; index < size; ++index) {
    Byte& byte = bytes_[offset + index];
    for_each_lane(lanes, [&](int lane) {
      byte.nodes[lane] = nodes[lane];
      byte.index[lane] = static_cast<std::uint8_t>(index);
    });
  }
}

void LocalValues::clear(std::uint64_t offset, std::uint64_t size, Lanes lanes) {
  const std::uint64_t end = std::min<std::uint64_t>(offset + size, bytes_.size());
  for (; offset < end; ++offset) {
    LaneNodes& nodes = bytes_[offset].nodes;
    for_each_lane(lanes, [&](int lane) { nodes[lane] = 0; });
  }
}

Lanes LocalValues::consecutive(std::uint64_t offset, int size, Lanes lanes) const {
  const Byte& first = bytes_[offset];
  for (int index = 1; index < size; ++index) {
    const Byte& byte = bytes_[offset + index];
    for_lanes(lanes, [&](int lane) {
      if (byte.nodes[lane] != first.nodes[lane] || byte.index[lane] != first.index[lane] + index)
        lanes &= ~lane_bit(lane);
    });
  }
  return lanes;
}

Lanes LocalValues::whole(std::uint64_t offset, int size, Lanes lanes) const {
  const Byte& first = bytes_[offset];
  Lanes found = 0;
  for_lanes(consecutive(offset, size, lanes), [&](int lane) {
    const NodeId node = first.nodes[lane];
    if (node != 0 && first.index[lane] == 0 && bytes_of(graph_[node].type) == size)
      found |= lane_bit(lane);
  });
  return found;
}

NodeId LocalValues::assemble(std::uint64_t offset, int size, Lanes lanes) {
  LaneBits bits{};
  for (int index = 0; index < size; ++index) {
    const Byte& byte = bytes_[offset + index];
    for_lanes(lanes, [&](int lane) {
      bits[lane] |= (graph_.bits(byte.nodes[lane], lane) >> 8 * byte.index[lane] & 0xFF)
                    << 8 * index;
    });
  }
  const Byte& first = bytes_[offset];
  ValueNode node{.type = bits_type(size), .lanes = lanes, .extra = first.index[first_lane(lanes)]};
  bool is_one_piece = consecutive(offset, size, lanes) == lanes;
  for_lanes(lanes,
            [&](int lane) { is_one_piece = is_one_piece && first.index[lane] == node.extra; });
  int stride = 1;
  if (is_one_piece) {
    node.kind = ValueNode::Kind::piece;
    stride = size;
  } else if (size == 8 && whole(offset, 4, whole(offset + 4, 4, lanes)) == lanes) {
    node.kind = ValueNode::Kind::joined;
    stride = 4;
  }
  std::vector<NodeRef> inputs;
  for (int index = 0; index < size; index += stride)
    inputs.push_back(graph_.pack(bytes_[offset + index].nodes, lanes));
  return graph_.add(node, bits, inputs);
}

void LocalValues::load(std::uint64_t offset, int size, Lanes lanes, LaneNodes& nodes,
                       bool allows_gaps) {
  const Lanes simple = offset + size > bytes_.size() ? 0 : whole(offset, size, lanes);
  for_lanes(lanes, [&](int lane) {
    nodes[lane] = has_lane(simple, lane) ? bytes_[offset].nodes[lane] : 0;
  });
  if (simple == lanes || offset + size > bytes_.size()) return;
  Lanes written = 0;
  for_lanes(lanes & ~simple, [&](int lane) {
    const auto count =
        std::ranges::count_if(std::span(bytes_).subspan(offset, size),
                              [&](const Byte& byte) { return byte.nodes[lane] != 0; });
    if (count == size || (allows_gaps && count > 0)) written |= lane_bit(lane);
  });
  if (written == 0) return;
  const NodeId made = assemble(offset, size, written);
  for_lanes(written, [&](int lane) { nodes[lane] = made; });
}

void LocalValues::trim(GraphTrimmer& trimmer) {
  for (Byte& byte : bytes_) trimmer.keep(byte.nodes);
}

}  // namespace warpwalk::ptx::walk
