// Which instructions have their results in a `RecordedExecution`.
#pragma once

#include "gpu/ptx/instruction.hpp"

namespace warpwalk::ptx {

/// It holds only for their accesses to global memory.
inline bool has_recorded_result(const Instruction& instruction) {
  if (instruction.op == Op::load) return instruction.ordering != Ordering::weak;
  const auto change = static_cast<AtomicOp>(instruction.mode);
  return instruction.op == Op::atomic && (change == AtomicOp::add || change == AtomicOp::exchange);
}

}  // namespace warpwalk::ptx
