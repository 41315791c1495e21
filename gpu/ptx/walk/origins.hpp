// Looks through the instructions that only move a value's bytes about.
#pragma once

#include <vector>

#include "gpu/ptx/walk/record.hpp"

namespace warpwalk::ptx::walk {

/// Some bytes of a node's value in one lane.
struct ValueBytes {
  NodeId node;
  int lane;
  int offset;
  int size;
};

inline ValueBytes all_of(const WalkRecord& record, NodeId node, int lane) {
  return {node, lane, 0, bytes_of(record.graph[node].type)};
}

/// The instruction of an operation, or null.
const Instruction* operation_of(const WalkRecord& record, NodeId node);
/// Where the same bytes were before they were packed, unpacked or cut out of a wider value.
ValueBytes without_moves(const WalkRecord& record, ValueBytes bytes);
/// The 64-bit value of which a lane gave a half to a shuffle, or none.
NodeId unpacked_from(const WalkRecord& record, NodeId shuffle, int lane);
/// What a lane got from a shuffle, or from two shuffles of halves, as its source had it.
std::optional<ValueBytes> shuffled_value(const WalkRecord& record, NodeId node, int lane);
/// The reads whose values flow into a node, and the assignments whose inputs were not kept.
std::vector<ValueBytes> inputs_of(const WalkRecord& record, NodeId node, int lane);

}  // namespace warpwalk::ptx::walk
