// Comparisons: setp, set and testp.
#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx::arithmetic {
namespace {

using outcome::equal, outcome::less, outcome::unordered;

/// `Mode::second_variant`: how the result is combined with a third, predicate input.
enum Combination : std::uint8_t { alone, with_and, with_or, with_xor };

Lanes combined(Lanes result, int combination, Lanes other) {
  return combination == with_and  ? result & other
         : combination == with_or ? result | other
                                  : result ^ other;
}

/// Compares all 32 lanes, which costs less than choosing among them. Swapping the inputs and
/// negating the result give the relations that have no instance of their own.
template <class T, unsigned Relation>
WARPWALK_VECTORIZED [[gnu::flatten]] void compare_rows(const Instruction& instruction,
                                                       const Registers& registers, Lanes lanes) {
  const Mode mode = mode_of(instruction);
  const auto* const left = registers.row<Stored<T>>(instruction.inputs[mode.swapped ? 1 : 0]);
  const auto* const right = registers.row<Stored<T>>(instruction.inputs[mode.swapped ? 0 : 1]);
  Lanes result = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < warp_size; ++lane) {
    const T a = read_lane<T>(left, lane);
    const T b = read_lane<T>(right, lane);
    const bool holds = Relation == less ? a < b : Relation == equal ? a == b : a <= b;
    result |= lane_bits[lane] & (holds ? all_lanes : 0);
  }
  if (mode.negated) result = ~result;
  Lanes opposite = ~result;
  if (mode.second_variant != alone) {
    const Lanes other = registers.predicate(instruction.inputs[2]);
    result = combined(result, mode.second_variant, other);
    opposite = combined(opposite, mode.second_variant, other);
  }
  set_lanes(registers.predicate(instruction.outputs[0]), lanes, result);
  if (instruction.output_count > 1) {
    set_lanes(registers.predicate(instruction.outputs[1]), lanes, opposite);
  }
}

template <class T>
unsigned outcome_of(T a, T b) {
  return a < b ? less : a == b ? equal : a > b ? outcome::greater : unordered;
}

std::uint64_t compare_lane(Lane& lane) {
  const unsigned found = is_float(lane.type()) ? outcome_of(lane.real(0), lane.real(1))
                                               : outcome_of(lane.integer(0), lane.integer(1));
  const Lanes holds = (found & lane.mode.variant) != 0 ? 1 : 0;
  const int combination = lane.mode.second_variant;
  const Lanes other = combination == alone ? 0 : lane.in[2];
  lane.second_output = combined(holds ^ 1, combination, other);
  if (combined(holds, combination, other) == 0) return 0;
  return is_float(lane.output_type()) ? format_of(lane.output_type()).one() : ~0ULL;
}

/// testp. `Mode::variant` counts from 1 in the order of the list in `decode_comparison`.
std::uint64_t is_in_class(Lane& lane) {
  const FloatFormat& format = format_of(lane.type());
  const std::uint64_t size = format.magnitude(lane.in[0]);
  const bool finite = size < format.infinity();
  const bool nan = format.is_nan(lane.in[0]);
  const bool subnormal = size != 0 && size < format.least_normal();
  // PTX counts zero as normal.
  const std::array classes = {finite, !finite && !nan, !nan, nan, finite && !subnormal, subnormal};
  return classes[lane.mode.variant - 1] ? 1 : 0;
}

template <class T>
Compute row_comparison_of(unsigned relation) {
  if (relation == less) return compare_rows<T, less>;
  if (relation == equal) return compare_rows<T, equal>;
  if constexpr (std::is_floating_point_v<T>) {
    if (relation == (less | equal)) return compare_rows<T, less | equal>;
  }
  return lane_by_lane<compare_lane>;
}

Compute predicate_comparison(Mode& mode, Type type) {
  if (mode.flush) return lane_by_lane<compare_lane>;
  unsigned relation = mode.variant;
  mode.negated = is_float(type) ? (relation & unordered) != 0 : std::popcount(relation) > 1;
  if (mode.negated) relation ^= less | equal | outcome::greater | (is_float(type) ? unordered : 0);
  mode.swapped = (relation & (less | outcome::greater)) == outcome::greater;
  if (mode.swapped) relation ^= less | outcome::greater;
  switch (type) {
    case Type::s16:
      return row_comparison_of<std::int16_t>(relation);
    case Type::b16:
    case Type::u16:
      return row_comparison_of<std::uint16_t>(relation);
    case Type::s32:
      return row_comparison_of<std::int32_t>(relation);
    case Type::b32:
    case Type::u32:
      return row_comparison_of<std::uint32_t>(relation);
    case Type::s64:
      return row_comparison_of<std::int64_t>(relation);
    case Type::b64:
    case Type::u64:
      return row_comparison_of<std::uint64_t>(relation);
    case Type::f32:
      return row_comparison_of<float>(relation);
    case Type::f64:
      return row_comparison_of<double>(relation);
    default:
      return lane_by_lane<compare_lane>;
  }
}

}  // namespace

unsigned take_relation(Opcode& opcode) {
  // A name's place in the list is its set of outcomes.
  const int relation = opcode.take_one_of(
      {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
  if (relation != 0) return relation;
  constexpr std::array<unsigned, 5> for_unsigned = {0, less, less | equal, outcome::greater,
                                                    outcome::greater | equal};
  return for_unsigned[opcode.take_one_of({"lo", "ls", "hi", "hs"})];
}

Decoded decode_comparison(Opcode& opcode) {
  Mode& mode = opcode.mode;
  if (opcode.name == "testp" && opcode.types.size() == 1 && is_float(opcode.types[0])) {
    mode.variant =
        opcode.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
    if (mode.variant == 0) return std::nullopt;
    return opcode.decoded(lane_by_lane<is_in_class>, Op::compare, {Type::pred}, opcode.types);
  }
  const bool to_predicate = opcode.name == "setp" && opcode.types.size() == 1;
  if (!to_predicate && (opcode.name != "set" || opcode.types.size() != 2)) return std::nullopt;
  const Type type = opcode.types.back();
  mode.variant = take_relation(opcode);
  if (mode.variant == 0 || (!is_float(type) && mode.variant >= unordered)) return std::nullopt;
  mode.second_variant = opcode.take_one_of({"and", "or", "xor"});
  mode.flush = opcode.take("ftz");
  mode.paired = is_pair(type);
  std::vector inputs = {type, type};
  if (mode.second_variant != alone) inputs.push_back(Type::pred);
  if (!to_predicate) {
    return opcode.decoded(lane_by_lane<compare_lane>, Op::compare, {opcode.types[0]}, inputs);
  }
  const Compute compute = predicate_comparison(mode, type);
  return opcode.decoded(compute, Op::compare, std::vector(opcode.outputs == 2 ? 2 : 1, Type::pred),
                        inputs);
}

}  // namespace warpwalk::ptx::arithmetic
