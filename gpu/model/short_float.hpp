// The two 16-bit floats, as bits that convert to and from wider floats on any device.
#pragma once

#include <cstdint>
#include <cstring>

#include "gpu/base/host_device.hpp"

namespace warpwalk {

/// A sign, `15 - fraction_bits` bits of exponent, and a fraction. Arithmetic is done as `float`.
template <int fraction_bits>
struct ShortFloat {
  static constexpr int bias = (1 << (14 - fraction_bits)) - 1;
  static constexpr unsigned infinity = 0x7FFFU >> fraction_bits << fraction_bits;

  std::uint16_t bits;

  ShortFloat() = default;

  /// Rounds once, to the nearest, and a tie to an even fraction.
  WARPWALK_BOTH explicit ShortFloat(double number) {
    std::uint64_t wide = 0;
    std::memcpy(&wide, &number, sizeof wide);
    const int exponent = static_cast<int>(wide >> 52 & 0x7FF) - 1023 + bias;
    const int dropped = 52 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    std::uint64_t size = 0;
    if (number != number) {
      size = 0x7FFF;
    } else if (exponent > 2 * bias) {
      size = infinity;
    } else if (dropped < 64) {
      const std::uint64_t digits = (wide & ((1ULL << 52) - 1)) | 1ULL << 52;
      const std::uint64_t half = (1ULL << (dropped - 1)) - 1 + (digits >> dropped & 1);
      // The leading digit, and a carry out of the fraction, are added to the exponent.
      size = (digits + half) >> dropped;
      if (exponent > 1) size += static_cast<std::uint64_t>(exponent - 1) << fraction_bits;
    }
    bits = static_cast<std::uint16_t>(wide >> 63 << 15 | size);
  }

  WARPWALK_BOTH operator float() const {
    const unsigned size = bits & 0x7FFFU;
    const std::uint32_t wide = size << (23 - fraction_bits) | (size >= infinity ? 0x7F800000U : 0) |
                               (bits & 0x8000U) << 16;
    float number = 0;
    std::memcpy(&number, &wide, sizeof number);
    // The product moves the exponent to a float's bias, and is right for subnormal numbers too.
    return bias == 15 ? number * 0x1p112F : number;
  }
};

using Half = ShortFloat<10>;
using BFloat16 = ShortFloat<7>;

}  // namespace warpwalk
