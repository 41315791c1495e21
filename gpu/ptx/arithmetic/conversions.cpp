// Every form of cvt.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx::arithmetic {
namespace {

using std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;

template <class To, class From>
To cast_to(From value) {
  return static_cast<To>(value);
}

/// Only the low bits of a short output count, so all narrow outputs share one function.
template <class From>
Compute resize_from(Type to) {
  return by_width(to, vectorized<cast_to<uint32_t, From>>, vectorized<cast_to<uint64_t, From>>);
}

Compute resize_of(Type to, Type from) {
  switch (size_of(from)) {
    case 1:
      return by_sign(from, resize_from<std::int8_t>(to), resize_from<std::uint8_t>(to));
    case 2:
      return by_sign(from, resize_from<std::int16_t>(to), resize_from<std::uint16_t>(to));
    case 4:
      return by_sign(from, resize_from<int32_t>(to), resize_from<uint32_t>(to));
    default:
      return resize_from<uint64_t>(to);
  }
}

uint64_t saturated_integer(Lane& lane) {
  return saturated(lane.integer(0), bits_of(lane.output_type()), is_signed(lane.output_type()));
}

/// cvt.pack. `Mode::variant` is the width of each part, and `second_variant` says if it is signed.
uint64_t packed_integers(Lane& lane) {
  const int width = lane.mode.variant;
  const auto part = [&](int input) {
    return low_bits(saturated(lane.integer(input), width, lane.mode.second_variant != 0), width);
  };
  return (lane.in[2] << width | part(0)) << width | part(1);
}

uint64_t float_from_integer(Lane& lane) {
  const bool negative = lane.integer(0) < 0;
  const FloatFormat& format = format_of(lane.output_type());
  if (lane.mode.saturate) return lane.integer(0) > 0 ? format.one() : 0;
  return format.round(negative, negative ? 0 - lane.in[0] : lane.in[0], 0, lane.mode.rounding);
}

/// In a conversion, .ftz applies only to f32, and a GPU ignores it on the way to f16.
double converted_input(const Lane& lane) {
  const bool may_flush = lane.type() == Type::f32 && lane.output_type() != Type::f16;
  return may_flush ? lane.real(0) : format_of(lane.type()).value(lane.in[0]);
}

double whole_input(const Lane& lane) {
  const double value = converted_input(lane);
  switch (lane.mode.rounding) {
    case Rounding::toward_zero:
      return std::trunc(value);
    case Rounding::down:
      return std::floor(value);
    case Rounding::up:
      return std::ceil(value);
    default:
      return std::nearbyint(value);
  }
}

uint64_t integer_from_float(Lane& lane) {
  const double value = whole_input(lane);
  const int width = bits_of(lane.output_type());
  if (std::isnan(value)) return lane.type() == Type::f64 || width == 64 ? 1ULL << (width - 1) : 0;
  const Int128 whole = std::abs(value) < 0x1p63
                           ? static_cast<int64_t>(value)
                           : static_cast<Int128>(std::clamp(value, -0x1p64, 0x1p64));
  return saturated(whole, width, is_signed(lane.output_type()));
}

uint64_t narrowed(const Lane& lane, double value, const FloatFormat& format) {
  Mode mode = lane.mode;
  mode.flush = mode.flush && lane.output_type() == Type::f32;
  if (std::isnan(value) && lane.type() == Type::f64 && !mode.saturate) {
    // The sign and the top of the payload are kept.
    const uint64_t payload = lane.in[0] >> (f64_format.fraction_bits - format.fraction_bits);
    return (std::signbit(value) ? format.sign() : 0) | format.infinity() |
           format.least_normal() / 2 | low_bits(payload, format.fraction_bits);
  }
  return float_result(value, format, mode);
}

uint64_t whole_float(Lane& lane) {
  return narrowed(lane, whole_input(lane), format_of(lane.output_type()));
}

uint64_t float_from_float(Lane& lane) {
  return narrowed(lane, converted_input(lane), format_of(lane.output_type()));
}

/// The first input goes to the upper half.
uint64_t pair_from_floats(Lane& lane) {
  const FloatFormat& format = format_of(lane.output_type());
  return narrowed(lane, lane.real(0), format) << 16 | narrowed(lane, lane.real(1), format);
}

uint64_t tf32_from_float(Lane& lane) {
  constexpr int unused = f32_format.fraction_bits - tf32_format.fraction_bits;
  if (lane.mode.rounding == Rounding::nearest_away && f32_format.is_nan(lane.in[0])) {
    // A GPU does this form with integer instructions, which take a NaN for a large number.
    return ((lane.in[0] >> unused) - (lane.mode.finite ? 1 : 0)) << unused;
  }
  return narrowed(lane, lane.real(0), tf32_format) << unused;
}

uint32_t float_from_bf16(uint32_t bits) { return bits << 16; }

const FloatFormat& fp8_format(const Lane& lane) {
  return lane.mode.variant == 1 ? e4m3_format : e5m2_format;
}

uint64_t fp8_pair_from_floats(Lane& lane) {
  const bool halves = is_pair(lane.type());
  const double upper = halves ? format_of(lane.type()).value(lane.in[0] >> 16) : lane.real(0);
  const double lower = lane.real(halves ? 0 : 1);
  return narrowed(lane, upper, fp8_format(lane)) << 8 | narrowed(lane, lower, fp8_format(lane));
}

uint64_t pair_from_fp8_pair(Lane& lane) {
  const auto half = [&](int shift) {
    return narrowed(lane, fp8_format(lane).value(lane.in[0] >> shift), f16_format);
  };
  return half(8) << 16 | half(0);
}

Decoded decode_integer_packing(Opcode& opcode) {
  const int small = opcode.take_one_of({"u2", "s2", "u4", "s4"});
  if (!opcode.take("sat") || opcode.types.empty()) return std::nullopt;
  const Type part = opcode.types[0];
  const int width = small == 0 ? bits_of(part) : small <= 2 ? 2 : 4;
  if (width == 0 || width > 16) return std::nullopt;
  opcode.mode.variant = width;
  opcode.mode.second_variant = (small == 0 ? is_signed(part) : small % 2 == 0) ? 1 : 0;
  std::vector inputs = {Type::s32, Type::s32};
  if (width < 16) inputs.push_back(Type::b32);
  return opcode.decoded(lane_by_lane<packed_integers>, Op::convert, {Type::u32}, inputs);
}

/// To or from a format that no register has.
Decoded decode_unnamed_format(Opcode& opcode, Type named) {
  const auto with = [&](Compute compute, Type output, int count, Type input) {
    return opcode.decoded(compute, Op::convert, {output}, std::vector(count, input));
  };
  if (named == Type::f32 && opcode.take("tf32")) {
    if (opcode.take("rna")) opcode.mode.rounding = Rounding::nearest_away;
    return with(lane_by_lane<tf32_from_float>, Type::b32, 1, named);
  }
  opcode.mode.variant = opcode.take_one_of({"e4m3x2", "e5m2x2"});
  if (opcode.mode.variant == 0 || (named != Type::f32 && named != Type::f16x2)) return std::nullopt;
  // A conversion to fp8 must have .satfinite, and one from it cannot.
  if (!opcode.mode.finite) return with(lane_by_lane<pair_from_fp8_pair>, named, 1, Type::b16);
  return with(lane_by_lane<fp8_pair_from_floats>, Type::b16, named == Type::f32 ? 2 : 1, named);
}

Compute conversion_to_float(Mode mode, Type to, Type from) {
  if (std::bit_cast<uint32_t>(mode) == 0) {
    if (to == Type::f32 && from == Type::s32) return vectorized<cast_to<float, int32_t>>;
    if (to == Type::f32 && from == Type::u32) return vectorized<cast_to<float, uint32_t>>;
    if (to == Type::f32 && from == Type::f64) return vectorized<cast_to<float, double>>;
    if (to == Type::f32 && from == Type::f32) return resize_of(to, from);
    if (to == Type::f32 && from == Type::bf16) return vectorized<float_from_bf16>;
    if (to == Type::f64 && from == Type::s32) return vectorized<cast_to<double, int32_t>>;
    if (to == Type::f64 && from == Type::f32) return vectorized<cast_to<double, float>>;
  }
  return is_float(from) ? lane_by_lane<float_from_float> : lane_by_lane<float_from_integer>;
}

}  // namespace

Decoded decode_conversion(Opcode& opcode) {
  if (opcode.name != "cvt") return std::nullopt;
  if (opcode.take("pack")) return decode_integer_packing(opcode);
  Mode& mode = opcode.mode;
  const int to_whole = opcode.take_one_of({"rni", "rzi", "rmi", "rpi"});
  if (to_whole != 0) {
    mode.rounding = static_cast<Rounding>(to_whole - 1);
  } else {
    opcode.take_rounding();
  }
  mode.flush = opcode.take("ftz");
  mode.saturate = opcode.take("sat");
  mode.relu = opcode.take("relu");
  mode.finite = opcode.take("satfinite");
  if (const auto named = opcode.only_type()) return decode_unnamed_format(opcode, *named);
  if (opcode.types.size() != 2) return std::nullopt;
  const Type to = opcode.types[0];
  const Type from = opcode.types[1];
  if (to == Type::pred || from == Type::pred || is_pair(from)) return std::nullopt;
  if (is_pair(to)) {
    if (from != Type::f32) return std::nullopt;
    return opcode.decoded(lane_by_lane<pair_from_floats>, Op::convert, {to}, {from, from});
  }
  if (is_integer(to) && is_integer(from) && !mode.saturate) {
    const Op op = size_of(to) == size_of(from) ? Op::copy : Op::resize;
    return opcode.decoded(resize_of(to, from), op, {to}, {from});
  }
  Compute compute = conversion_to_float(mode, to, from);
  if (is_integer(to)) {
    compute = is_float(from) ? lane_by_lane<integer_from_float> : lane_by_lane<saturated_integer>;
  } else if (to_whole != 0 && is_float(from)) {
    compute = lane_by_lane<whole_float>;
  }
  return opcode.decoded(compute, Op::convert, {to}, {from});
}

}  // namespace warpwalk::ptx::arithmetic
