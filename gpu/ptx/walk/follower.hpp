// The observer that fills a `WalkRecord`. Each group of its members is defined in the file named.
#pragma once

#include <map>
#include <vector>

#include "gpu/ptx/interpreter.hpp"
#include "gpu/ptx/observer.hpp"
#include "gpu/ptx/walk/local_memory.hpp"
#include "gpu/ptx/walk/rows.hpp"
#include "gpu/ptx/walk/variables.hpp"

namespace warpwalk::ptx::walk {

class WarpFollower final : public Observer {
 public:
  WarpFollower(const KernelLaunch& launch, const DebugInfo* debug, const WarpRequest& request,
               WalkRecord& record);

  // follower.cpp
  bool is_done() const { return is_done_; }
  /// `fault` is why the launch ended before the block did, if it did.
  void finish(const Fault* fault);

  void end_block(const BlockState& block) override;
  void fence(const Executed& done) override;
  void control(const Executed& done) override;
  void go_to(const Executed& done) override;
  void barrier(const BlockState& block, std::span<const Executed> arrivals) override;

  // follower_values.cpp
  void compute(const Executed& done) override;
  void access(const Executed& done, const MemoryAccess& access) override;
  void exchange(const Exchange& exchange) override;

  // follower_variables.cpp
  void enter(const WarpState& warp, Lanes lanes, const Frame& frame,
             const Routine& routine) override;

 private:
  /// An instruction of the followed warp.
  struct Now {
    const Executed& done;
    const Site& site;
    CallContext& context;
    RowBuilder::Where where;
    int row = -1;  ///< -1 until something needs it.
  };

  // follower.cpp
  /// It may drop what was recorded, so no node may be held across it.
  bool follows(const WarpState& warp);
  void keep_within_limits();
  void forget();
  Now begin(const Executed& done);
  /// -1 if the lanes are in none of the user's code.
  int row_of(Now& now);
  int open_row(const RowBuilder::Where& where);
  void note_condition(Now& now);
  /// Forgets the branches whose lanes meet at `pc`, or all of the context's if it is negative.
  void pop_branches(const CallContext& context, int pc, Lanes lanes);

  // follower_values.cpp
  LaneNodes& nodes_of(const Frame& frame, Operand operand);
  /// None in a lane whose register nothing has written.
  LaneNodes read(const Now& now, Operand operand);
  /// The same, with a node for each lane.
  NodeRef input(const Now& now, Operand operand);
  void write(const Now& now, int output, Lanes lanes, const LaneNodes& nodes);
  NodeId add_node(const Now& now, ValueNode node, Operand holder,
                  std::span<const NodeRef> inputs = {});
  void load_private(Now& now, const MemoryAccess& access, int element);
  void store_local(Now& now, const MemoryAccess& access, int element);
  void access_buffers(Now& now, const MemoryAccess& access);
  void log_writes(const Executed& done, const MemoryAccess& access, int row);

  // follower_variables.cpp
  void leave(Now& now);
  void bind(Now& now, std::span<const Binding> bindings, Lanes lanes);
  /// Returns the assignment. `now` is null for an argument. Lanes with no source lose their value.
  NodeId assign(Now* now, int slot, Lanes lanes, const LaneNodes& sources);
  void assign_from_memory(Now* now, int slot, Lanes lanes);
  void assign_bits(int slot, Lanes lanes, std::uint64_t bits);

  const KernelLaunch& launch_;
  const DebugInfo* debug_;
  const WarpRequest& request_;
  WalkRecord& record_;
  ValueGraph& graph_;
  RowBuilder rows_;
  VariableTracker variables_;
  LocalValues local_;

  std::vector<std::array<CallContext*, warp_size>> contexts_;  ///< By depth of call.
  std::array<std::vector<LaneNodes>, stacked_banks> registers_;
  std::map<std::tuple<Bank, std::uint32_t, Type>, NodeId> constants_;
  std::map<std::uint64_t, int> launch_slots_;  ///< By offset among the kernel's arguments.
  LaneNodes branches_{};                       ///< The innermost that each lane is within.
  LaneNodes return_branches_{};                ///< The one that led to its last `return`.

  int step_;
  std::size_t rows_before_step_ = 0;
  std::size_t bytes_kept_ = 0;  ///< After the last time that it forgot.
  bool has_forgotten_ = false;
  bool is_done_ = false;
  unsigned instructions_ = 0;
};

}  // namespace warpwalk::ptx::walk
