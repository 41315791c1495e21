// What the interpreter tells an observer. Events come in the order in which they happen.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gpu/ptx/address.hpp"
#include "gpu/ptx/kernel.hpp"

namespace warpwalk::ptx {

struct BlockState {
  std::int64_t index = 0;  ///< In the grid, x first.
  /// Blocks that are running have different slots, which count from 0 and are used again.
  int slot = 0;
  int threads = 0;
  int barriers = 0;               ///< How many it has passed.
  std::vector<std::byte> shared;  ///< From `shared_base` on.
};

struct WarpState {
  const BlockState* block = nullptr;
  int index = 0;      ///< In its block.
  Lanes present = 0;  ///< The lanes that the block has.
  Lanes exited = 0;
  /// For each depth of call and each lane, the call instruction.
  std::vector<std::array<int, warp_size>> calls;
};

/// Where the frame of a call lies. The lanes of a warp can be in different frames at once, whose
/// rows overlap; each lane uses only its own column.
struct Frame {
  std::array<std::uint32_t, stacked_banks> rows{};  ///< Its first row in each bank.
  std::uint32_t local = 0;                          ///< Its first byte, from `local_base`.
  int depth = 0;

  /// The row of a register in its warp's bank, for an observer's own data about each register.
  std::uint32_t row_of(Operand operand) const {
    const int bank = static_cast<int>(operand.bank);
    constexpr std::array<int, stacked_banks> shifts = {7, 8, 2};
    return rows[bank] + (operand.offset >> shifts[bank]);
  }
};

/// An instruction that some lanes of a warp have just executed.
struct Executed {
  const Kernel* kernel;
  const WarpState* warp;
  const Instruction* instruction;
  Frame frame;
  Registers registers;
  Lanes reached;  ///< The lanes that came to it,
  Lanes lanes;    ///< and those of them that passed its guard.

  int pc() const { return static_cast<int>(instruction - kernel->code.data()); }
  /// The innermost line of the user's code, looking through that lane's callers if need be.
  Place place(int lane) const;
};

/// The addresses of a load, a store or an atomic. Each lane of `Executed::lanes` is in one of the
/// four spaces.
struct MemoryAccess {
  const std::uint64_t* addresses;  ///< Generic, for each lane.
  bool is_uniform = false;         ///< All lanes have the address `addresses[0]`, the only one.
  Lanes global = 0;
  Lanes shared = 0;
  Lanes local = 0;
  Lanes parameter = 0;
  Lanes outside = 0;  ///< They read zero, or their write was dropped.
  Lanes faulty = 0;   ///< If there are any, the outputs are not valid, and the launch now ends.
  const std::uint64_t* stored = nullptr;  ///< What each lane's atomic left, in the lanes' order.

  std::uint64_t address(int lane) const { return addresses[is_uniform ? 0 : lane]; }
};

/// A completed warp_sync, shuffle, vote, match or reduce.
struct Exchange {
  /// Usually one; more if lanes came to it at different places.
  std::span<const Executed> parts;
  Lanes lanes = 0;  ///< Of all parts.
  /// For a shuffle: the lane that each one read. That lane's value is its part's inputs[1].
  std::array<std::int8_t, warp_size> sources{};
  Lanes from_absent = 0;   ///< They read a lane that did not take part, and got zero.
  Lanes outside_mask = 0;  ///< They are not in their own mask.
  Lanes never_came = 0;    ///< In the mask and not exited, but waiting for something else.
};

class Observer {
 public:
  virtual ~Observer() = default;

  virtual void begin_block(const BlockState& /*block*/) {}
  virtual void end_block(const BlockState& /*block*/) {}
  /// Lanes have entered a function, or the kernel. Nothing in the frame's registers is written yet,
  /// and in its local memory only the parameters are.
  virtual void enter(const WarpState& /*warp*/, Lanes /*lanes*/, const Frame& /*frame*/,
                     const Routine& /*routine*/) {}
  /// Arithmetic, and a query, print, allocate or release.
  virtual void compute(const Executed& /*done*/) {}
  virtual void access(const Executed& /*done*/, const MemoryAccess& /*access*/) {}
  virtual void fence(const Executed& /*done*/) {}
  /// A branch with a guard or a table, a call, a leave or an exit. For a branch, `done.lanes` took
  /// it. Also any instruction but arithmetic that its guard keeps all lanes from, or parts them at.
  virtual void control(const Executed& /*done*/) {}
  /// A branch with no guard.
  virtual void go_to(const Executed& /*done*/) {}
  virtual void exchange(const Exchange& /*exchange*/) {}
  /// A barrier has completed, and its outputs are written. Threads that have exited are not among
  /// the arrivals. `BlockState::barriers` does not count it yet. An arrival whose mode is `arrive`
  /// has gone on since, so its registers are not valid.
  virtual void barrier(const BlockState& /*block*/, std::span<const Executed> /*arrivals*/) {}
};

}  // namespace warpwalk::ptx
