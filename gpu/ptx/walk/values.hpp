// The values that a warp computed, each with the values that it was computed from.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/ptx/types.hpp"

namespace warpwalk::ptx::walk {

/// An index in a `ValueGraph`. 0 is none.
using NodeId = int;
using LaneNodes = std::array<NodeId, warp_size>;
using LaneBits = std::array<std::uint64_t, warp_size>;
/// A node for each lane: a `NodeId` if all have the same, and else a negative number.
using NodeRef = int;

/// A value in some lanes. A copy from one register or local address to another makes no node.
struct ValueNode {
  /// The comments list the inputs.
  enum class Kind : std::uint8_t {
    constant,
    special,    ///< `extra` is the `Special`.
    opaque,     ///< Whatever flows into it in a way that is not shown.
    operation,  ///< Those of the site's instruction. `extra` is the number of the output.
    piece,      ///< A value, of which it has the bytes from `extra` on.
    joined,     ///< Its low and its high half.
    address,    ///< The register of an access. `extra` has a bit for each lane that faulted.
    read,       ///< Its address node. It is `extra` bytes past that.
    write,      ///< The same; the value; the branch that led to it; for an atomic, its read.
    exchange,   ///< What each lane gave. `extra` is an index in `WalkRecord::sources`.
    /// What a function returned; the branch that led to that; its arguments. `extra` is its
    /// routine.
    call,
    assignment,  ///< The value; the branch that led to it. `extra` is the slot.
    branch,      ///< The predicate; the branch that led to it.
  };

  Kind kind = Kind::opaque;
  Type type = Type::b32;
  Lanes lanes = 0;
  int site = -1;
  int row = -1;
  int extra = 0;

  // The rest belongs to the graph.
  std::uint8_t input_count = 0;
  bool is_listed = false;  ///< If not, a lane's bits are `base` + lane × `stride`.
  int first_input = 0;
  int stride = 0;
  std::uint64_t base = 0;  ///< For listed bits, their index.
};

constexpr std::uint64_t low_bytes(std::uint64_t bits, int size) {
  return size >= 8 ? bits : bits & ((std::uint64_t{1} << 8 * size) - 1);
}

/// A predicate counts as a byte.
constexpr int bytes_of(Type type) { return type == Type::pred ? 1 : size_of(type); }

constexpr Type bits_type(int size) {
  return size == 1 ? Type::b8 : size == 2 ? Type::b16 : size == 4 ? Type::b32 : Type::b64;
}

class ValueGraph {
 public:
  NodeId add(ValueNode node, const LaneBits& bits, std::span<const NodeRef> inputs = {});
  NodeRef pack(const LaneNodes& nodes, Lanes lanes);

  const ValueNode& operator[](NodeId node) const { return nodes_[node]; }
  void set_row(NodeId node, int row) { nodes_[node].row = row; }
  NodeId at(NodeRef ref, int lane) const { return ref >= 0 ? ref : tables_[-1 - ref][lane]; }
  /// 0 if it has no such input.
  NodeId input(NodeId node, int index, int lane) const {
    const ValueNode& of = nodes_[node];
    return index < of.input_count ? at(inputs_[of.first_input + index], lane) : 0;
  }
  /// Zero-extended from the node's type.
  std::uint64_t bits(NodeId node, int lane) const;

  int size() const { return static_cast<int>(nodes_.size()); }
  std::size_t bytes() const;

 private:
  std::vector<ValueNode> nodes_ = {{}};
  std::vector<NodeRef> inputs_;
  std::vector<LaneNodes> tables_;
  std::vector<std::uint32_t> words_;
};

/// Copies values to a new graph without their inputs, so that the old one can be dropped.
class GraphTrimmer {
 public:
  explicit GraphTrimmer(const ValueGraph& from) : from_(from), copies_(from.size()) {}

  void keep(LaneNodes& nodes);
  ValueGraph finish() { return std::move(to_); }

 private:
  const ValueGraph& from_;
  ValueGraph to_;
  std::vector<NodeId> copies_;
};

}  // namespace warpwalk::ptx::walk
