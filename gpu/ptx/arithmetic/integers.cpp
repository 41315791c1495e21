// Integer arithmetic: sums, products, quotients and extremes.
#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx::arithmetic {
namespace {

using std::int32_t, std::int64_t, std::uint32_t, std::uint64_t;

// clang-format off
template <class T> T wrapped_sum(T a, T b) { return a + b; }
template <class T> T wrapped_difference(T a, T b) { return a - b; }
template <class T> T wrapped_negative(T a) { return 0 - a; }
template <class T> T low_product(T a, T b) { return a * b; }
template <class T> T low_product_sum(T a, T b, T c) { return a * b + c; }
template <class T> uint64_t wide_product(T a, T b) { return uint64_t(a) * uint64_t(b); }
template <class T> uint64_t wide_product_sum(T a, T b, uint64_t c) { return wide_product(a, b) + c; }
template <class T> uint32_t high_product(T a, T b) { return wide_product(a, b) >> 32; }
template <class T> T lesser(T a, T b) { return a < b ? a : b; }
template <class T> T greater(T a, T b) { return a < b ? b : a; }
// clang-format on

/// PTX leaves division by zero open. A GPU sets every bit, of the remainder too.
template <class T>
T quotient(T a, T b) {
  if (b == 0) return ~T{0};
  if (std::is_signed_v<T> && b == ~T{0}) return 0 - static_cast<std::make_unsigned_t<T>>(a);
  return a / b;
}

template <class T>
T modulus(T a, T b) {
  if (b == 0) return ~T{0};
  return std::is_signed_v<T> && b == ~T{0} ? 0 : a % b;
}

uint64_t short_quotient(Lane& lane) { return quotient<int64_t>(lane.in[0], lane.in[1]); }
uint64_t short_modulus(Lane& lane) { return modulus<int64_t>(lane.in[0], lane.in[1]); }

/// Adds with the carry flag in and out, or with saturation.
uint64_t carried_sum(Lane& lane, uint64_t a, uint64_t b, bool default_carry) {
  if (lane.mode.saturate) {
    return saturated(Int128{static_cast<int64_t>(a)} + static_cast<int64_t>(b) + default_carry, 32,
                     true);
  }
  const int width = bits_of(lane.output_type());
  const uint64_t carry =
      lane.mode.reads_carry ? lane.in[lane.instruction->input_count - 1] : default_carry;
  const Int128 sum = Int128{low_bits(a, width)} + low_bits(b, width) + carry;
  lane.second_output = static_cast<uint64_t>(sum >> width);
  return static_cast<uint64_t>(sum);
}

uint64_t any_sum(Lane& lane) { return carried_sum(lane, lane.in[0], lane.in[1], false); }

/// As on a GPU, the flag is set if nothing was borrowed.
uint64_t any_difference(Lane& lane) { return carried_sum(lane, lane.in[0], ~lane.in[1], true); }

uint64_t any_product(Lane& lane) {
  __extension__ using Unsigned = unsigned __int128;
  const Unsigned product = static_cast<Unsigned>(lane.integer(0)) * lane.integer(1);
  return static_cast<uint64_t>(lane.mode.high ? product >> lane.width() : product);
}

uint64_t any_product_sum(Lane& lane) {
  return carried_sum(lane, any_product(lane), lane.in[2], false);
}

uint64_t product_24(Lane& lane) {
  const bool with_sign = is_signed(lane.type());
  const uint64_t product =
      extended(lane.in[0], 24, with_sign) * extended(lane.in[1], 24, with_sign);
  return extended(lane.mode.high ? product >> 16 : product, 32, with_sign);
}

uint64_t product_sum_24(Lane& lane) {
  return carried_sum(lane, product_24(lane), lane.in[2], false);
}

uint64_t distance_sum(Lane& lane) {
  const bool ascending = lane.integer(0) < lane.integer(1);
  return lane.in[2] + (ascending ? lane.in[1] - lane.in[0] : lane.in[0] - lane.in[1]);
}

uint64_t integer_magnitude(Lane& lane) { return lane.integer(0) < 0 ? 0 - lane.in[0] : lane.in[0]; }

template <bool Greatest>
uint64_t integer_extreme(Lane& lane) {
  const int chosen = (lane.integer(0) < lane.integer(1)) == Greatest ? 1 : 0;
  return lane.mode.relu && lane.integer(chosen) < 0 ? 0 : lane.in[chosen];
}

/// dp4a and dp2a: `Count` parts of the first input, times as many bytes of the second.
template <int Count>
uint64_t dot_product(Lane& lane) {
  constexpr int width = 32 / Count;
  const uint64_t bytes = lane.mode.high ? lane.in[1] >> 16 : lane.in[1];
  uint64_t sum = lane.in[2];
  for (int part = 0; part < Count; ++part) {
    sum += extended(lane.in[0] >> part * width, width, is_signed(lane.type(0))) *
           extended(bytes >> part * 8, 8, is_signed(lane.type(1)));
  }
  return sum;
}

Decoded decode_sum(Opcode& opcode, Type type, bool subtracts) {
  opcode.mode.saturate = type == Type::s32 && opcode.take("sat");
  opcode.mode.reads_carry = opcode.name.ends_with('c');
  const bool writes_carry = opcode.take("cc");
  const Mode mode = opcode.mode;
  Compute compute =
      by_width(type, vectorized<wrapped_sum<uint32_t>>, vectorized<wrapped_sum<uint64_t>>);
  if (subtracts) {
    compute = by_width(type, vectorized<wrapped_difference<uint32_t>>,
                       vectorized<wrapped_difference<uint64_t>>);
  }
  if (mode.saturate || mode.reads_carry || writes_carry || mode.paired) {
    compute = subtracts ? lane_by_lane<any_difference> : lane_by_lane<any_sum>;
  }
  Arithmetic result = opcode.uniform(compute, subtracts ? Op::subtract : Op::add, 2);
  result.reads_carry = mode.reads_carry;
  result.writes_carry = writes_carry;
  return result;
}

Decoded decode_wide_product(const Opcode& opcode, Type type, bool adds) {
  if (size_of(type) == 8) return std::nullopt;
  const bool is_short = size_of(type) < 4;
  const Type wide =
      is_signed(type) ? (is_short ? Type::s32 : Type::s64) : (is_short ? Type::u32 : Type::u64);
  if (adds) {
    const Compute compute = is_short ? lane_by_lane<any_product_sum>
                                     : by_sign(type, vectorized<wide_product_sum<int32_t>>,
                                               vectorized<wide_product_sum<uint32_t>>);
    return opcode.decoded(compute, Op::multiply_add, {wide}, {type, type, wide});
  }
  const Compute compute = is_short ? lane_by_lane<any_product>
                                   : by_sign(type, vectorized<wide_product<int32_t>>,
                                             vectorized<wide_product<uint32_t>>);
  return opcode.decoded(compute, Op::multiply, {wide}, {type, type});
}

Decoded decode_product(Opcode& opcode, Type type, bool adds) {
  if (opcode.take("wide")) return decode_wide_product(opcode, type, adds);
  Mode& mode = opcode.mode;
  mode.high = opcode.take_one_of({"lo", "hi"}) == 2;
  mode.saturate = adds && type == Type::s32 && opcode.take("sat");
  if (opcode.name.ends_with("24")) {
    return adds ? opcode.uniform(lane_by_lane<product_sum_24>, Op::multiply_add, 3)
                : opcode.uniform(lane_by_lane<product_24>, Op::multiply, 2);
  }
  if (!adds) {
    Compute compute =
        by_width(type, vectorized<low_product<uint32_t>>, vectorized<low_product<uint64_t>>);
    if (mode.high) {
      compute = size_of(type) != 4 ? lane_by_lane<any_product>
                                   : by_sign(type, vectorized<high_product<int32_t>>,
                                             vectorized<high_product<uint32_t>>);
    }
    return opcode.uniform(compute, Op::multiply, 2);
  }
  mode.reads_carry = opcode.name == "madc";
  const bool writes_carry = opcode.take("cc");
  Compute compute =
      by_width(type, vectorized<low_product_sum<uint32_t>>, vectorized<low_product_sum<uint64_t>>);
  if (mode.high || mode.saturate || mode.reads_carry || writes_carry) {
    compute = lane_by_lane<any_product_sum>;
  }
  Arithmetic result = opcode.uniform(compute, Op::multiply_add, 3);
  result.reads_carry = mode.reads_carry;
  result.writes_carry = writes_carry;
  return result;
}

template <class T>
Compute division_of(bool remainder) {
  if (remainder) return vectorized<modulus<T>>;
  return vectorized<quotient<T>>;
}

Decoded decode_division(const Opcode& opcode, Type type, bool remainder) {
  Compute compute = remainder ? lane_by_lane<short_modulus> : lane_by_lane<short_quotient>;
  if (size_of(type) == 4) {
    compute = by_sign(type, division_of<int32_t>(remainder), division_of<uint32_t>(remainder));
  } else if (size_of(type) == 8) {
    compute = by_sign(type, division_of<int64_t>(remainder), division_of<uint64_t>(remainder));
  }
  return opcode.uniform(compute, remainder ? Op::remainder : Op::divide, 2);
}

Decoded decode_integer_extreme(Opcode& opcode, Type type, bool greatest) {
  opcode.mode.relu = opcode.take("relu");
  Compute compute =
      greatest ? lane_by_lane<integer_extreme<true>> : lane_by_lane<integer_extreme<false>>;
  if (size_of(type) == 4 && !opcode.mode.relu && !opcode.mode.paired) {
    compute = greatest ? by_sign(type, vectorized<greater<int32_t>>, vectorized<greater<uint32_t>>)
                       : by_sign(type, vectorized<lesser<int32_t>>, vectorized<lesser<uint32_t>>);
  }
  return opcode.uniform(compute, greatest ? Op::maximum : Op::minimum, 2);
}

}  // namespace

Decoded decode_integer(Opcode& opcode) {
  const std::string_view name = opcode.name;
  if ((name == "dp4a" || name == "dp2a") && opcode.types.size() == 2) {
    opcode.mode.high = name == "dp2a" && opcode.take_one_of({"lo", "hi"}) == 2;
    const Type sum = std::ranges::any_of(opcode.types, is_signed) ? Type::s32 : Type::u32;
    return opcode.decoded(
        name == "dp4a" ? lane_by_lane<dot_product<4>> : lane_by_lane<dot_product<2>>, Op::calculate,
        {sum}, {opcode.types[0], opcode.types[1], sum});
  }
  if (opcode.types.empty() && (name == "add" || name == "min" || name == "max")) {
    const int pair = opcode.take_one_of({"u16x2", "s16x2"});
    if (pair != 0) opcode.types = {pair == 1 ? Type::u32 : Type::s32};
    opcode.mode.paired = pair != 0;
  }
  const auto type = opcode.only_type();
  if (!type || !is_integer(*type)) return std::nullopt;
  if (name == "add" || name == "addc") return decode_sum(opcode, *type, false);
  if (name == "sub" || name == "subc") return decode_sum(opcode, *type, true);
  if (name == "mul" || name == "mul24") return decode_product(opcode, *type, false);
  if (name == "mad" || name == "madc" || name == "mad24")
    return decode_product(opcode, *type, true);
  if (name == "div" || name == "rem") return decode_division(opcode, *type, name == "rem");
  if (name == "min" || name == "max") return decode_integer_extreme(opcode, *type, name == "max");
  if (name == "sad") return opcode.uniform(lane_by_lane<distance_sum>, Op::calculate, 3);
  if (name == "abs") return opcode.uniform(lane_by_lane<integer_magnitude>, Op::calculate, 1);
  if (name == "neg") {
    return opcode.uniform(by_width(*type, vectorized<wrapped_negative<uint32_t>>,
                                   vectorized<wrapped_negative<uint64_t>>),
                          Op::calculate, 1);
  }
  return std::nullopt;
}

}  // namespace warpwalk::ptx::arithmetic
