// The value that each atomic operation leaves in memory.
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx {
namespace arithmetic {
namespace {

std::uint64_t float_atomic(AtomicOp op, const FloatFormat& format, bool flush, std::uint64_t old,
                           std::uint64_t operand) {
  const auto flushed = [&](std::uint64_t bits) { return flush ? format.flushed(bits) : bits; };
  const double a = format.value(flushed(old));
  const double b = format.value(flushed(operand));
  const double result = op == AtomicOp::add       ? a + b
                        : op == AtomicOp::minimum ? std::fmin(a, b)
                                                  : std::fmax(a, b);
  return flushed(format.round(result, Rounding::nearest_even));
}

std::uint64_t integer_atomic(AtomicOp op, Type type, std::uint64_t old, std::uint64_t operand,
                             std::uint64_t swapped) {
  // With their sign bits flipped, signed numbers are in the order of unsigned ones.
  const std::uint64_t flip = is_signed(type) ? 1ULL << (bits_of(type) - 1) : 0;
  switch (op) {
    case AtomicOp::add:
      return old + operand;
    case AtomicOp::minimum:
      return std::min(old ^ flip, operand ^ flip) ^ flip;
    case AtomicOp::maximum:
      return std::max(old ^ flip, operand ^ flip) ^ flip;
    case AtomicOp::increment:
      return old >= operand ? 0 : old + 1;
    case AtomicOp::decrement:
      return old == 0 || old > operand ? operand : old - 1;
    case AtomicOp::bit_and:
      return old & operand;
    case AtomicOp::bit_or:
      return old | operand;
    case AtomicOp::bit_xor:
      return old ^ operand;
    case AtomicOp::exchange:
      return operand;
    case AtomicOp::compare_swap:
      return old == operand ? swapped : old;
  }
  return old;
}

}  // namespace
}  // namespace arithmetic

std::uint64_t apply_atomic(AtomicOp op, Type type, Space space, std::uint64_t old,
                           std::uint64_t operand, std::uint64_t swapped) {
  using namespace arithmetic;
  const int width = bits_of(type);
  old = low_bits(old, width);
  operand = low_bits(operand, width);
  if (!is_float(type) || op > AtomicOp::maximum) {
    return low_bits(integer_atomic(op, type, old, operand, swapped), width);
  }
  const FloatFormat& format = format_of(type);
  // The unit that adds f32 in global memory flushes subnormals.
  const bool flush = type == Type::f32 && space != Space::shared;
  const std::uint64_t low = float_atomic(op, format, flush, old, operand);
  return is_pair(type) ? low | float_atomic(op, format, flush, old >> 16, operand >> 16) << 16
                       : low;
}

}  // namespace warpwalk::ptx
