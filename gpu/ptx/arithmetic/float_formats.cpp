// Converts between a double and the bits of any float format.
#include "gpu/ptx/arithmetic/float_formats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace warpwalk::ptx::arithmetic {
namespace {

/// `rest` is what was cut off the magnitude, as a fraction of 2^64.
bool rounds_away(Rounding rounding, bool negative, bool odd, std::uint64_t rest) {
  constexpr std::uint64_t half = 1ULL << 63;
  switch (rounding) {
    case Rounding::nearest_even:
      return rest > half || (rest == half && odd);
    case Rounding::nearest_away:
      return rest >= half;
    case Rounding::down:
      return negative && rest != 0;
    case Rounding::up:
      return !negative && rest != 0;
    default:
      return false;
  }
}

}  // namespace

double FloatFormat::value(std::uint64_t bits) const {
  if (fraction_bits == f64_format.fraction_bits) return std::bit_cast<double>(bits);
  if (fraction_bits == f32_format.fraction_bits) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }
  if (is_nan(bits)) return std::numeric_limits<double>::quiet_NaN();
  const std::uint64_t size = magnitude(bits);
  double result = std::numeric_limits<double>::infinity();
  if (size != infinity()) {
    const std::uint64_t exponent = std::max<std::uint64_t>(size >> fraction_bits, 1);
    const auto significand = static_cast<int>(size - ((exponent - 1) << fraction_bits));
    const std::uint64_t scale = exponent + f64_format.bias() - bias() - fraction_bits;
    result = significand * std::bit_cast<double>(scale << f64_format.fraction_bits);
  }
  return (bits & sign()) != 0 ? -result : result;
}

std::uint64_t FloatFormat::round(double number, Rounding rounding) const {
  const auto bits = std::bit_cast<std::uint64_t>(number);
  if (fraction_bits == f64_format.fraction_bits) return bits;
  if (std::isnan(number)) return nan();
  const bool negative = std::signbit(number);
  if (std::isinf(number)) return (negative ? sign() : 0) | infinity();
  const std::uint64_t size = f64_format.magnitude(bits);
  const int exponent = std::max(static_cast<int>(size >> f64_format.fraction_bits), 1);
  return round(negative, size - (exponent - 1) * f64_format.least_normal(),
               exponent - f64_format.bias() - f64_format.fraction_bits, rounding);
}

std::uint64_t FloatFormat::round(bool negative, std::uint64_t significand, int exponent,
                                 Rounding rounding) const {
  const std::uint64_t sign_bit = negative ? sign() : 0;
  if (significand == 0) return sign_bit;
  const int leading = exponent + 63 - std::countl_zero(significand);
  const int biased = std::max(leading + bias(), 1);
  const int cut = biased - bias() - fraction_bits - exponent;
  const std::uint64_t kept = cut <= 0 ? significand << -cut : cut < 64 ? significand >> cut : 0;
  const std::uint64_t rest = cut <= 0 ? 0 : cut <= 64 ? significand << (64 - cut) : 1;
  // The leading bit of `kept`, and a carry out of it, each add one to the exponent.
  std::uint64_t size = (biased - 1) * least_normal() + kept;
  if (rounds_away(rounding, negative, (kept & 1) != 0, rest)) ++size;
  if (size >= infinity()) {
    size = infinity() - (rounds_away(rounding, negative, true, ~0ULL) ? 0 : 1);
  }
  return sign_bit | size;
}

}  // namespace warpwalk::ptx::arithmetic
