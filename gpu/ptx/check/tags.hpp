// Carries a number with each value through local memory and shuffles.
#pragma once

#include <cstdint>

#include "gpu/ptx/check/access.hpp"
#include "gpu/ptx/check/shadow_rows.hpp"

namespace warpwalk::ptx::check {

using Tag = std::uint32_t;  ///< 0 for none.

/// A value's tag goes with its first word. What is loaded from another space has none.
inline void move_tags(WarpRows<Tag>& rows, const Access& access) {
  const Executed& done = access.done;
  const Instruction& instruction = *done.instruction;
  const int size = size_of(instruction.type);
  rows.clear_outputs(done);
  access.for_addresses(access.local, [&](Lanes lanes, std::uint64_t address) {
    if (instruction.op == Op::store) {
      for (int i = 1; i < instruction.input_count; ++i, address += size) {
        rows.word(address).copy(lanes, rows.row(done.frame, instruction.inputs[i]));
        if (size == 8) rows.word(address + 4).clear(lanes);
      }
    } else {
      for (int i = 0; i < instruction.output_count; ++i, address += size) {
        if (instruction.outputs[i].is_register())
          rows.row(done.frame, instruction.outputs[i]).copy(lanes, rows.word(address));
      }
    }
  });
}

inline void exchange_tags(WarpRows<Tag>& rows, const Exchange& exchange) {
  if (rows.begin_exchange(exchange) == 0 || exchange.parts[0].instruction->op != Op::shuffle)
    return;
  const std::array<Tag, warp_size> offered = rows.offered(exchange);
  for (const Executed& part : exchange.parts) {
    for_lanes(part.lanes & ~exchange.from_absent, [&](int lane) {
      rows.set(part.frame, part.instruction->outputs[0], lane_bit(lane),
               offered[exchange.sources[lane] & (warp_size - 1)]);
    });
  }
}

}  // namespace warpwalk::ptx::check
