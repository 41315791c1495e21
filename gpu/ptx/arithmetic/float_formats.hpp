// Reads and rounds floats of every format that PTX has, from 8 to 64 bits.
#pragma once

#include <cstdint>

#include "gpu/ptx/types.hpp"

namespace warpwalk::ptx::arithmetic {

enum class Rounding : std::uint8_t { nearest_even, toward_zero, down, up, nearest_away };

struct FloatFormat {
  int exponent_bits;
  int fraction_bits;
  bool has_infinity = true;  ///< If not, only the greatest magnitude is NaN.

  constexpr int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  constexpr std::uint64_t sign() const { return 1ULL << (exponent_bits + fraction_bits); }
  constexpr std::uint64_t least_normal() const { return 1ULL << fraction_bits; }
  constexpr std::uint64_t one() const { return bias() * least_normal(); }
  /// The NaN that a GPU makes in all formats but f64.
  constexpr std::uint64_t nan() const { return sign() - 1; }
  constexpr std::uint64_t infinity() const {
    return has_infinity ? sign() - least_normal() : nan();
  }
  constexpr std::uint64_t magnitude(std::uint64_t bits) const { return bits & (sign() - 1); }
  constexpr bool is_nan(std::uint64_t bits) const {
    return magnitude(bits) > infinity() || magnitude(bits) == nan();
  }
  /// Turns a subnormal into a zero of the same sign.
  constexpr std::uint64_t flushed(std::uint64_t bits) const {
    return magnitude(bits) < least_normal() ? bits & sign() : bits;
  }

  /// Exact.
  double value(std::uint64_t bits) const;
  std::uint64_t round(double number, Rounding rounding) const;
  /// Of `significand` × 2^`exponent`.
  std::uint64_t round(bool negative, std::uint64_t significand, int exponent,
                      Rounding rounding) const;
};

constexpr FloatFormat e4m3_format{4, 3, false};
constexpr FloatFormat e5m2_format{5, 2};
constexpr FloatFormat f16_format{5, 10};
constexpr FloatFormat bf16_format{8, 7};
constexpr FloatFormat tf32_format{8, 10};
constexpr FloatFormat f32_format{8, 23};
constexpr FloatFormat f64_format{11, 52};

constexpr bool is_pair(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }

/// For a pair, the format of each half.
constexpr const FloatFormat& format_of(Type type) {
  return type == Type::f32                          ? f32_format
         : type == Type::f64                        ? f64_format
         : type == Type::f16 || type == Type::f16x2 ? f16_format
                                                    : bf16_format;
}

}  // namespace warpwalk::ptx::arithmetic
