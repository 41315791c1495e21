// All that is kept of a warp's walk. Texts are made from it when they are asked for.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "gpu/ptx/buffer_map.hpp"
#include "gpu/ptx/walk/code.hpp"
#include "gpu/ptx/walk/values.hpp"

namespace warpwalk::ptx::walk {

/// A scope of the user's code, as one chain of calls reaches it.
struct CalledScope {
  int parent = -1;   ///< For a function, the scope of its call.
  int function = 0;  ///< The function's own scope.
  int depth = 0;
  int name = 0;  ///< In `WarpLines::functions`.
  Place call;
  std::vector<int> slots;
};

/// One part of a variable in a `CalledScope`.
struct Slot {
  /// What each lane holds from a row on. A node is an assignment, or none.
  struct State {
    int row;
    NodeRef nodes;
  };

  const RoutineCode::Variable* variable;
  const VariablePart* part;
  int scope;
  std::optional<std::uint64_t> address;  ///< Generic, if it is in local memory.
  std::vector<State> states;

  std::string name() const { return variable->name + part->suffix; }
  NodeRef nodes_at(int row) const;
};

struct RowDetail {
  int scope;
  int site;            ///< The instruction that opened it.
  int first_executed;  ///< In `WalkRecord::executed`.
};

/// The bytes of an access that lie in one field of one cell.
struct NamedBytes {
  CellId cell;
  std::string name;
  int offset;  ///< Within the access.
  Scalar scalar;
};

class WalkRecord final : public WarpLines {
 public:
  WalkRecord(const Kernel& kernel, const BufferMap& map);
  WalkRecord(const WalkRecord&) = delete;
  WalkRecord& operator=(const WalkRecord&) = delete;

  // record.cpp
  std::vector<LaneAccess> accesses(int row) const override;
  std::vector<LaneExchange> exchanges(int row) const override;
  std::vector<PtxLine> ptx(int row) const override;
  std::vector<PtxLine> instructions(int row) const override;

  std::span<const NodeId> events_of(int row) const;
  /// Keeps `events` sorted by row.
  void add_event(NodeId node);
  bool is_within(int scope, int outer) const;
  std::uint64_t address_of(NodeId access, int lane) const;
  /// `size` bytes of a read or a write, from `offset` on.
  std::vector<NamedBytes> name_bytes(NodeId access, int lane, int offset, int size) const;
  /// "&keys[3]". `scope` has the local variables that it may point to.
  std::string pointer_text(std::uint64_t address, int scope) const;
  /// Of `scope` and those around it, its callers' too. -1 if there is none.
  int slot_at(std::uint64_t address, int scope) const;
  std::string slot_text(const Slot& slot, std::uint64_t bits, int scope) const;

  // record_variables.cpp
  std::vector<LaneVariable> variables(int row) const override;
  std::vector<int> assigning_rows(int row, std::string_view name, int lane) const override;
  std::vector<Assignment> history(int row, std::string_view name, int lane,
                                  int most) const override;
  std::vector<Term> inputs(int row, std::string_view name, int lane) const override;

  // record_assignments.cpp
  std::vector<Decision> conditions(int row, int lane) const override;
  std::vector<Assignment> assignments(int row, int lane) const override;
  /// For an assignment or a write.
  Assignment describe(NodeId node, int lane) const;

  WalkCode code;
  ValueGraph graph;
  BufferMap buffers;
  std::vector<CalledScope> scopes;
  std::vector<Slot> slots;
  std::vector<RowDetail> details;  ///< For each row.
  std::vector<int> executed;       ///< Sites.
  /// Assignments, accesses, exchanges and conditions.
  std::vector<NodeId> events;
  /// For each shuffle, the lane that each lane read, or -1 minus that if it took no part.
  std::vector<std::array<std::int16_t, warp_size>> sources;

 private:
  std::deque<BufferInfo> infos_;
};

/// The scalar that an instruction takes a type for. Plain bits count as signed.
Scalar scalar_for(Type type);
std::string number_text(std::uint64_t bits, Scalar scalar);

}  // namespace warpwalk::ptx::walk
