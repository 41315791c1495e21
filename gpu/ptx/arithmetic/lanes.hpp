// Two ways to make a `Compute` from a function of one lane: a fast one, and a small one.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "gpu/ptx/arithmetic/opcode.hpp"

/// Put before a loop over lanes whose output shares no row with an input.
#ifdef __clang__
#define WARPWALK_INDEPENDENT_LANES _Pragma("unroll 8")
#else
#define WARPWALK_INDEPENDENT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 8")
#endif

namespace warpwalk::ptx::arithmetic {

inline Mode mode_of(const Instruction& instruction) {
  return std::bit_cast<Mode>(instruction.mode);
}

/// What a row holds for a value of type `T`. A `bool` is a predicate.
template <class T>
using Stored = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

/// A loop that reads this table vectorizes without AVX2, unlike one that shifts.
constexpr auto lane_bits = [] {
  std::array<Lanes, warp_size> bits{};
  for (int lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

template <class T>
T read_lane(const Stored<T>* row, int lane) {
  if constexpr (std::is_same_v<T, bool>) {
    return (*row & lane_bits[lane]) != 0;
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(row[lane]);
  } else {
    return static_cast<T>(row[lane]);
  }
}

template <class T>
Stored<T> to_stored(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<Stored<T>>(value);
  } else {
    return static_cast<Stored<T>>(value);
  }
}

inline void set_lanes(Lanes& predicate, Lanes lanes, Lanes values) {
  predicate = (predicate & ~lanes) | (values & lanes);
}

template <auto Function, class Out, class... In>
void map_rows(Lanes lanes, Stored<Out>* output, const Stored<In>*... inputs) {
  if (lanes == all_lanes) {
    WARPWALK_INDEPENDENT_LANES
    for (int lane = 0; lane < warp_size; ++lane) {
      output[lane] = to_stored(Function(read_lane<In>(inputs, lane)...));
    }
  } else {
    for_lanes(lanes, [&](int lane) {
      output[lane] = to_stored(Function(read_lane<In>(inputs, lane)...));
    });
  }
}

template <auto Function, class Out, class... In>
void map_operands(Out (* /*signature*/)(In...), const Instruction& instruction,
                  const Registers& registers, Lanes lanes) {
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    map_rows<Function, Out, In...>(lanes, registers.row<Stored<Out>>(instruction.outputs[0]),
                                   registers.row<Stored<In>>(instruction.inputs[Index])...);
  }
  (std::index_sequence_for<In...>{});
}

/// For common instructions: a loop of its own around `Function`, whose parameters and result must
/// be as wide as the operands' rows.
template <auto Function>
WARPWALK_VECTORIZED [[gnu::flatten]] void vectorized(const Instruction& instruction,
                                                     const Registers& registers, Lanes lanes) {
  map_operands<Function>(Function, instruction, registers, lanes);
}

inline Compute by_width(Type type, Compute narrow, Compute wide) {
  return size_of(type) == 8 ? wide : narrow;
}

inline Compute by_sign(Type type, Compute with_sign, Compute without) {
  return is_signed(type) ? with_sign : without;
}

/// The low `width` bits, for any width from 0 to 64.
constexpr std::uint64_t low_bits(std::uint64_t value, int width) {
  return width >= 64 ? value : value & ((1ULL << width) - 1);
}

/// Extends the low `width` bits, at least one, to 64.
constexpr std::uint64_t extended(std::uint64_t value, int width, bool with_sign) {
  const std::uint64_t top = value << (64 - width);
  return with_sign ? static_cast<std::int64_t>(top) >> (64 - width) : top >> (64 - width);
}

__extension__ using Int128 = __int128;

/// The nearest number that has `width` bits.
constexpr std::uint64_t saturated(Int128 value, int width, bool with_sign) {
  const Int128 most = low_bits(~0ULL, with_sign ? width - 1 : width);
  const Int128 least = with_sign ? -most - 1 : 0;
  return static_cast<std::uint64_t>(value < least ? least : value > most ? most : value);
}

/// One lane's inputs, each extended to 64 bits as its type says.
struct Lane {
  const Instruction* instruction;
  Mode mode;
  std::array<std::uint64_t, Instruction::most_inputs> in{};
  std::uint64_t second_output = 0;

  Type type(int input = 0) const { return instruction->inputs[input].type; }
  Type output_type() const { return instruction->outputs[0].type; }
  int width() const { return bits_of(type()); }
  Int128 integer(int input) const {
    return is_signed(type(input)) ? Int128{static_cast<std::int64_t>(in[input])} : in[input];
  }
  /// A float input's bits after .ftz, which applies to no f64.
  std::uint64_t flushed(int input) const {
    const bool flush = mode.flush && type(input) != Type::f64;
    return flush ? format_of(type(input)).flushed(in[input]) : in[input];
  }
  double real(int input) const { return format_of(type(input)).value(flushed(input)); }
};

/// Gives the first output.
using LaneFunction = std::uint64_t (*)(Lane&);

void run_lanes(LaneFunction function, const Instruction& instruction, const Registers& registers,
               Lanes lanes);

/// For rare instructions: one `Function` serves all types and modifiers, and all share one loop.
template <LaneFunction Function>
void lane_by_lane(const Instruction& instruction, const Registers& registers, Lanes lanes) {
  run_lanes(Function, instruction, registers, lanes);
}

/// Rounds a result, and applies .ftz, .satfinite, .sat and .relu.
std::uint64_t float_result(double value, const FloatFormat& format, Mode mode);

}  // namespace warpwalk::ptx::arithmetic
