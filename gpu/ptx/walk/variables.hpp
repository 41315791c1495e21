// Follows a warp through calls and scopes, and notes what each of its variables holds.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "gpu/ptx/walk/record.hpp"

namespace warpwalk::ptx::walk {

/// A routine, as one chain of calls reaches it. Its frame is the same each time.
struct CallContext {
  struct NamedRegister {
    LaneNodes nodes{};
    Operand operand;
  };

  int index;
  const CallContext* caller;
  const RoutineCode* code;
  std::uint32_t frame;           ///< Its first byte of local memory.
  Place call;                    ///< The innermost line of the user's code among its callers,
  int caller_scope;              ///< and the scope there.
  std::vector<int> scopes;       ///< For each of the routine's.
  std::vector<int> first_slots;  ///< For each of its variables.
  std::vector<int> frame_slots;  ///< Sorted by address.

  // Of the present call.
  std::vector<NamedRegister> registers;
  std::vector<LaneNodes> arguments;
  NodeId first_node = 0;

  int scope_of(const Site& site) const {
    return site.scope < 0 ? caller_scope : scopes[site.scope];
  }
  Place place_of(const Site& site) const { return site.place.line > 0 ? site.place : call; }
};

class VariableTracker {
 public:
  explicit VariableTracker(WalkRecord& record) : record_(record) {}

  /// `caller` is null for the kernel.
  CallContext& context_for(const CallContext* caller, int call_site, const RoutineCode& code,
                           std::uint32_t frame);
  /// The slots that have some of these bytes of local memory, in any frame up to `context`.
  std::vector<int> slots_in(const CallContext& context, std::uint64_t offset, int size) const;

  const LaneNodes& held(int slot) const { return held_[slot]; }
  /// From `row` on, the lanes hold the assignment `node`, or nothing.
  void set(int slot, Lanes lanes, NodeId node, int row);
  /// The lanes run a row in `scope`. The variables of the scopes that they have left end.
  void move_to(int scope, Lanes lanes, int row);
  /// Whether a lane's last row was in `scope`, or in one within it.
  bool has_entered(int scope, int lane) const {
    return record_.is_within(lane_scopes_[lane] - 1, scope);
  }

  /// Call `restart` once the record has the trimmed graph.
  void trim(GraphTrimmer& trimmer);
  void restart();
  std::size_t bytes() const { return bytes_; }

 private:
  void add_scopes(CallContext& context);
  void add_slots(CallContext& context);

  WalkRecord& record_;
  std::deque<CallContext> contexts_;
  std::map<std::tuple<int, int, const RoutineCode*>, CallContext*> called_;
  std::map<std::string, int> function_names_;
  std::vector<LaneNodes> held_;                  ///< By slot.
  std::array<int, warp_size> lane_scopes_ = {};  ///< Plus 1.
  std::size_t bytes_ = 0;
};

}  // namespace warpwalk::ptx::walk
