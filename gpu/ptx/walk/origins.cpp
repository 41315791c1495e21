// Compilers copy a struct in wider or narrower pieces than its members, so origins go by bytes.
#include "gpu/ptx/walk/origins.hpp"

#include <set>
#include <tuple>

namespace warpwalk::ptx::walk {
namespace {

bool is_shuffle(const WalkRecord& record, NodeId node) {
  return record.graph[node].kind == ValueNode::Kind::exchange &&
         record.code[record.graph[node].site].instruction.op == Op::shuffle;
}

/// The bytes by which an operation shifts to the left, or the negative for one to the right.
std::optional<int> shifted_bytes(const WalkRecord& record, NodeId node, int lane) {
  const Instruction* instruction = operation_of(record, node);
  if (instruction == nullptr ||
      (instruction->op != Op::shift_left && instruction->op != Op::shift_right))
    return std::nullopt;
  const NodeId amount = record.graph.input(node, 1, lane);
  const std::uint64_t bits = record.graph.bits(amount, lane);
  if (record.graph[amount].kind != ValueNode::Kind::constant || bits % 8 != 0 || bits >= 64)
    return std::nullopt;
  return static_cast<int>(bits / 8) * (instruction->op == Op::shift_left ? 1 : -1);
}

/// The input that has the same bytes, and their offset there. It may be out of range.
std::pair<NodeId, int> moved_from(const WalkRecord& record, const ValueBytes& bytes) {
  const ValueGraph& graph = record.graph;
  const ValueNode& node = graph[bytes.node];
  const auto input = [&](int index) { return graph.input(bytes.node, index, bytes.lane); };
  const Instruction* instruction = operation_of(record, bytes.node);
  const Op op = instruction == nullptr ? Op::unsupported : instruction->op;
  const int size = bytes_of(node.type);
  if (node.kind == ValueNode::Kind::piece) return {input(0), bytes.offset + node.extra};
  if (node.kind == ValueNode::Kind::joined || op == Op::pack) {
    const int each = size / node.input_count;
    if (bytes.offset % each + bytes.size > each) return {};
    return {input(bytes.offset / each), bytes.offset % each};
  }
  if (op == Op::unpack) return {input(0), bytes.offset + node.extra * size};
  if (op == Op::resize && bytes.offset + bytes.size <= size_of(instruction->inputs[0].type))
    return {input(0), bytes.offset};
  if (bytes.size == size) return {};
  if (const std::optional<int> shift = shifted_bytes(record, bytes.node, bytes.lane))
    return {input(0), bytes.offset - *shift};
  for (int side = 0; op == Op::bit_or && size == 8 && side < 2; ++side) {
    if (shifted_bytes(record, input(side), bytes.lane) == 4 &&
        graph.bits(input(1 - side), bytes.lane) >> 32 == 0 && bytes.size <= 4)
      return {input(bytes.offset >= 4 ? side : 1 - side), bytes.offset};
  }
  return {};
}

}  // namespace

const Instruction* operation_of(const WalkRecord& record, NodeId node) {
  const ValueNode& of = record.graph[node];
  return of.kind == ValueNode::Kind::operation ? &record.code[of.site].instruction : nullptr;
}

ValueBytes without_moves(const WalkRecord& record, ValueBytes bytes) {
  const ValueGraph& graph = record.graph;
  for (ValueBytes next = bytes;;) {
    const auto [node, offset] = moved_from(record, next);
    if (node == 0 || offset < 0 || offset + next.size > bytes_of(graph[node].type)) return bytes;
    next = {node, next.lane, offset, next.size};
    // A part of a result has no arithmetic of its own.
    if (next.size == bytes_of(graph[node].type) || graph[node].kind == ValueNode::Kind::read)
      bytes = next;
  }
}

NodeId unpacked_from(const WalkRecord& record, NodeId shuffle, int lane) {
  const NodeId half = record.graph.input(shuffle, 0, lane);
  const Instruction* instruction = operation_of(record, half);
  return instruction != nullptr && instruction->op == Op::unpack && instruction->inputs[0].is_wide()
             ? record.graph.input(half, 0, lane)
             : 0;
}

std::optional<ValueBytes> shuffled_value(const WalkRecord& record, NodeId node, int lane) {
  const ValueGraph& graph = record.graph;
  const auto source_of = [&](NodeId shuffle) -> int {
    return is_shuffle(record, shuffle) ? record.sources[graph[shuffle].extra][lane] : -1;
  };
  if (const int source = source_of(node); source >= 0)
    return all_of(record, graph.input(node, 0, source), source);
  const Instruction* instruction = operation_of(record, node);
  if (instruction == nullptr || instruction->op != Op::pack) return std::nullopt;
  NodeId low = graph.input(node, 0, lane);
  while (graph[low].kind == ValueNode::Kind::call) low = graph.input(low, 0, lane);
  const int source = source_of(low);
  const NodeId whole = source < 0 ? 0 : unpacked_from(record, low, source);
  if (whole == 0 || graph.bits(whole, source) != graph.bits(node, lane)) return std::nullopt;
  return all_of(record, whole, source);
}

std::vector<ValueBytes> inputs_of(const WalkRecord& record, NodeId start, int start_lane) {
  using Kind = ValueNode::Kind;
  const ValueGraph& graph = record.graph;
  std::vector<ValueBytes> found;
  std::set<std::tuple<NodeId, int, int>> reads;
  std::vector<Lanes> seen(graph.size());
  std::vector<ValueBytes> stack = {all_of(record, start, start_lane)};
  while (!stack.empty()) {
    const ValueBytes bytes = without_moves(record, stack.back());
    stack.pop_back();
    const ValueNode& node = graph[bytes.node];
    const int lane = bytes.lane;
    const auto follow = [&](int index, int in_lane) {
      stack.push_back(all_of(record, graph.input(bytes.node, index, in_lane), in_lane));
    };
    if (node.kind == Kind::read || (node.kind == Kind::assignment && node.input_count == 0)) {
      if (reads.emplace(bytes.node, lane, bytes.offset).second) found.push_back(bytes);
      continue;
    }
    if (bytes.node == 0 || has_lane(seen[bytes.node], lane)) continue;
    seen[bytes.node] |= lane_bit(lane);
    const Instruction* instruction = operation_of(record, bytes.node);
    if (node.kind == Kind::assignment || node.kind == Kind::call) {
      follow(0, lane);
    } else if (is_shuffle(record, bytes.node)) {
      if (const int source = record.sources[node.extra][lane]; source >= 0) follow(0, source);
    } else if (node.kind == Kind::exchange) {
      for_lanes(node.lanes, [&](int each) { follow(0, each); });
    } else if (instruction != nullptr && instruction->op == Op::select) {
      follow(graph.bits(graph.input(bytes.node, 2, lane), lane) != 0 ? 0 : 1, lane);
    } else {
      for (int index = node.input_count - 1; index >= 0; --index) follow(index, lane);
    }
  }
  return found;
}

}  // namespace warpwalk::ptx::walk
