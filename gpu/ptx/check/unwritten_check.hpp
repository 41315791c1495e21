// Finds uses of values that nothing has written, or that were shuffled from an absent lane.
#pragma once

#include <cstdint>

#include "gpu/ptx/check/code_patterns.hpp"
#include "gpu/ptx/check/unwritten_memory.hpp"

namespace warpwalk::ptx::check {

class UnwrittenCheck {
 public:
  UnwrittenCheck(const KernelLaunch& launch, DeviceMemory& memory, CodePatterns& patterns,
                 Reporter& reporter)
      : launch_(launch),
        patterns_(patterns),
        reporter_(reporter),
        memory_(launch, memory, reporter) {}

  void begin_block(const BlockState& block) { memory_.begin_block(block); }
  void enter(const WarpState& warp, Lanes lanes, const Frame& frame, const Routine& routine);
  void compute(const Executed& done);
  void access(const Access& access);
  void control(const Executed& done);
  void exchange(const Exchange& exchange);
  void arrive(const Executed& arrival);
  void allocate(std::uint64_t address, std::uint64_t size) { memory_.allocate(address, size); }

  /// The lanes in which an operand has unwritten bits.
  Lanes lanes_of(const Executed& done, Operand operand) {
    return rows_[*done.warp].row(done.frame, operand).marked();
  }

 private:
  enum class Use : std::uint8_t { branch, address, atomic, store, print, size };

  /// Reports the lanes in which an operand has unwritten bits.
  void use(const Executed& done, Operand operand, Lanes lanes, Use how) {
    if (const Lanes marked = lanes & lanes_of(done, operand)) use_lanes(done, operand, marked, how);
  }
  void use_lanes(const Executed& done, Operand operand, Lanes lanes, Use how);
  /// Returns false if the use is one that a library makes on purpose.
  bool report(const Executed& done, int lane, const Unwritten& given, Use how);
  std::string describe(const Unwritten& value, const Actor& reader, const Actor& user,
                       Use how) const;
  /// Returns the lanes that it reports.
  Lanes check_global_store(const Access& access);
  void check_atomic(const Access& access);
  void check_print(const Executed& done);
  void shuffle(WarpRows<Unwritten>& rows, const Exchange& exchange);

  const KernelLaunch& launch_;
  CodePatterns& patterns_;
  Reporter& reporter_;
  ShadowRows<Unwritten> rows_;
  UnwrittenMemory memory_;
};

}  // namespace warpwalk::ptx::check
