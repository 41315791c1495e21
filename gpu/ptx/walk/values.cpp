// Stores a value's lanes as a start and a stride where it can, which most indices allow.
#include "gpu/ptx/walk/values.hpp"

namespace warpwalk::ptx::walk {

NodeId ValueGraph::add(ValueNode node, const LaneBits& bits, std::span<const NodeRef> inputs) {
  node.input_count = static_cast<std::uint8_t>(inputs.size());
  node.first_input = static_cast<int>(inputs_.size());
  inputs_.insert(inputs_.end(), inputs.begin(), inputs.end());

  const int size = bytes_of(node.type);
  const int first = first_lane(node.lanes);
  const Lanes rest = node.lanes & (node.lanes - 1);
  node.stride = rest == 0 ? 0
                          : static_cast<int>(bits[first_lane(rest)] - bits[first]) /
                                (first_lane(rest) - first);
  node.base = bits[first] - std::int64_t{node.stride} * first;
  std::uint64_t differences = 0;
  for_each_lane(node.lanes, [&](int lane) {
    differences |= bits[lane] ^ (node.base + std::int64_t{node.stride} * lane);
  });
  node.is_listed = low_bytes(differences, size) != 0;
  if (node.is_listed) {
    node.base = words_.size();
    words_.resize(words_.size() + (size == 8 ? 2 * warp_size : warp_size));
    for_lanes(node.lanes, [&](int lane) {
      words_[node.base + lane] = static_cast<std::uint32_t>(bits[lane]);
      if (size == 8) words_[node.base + warp_size + lane] = bits[lane] >> 32;
    });
  }
  nodes_.push_back(node);
  return this->size() - 1;
}

NodeRef ValueGraph::pack(const LaneNodes& nodes, Lanes lanes) {
  const NodeId first = nodes[first_lane(lanes)];
  NodeId differences = 0;
  for_each_lane(lanes, [&](int lane) { differences |= nodes[lane] ^ first; });
  if (differences == 0) return first;
  if (tables_.empty() || tables_.back() != nodes) tables_.push_back(nodes);
  return -static_cast<int>(tables_.size());
}

std::uint64_t ValueGraph::bits(NodeId node, int lane) const {
  const ValueNode& of = nodes_[node];
  const int size = bytes_of(of.type);
  if (!of.is_listed) return low_bytes(of.base + std::int64_t{of.stride} * lane, size);
  const std::uint64_t high = size == 8 ? words_[of.base + warp_size + lane] : 0;
  return low_bytes(high << 32 | words_[of.base + lane], size);
}

std::size_t ValueGraph::bytes() const {
  return nodes_.size() * sizeof(ValueNode) + inputs_.size() * sizeof(NodeRef) +
         tables_.size() * sizeof(LaneNodes) + words_.size() * sizeof(std::uint32_t);
}

void GraphTrimmer::keep(LaneNodes& nodes) {
  using Kind = ValueNode::Kind;
  for (NodeId& node : nodes) {
    if (node == 0) continue;
    if (copies_[node] == 0) {
      ValueNode copy = from_[node];
      copy.row = -1;
      if (copy.kind > Kind::special && copy.kind < Kind::assignment) copy.kind = Kind::opaque;
      LaneBits bits{};
      for_lanes(copy.lanes, [&](int lane) { bits[lane] = from_.bits(node, lane); });
      copies_[node] = to_.add(copy, bits);
    }
    node = copies_[node];
  }
}

}  // namespace warpwalk::ptx::walk
