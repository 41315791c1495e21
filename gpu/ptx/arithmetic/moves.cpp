// Instructions that move bits without changing them: mov, selp and slct.
#include <cstdint>
#include <vector>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx::arithmetic {
namespace {

using std::uint32_t, std::uint64_t;

template <class T>
T same(T value) {
  return value;
}

template <class T>
T selected(T if_set, T if_clear, bool predicate) {
  return predicate ? if_set : if_clear;
}

void move_predicate(const Instruction& instruction, const Registers& registers, Lanes lanes) {
  set_lanes(registers.predicate(instruction.outputs[0]), lanes,
            registers.predicate(instruction.inputs[0]));
}

uint64_t join_words(uint32_t low, uint32_t high) { return low | uint64_t{high} << 32; }

uint64_t join_parts(Lane& lane) {
  uint64_t whole = 0;
  for (int part = 0; part < lane.instruction->input_count; ++part) {
    whole |= lane.in[part] << part * lane.width();
  }
  return whole;
}

void split_parts(const Instruction& instruction, const Registers& registers, Lanes lanes) {
  const int width = bits_of(instruction.outputs[0].type);
  for (int part = 0; part < instruction.output_count; ++part) {
    auto* const output = registers.row<uint32_t>(instruction.outputs[part]);
    for_lanes(lanes, [&](int lane) {
      output[lane] = registers.bits(instruction.inputs[0], lane) >> part * width;
    });
  }
}

uint64_t select_by_sign(Lane& lane) {
  const bool first = lane.type(2) == Type::f32 ? lane.real(2) >= 0 : lane.integer(2) >= 0;
  return lane.in[first ? 0 : 1];
}

Decoded decode_packing(const Opcode& opcode, Type whole) {
  const int count = opcode.outputs == 1 ? opcode.inputs : opcode.outputs;
  if ((count != 2 && count != 4) || size_of(whole) < count) return std::nullopt;
  const int size = size_of(whole) / count;
  const std::vector parts(count, size == 1 ? Type::b8 : size == 2 ? Type::b16 : Type::b32);
  if (opcode.outputs != 1) return opcode.decoded(split_parts, Op::unpack, parts, {whole});
  if (size == 4) return opcode.decoded(vectorized<join_words>, Op::pack, {whole}, parts);
  return opcode.decoded(lane_by_lane<join_parts>, Op::pack, {whole}, parts);
}

}  // namespace

Decoded decode_move(Opcode& opcode) {
  if (opcode.name == "slct" && opcode.types.size() == 2) {
    const Type type = opcode.types[0];
    opcode.mode.flush = opcode.take("ftz");
    return opcode.decoded(lane_by_lane<select_by_sign>, Op::calculate, {type},
                          {type, type, opcode.types[1]});
  }
  const auto type = opcode.only_type();
  if (!type) return std::nullopt;
  if (opcode.name == "mov") {
    if (opcode.outputs != 1 || opcode.inputs != 1) return decode_packing(opcode, *type);
    if (type == Type::pred) return opcode.uniform(move_predicate, Op::copy, 1);
    return opcode.uniform(by_width(*type, vectorized<same<uint32_t>>, vectorized<same<uint64_t>>),
                          Op::copy, 1);
  }
  if (opcode.name == "selp" && type != Type::pred) {
    const Compute compute =
        by_width(*type, vectorized<selected<uint32_t>>, vectorized<selected<uint64_t>>);
    return opcode.decoded(compute, Op::select, {*type}, {*type, *type, Type::pred});
  }
  return std::nullopt;
}

}  // namespace warpwalk::ptx::arithmetic
