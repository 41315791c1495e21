// Bitwise logic, on registers and on predicates, and shifts.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx::arithmetic {
namespace {

using std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;

// clang-format off
template <class T> T and_of(T a, T b) { return a & b; }
template <class T> T or_of(T a, T b) { return a | b; }
template <class T> T xor_of(T a, T b) { return a ^ b; }
template <class T> T not_of(T a) { return ~a; }
// clang-format on

template <Lanes (*Function)(Lanes, Lanes)>
void combine_predicates(const Instruction& instruction, const Registers& registers, Lanes lanes) {
  set_lanes(registers.predicate(instruction.outputs[0]), lanes,
            Function(registers.predicate(instruction.inputs[0]),
                     registers.predicate(instruction.inputs[1])));
}

void negate_predicate(const Instruction& instruction, const Registers& registers, Lanes lanes) {
  set_lanes(registers.predicate(instruction.outputs[0]), lanes,
            ~registers.predicate(instruction.inputs[0]));
}

// A shift by the width or more moves every bit out. These mask rather than branch, to vectorize.
template <class T>
T shifted_left(T value, uint32_t count) {
  constexpr uint32_t width = 8 * sizeof(T);
  return value << count % width & (0 - static_cast<T>(count < width));
}

template <class T>
T shifted_right(T value, uint32_t count) {
  constexpr uint32_t width = 8 * sizeof(T);
  return value >> count % width & (0 - static_cast<T>(count < width));
}

template <class T>
T shifted_right_with_sign(T value, uint32_t count) {
  return value >> std::min<uint32_t>(count, 8 * sizeof(T) - 1);
}

/// Scaling an index shifts 64 bits by an immediate, which is much cheaper than by a row of counts.
WARPWALK_VECTORIZED void shift_wide_left(const Instruction& instruction, const Registers& registers,
                                         Lanes lanes) {
  const uint32_t count = *registers.row<uint32_t>(instruction.inputs[1]);
  if (instruction.inputs[1].bank != Bank::constant || lanes != all_lanes || count >= 64) {
    return vectorized<shifted_left<uint64_t>>(instruction, registers, lanes);
  }
  const auto* const input = registers.row<uint64_t>(instruction.inputs[0]);
  auto* const output = registers.row<uint64_t>(instruction.outputs[0]);
  WARPWALK_INDEPENDENT_LANES
  for (int lane = 0; lane < warp_size; ++lane) output[lane] = input[lane] << count;
}

uint64_t short_shifted_right(Lane& lane) {
  return shifted_right_with_sign<int64_t>(lane.in[0], lane.in[1]);
}

template <bool Left>
uint64_t funnel_shifted(Lane& lane) {
  const uint64_t count = lane.mode.clamp ? std::min<uint64_t>(lane.in[2], 32) : lane.in[2] % 32;
  const uint64_t both = lane.in[1] << 32 | lane.in[0];
  return Left ? both << count >> 32 : both >> count;
}

uint64_t is_zero(Lane& lane) { return lane.in[0] == 0 ? 1 : 0; }

/// lop3. The fourth input is a truth table for the other three.
uint64_t looked_up(Lane& lane) {
  uint64_t result = 0;
  for (int row = 0; row < 8; ++row) {
    const auto term = [&](int input) {
      return (row & 4 >> input) != 0 ? lane.in[input] : ~lane.in[input];
    };
    if ((lane.in[3] >> row & 1) != 0) result |= term(0) & term(1) & term(2);
  }
  const uint64_t any = low_bits(result, 32) != 0 ? 1 : 0;
  lane.second_output = lane.mode.variant == 1 ? any & lane.in[4] : any | lane.in[4];
  return result;
}

template <auto Narrow, auto Wide>
Arithmetic bitwise(const Opcode& opcode, Type type, Op op) {
  if (type == Type::pred) return opcode.uniform(combine_predicates<Narrow>, op, 2);
  return opcode.uniform(by_width(type, vectorized<Narrow>, vectorized<Wide>), op, 2);
}

Compute right_shift_of(Type type) {
  if (size_of(type) < 4) return lane_by_lane<short_shifted_right>;
  return by_sign(
      type,
      by_width(type, vectorized<shifted_right_with_sign<int32_t>>,
               vectorized<shifted_right_with_sign<int64_t>>),
      by_width(type, vectorized<shifted_right<uint32_t>>, vectorized<shifted_right<uint64_t>>));
}

}  // namespace

Decoded decode_logic(Opcode& opcode) {
  const std::string_view name = opcode.name;
  const auto only = opcode.only_type();
  if (!only || is_float(*only)) return std::nullopt;
  const Type type = *only;
  if (name == "and") return bitwise<and_of<uint32_t>, and_of<uint64_t>>(opcode, type, Op::bit_and);
  if (name == "or") return bitwise<or_of<uint32_t>, or_of<uint64_t>>(opcode, type, Op::bit_or);
  if (name == "xor") return bitwise<xor_of<uint32_t>, xor_of<uint64_t>>(opcode, type, Op::bit_xor);
  if (name == "not") {
    const Compute compute =
        by_width(type, vectorized<not_of<uint32_t>>, vectorized<not_of<uint64_t>>);
    return opcode.uniform(type == Type::pred ? negate_predicate : compute, Op::calculate, 1);
  }
  if (type == Type::pred) return std::nullopt;
  if (name == "cnot") return opcode.uniform(lane_by_lane<is_zero>, Op::calculate, 1);
  if (name == "shl") {
    const Compute compute = by_width(type, vectorized<shifted_left<uint32_t>>, shift_wide_left);
    return opcode.decoded(compute, Op::shift_left, {type}, {type, Type::u32});
  }
  if (name == "shr") {
    return opcode.decoded(right_shift_of(type), Op::shift_right, {type}, {type, Type::u32});
  }
  if (type != Type::b32) return std::nullopt;
  if (name == "shf") {
    opcode.mode.clamp = opcode.take_one_of({"wrap", "clamp"}) == 2;
    const bool left = opcode.take_one_of({"l", "r"}) == 1;
    return opcode.uniform(
        left ? lane_by_lane<funnel_shifted<true>> : lane_by_lane<funnel_shifted<false>>,
        Op::calculate, 3);
  }
  if (name == "lop3") {
    opcode.mode.variant = opcode.take_one_of({"and", "or"});
    Arithmetic result = opcode.uniform(lane_by_lane<looked_up>, Op::calculate, 4);
    if (opcode.mode.variant != 0) {
      result.outputs.push_back(Type::pred);
      result.inputs.push_back(Type::pred);
    }
    return result;
  }
  return std::nullopt;
}

}  // namespace warpwalk::ptx::arithmetic
