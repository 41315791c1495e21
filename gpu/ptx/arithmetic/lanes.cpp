// The loop over lanes that rare instructions share.
#include "gpu/ptx/arithmetic/lanes.hpp"

#include <algorithm>
#include <cmath>

namespace warpwalk::ptx::arithmetic {
namespace {

/// The lower half's result is also its first output, and the upper half's is its second.
std::uint64_t run_halves(LaneFunction function, Lane& lane) {
  Lane upper = lane;
  for (int input = 0; input < lane.instruction->input_count; ++input) {
    if (lane.type(input) == Type::pred) continue;
    upper.in[input] = extended(lane.in[input] >> 16, 16, is_signed(lane.type(input)));
    lane.in[input] = extended(lane.in[input], 16, is_signed(lane.type(input)));
  }
  const std::uint64_t low = low_bits(function(lane), 16);
  lane.second_output = function(upper);
  return low | lane.second_output << 16;
}

}  // namespace

void run_lanes(LaneFunction function, const Instruction& instruction, const Registers& registers,
               Lanes lanes) {
  Lane lane{&instruction, mode_of(instruction)};
  for_lanes(lanes, [&](int index) {
    for (int input = 0; input < instruction.input_count; ++input) {
      const Operand operand = instruction.inputs[input];
      lane.in[input] = extended(registers.bits(operand, index), std::max(bits_of(operand.type), 1),
                                is_signed(operand.type));
    }
    registers.set_bits(instruction.outputs[0], index,
                       lane.mode.paired ? run_halves(function, lane) : function(lane));
    if (instruction.output_count > 1) {
      registers.set_bits(instruction.outputs[1], index, lane.second_output);
    }
  });
}

std::uint64_t float_result(double value, const FloatFormat& format, Mode mode) {
  std::uint64_t bits = format.round(value, mode.rounding);
  if (std::isnan(value)) return mode.saturate ? 0 : bits;
  if ((mode.saturate || mode.relu) && std::signbit(value)) return 0;
  if (mode.saturate) bits = std::min(bits, format.one());
  if (mode.finite && format.magnitude(bits) == format.infinity()) --bits;
  if (mode.flush && format.magnitude(bits) <= format.least_normal()) {
    // A GPU decides as if the exponent had no lower limit, so it flushes some values that rounded
    // up to the least normal one.
    const std::uint64_t doubled = format.magnitude(format.round(2 * value, mode.rounding));
    if (doubled < 2 * format.least_normal()) bits &= format.sign();
  }
  return bits;
}

}  // namespace warpwalk::ptx::arithmetic
