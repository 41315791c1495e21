// Floating-point arithmetic in every format, with its rounding, flushing and saturation.
#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <string_view>
#include <type_traits>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx::arithmetic {
namespace {

using std::uint32_t, std::uint64_t;

/// A GPU gives one NaN for all f32 arithmetic. An f64 NaN keeps its payload, as on the host.
float canonical(float value) {
  return std::isnan(value) ? std::bit_cast<float>(uint32_t{f32_format.nan()}) : value;
}
double canonical(double value) { return value; }

// clang-format off
template <class T> T float_sum(T a, T b) { return canonical(a + b); }
template <class T> T float_difference(T a, T b) { return canonical(a - b); }
template <class T> T float_product(T a, T b) { return canonical(a * b); }
template <class T> T float_fused(T a, T b, T c) { return canonical(std::fma(a, b, c)); }
template <class T> T float_quotient(T a, T b) { return canonical(a / b); }
template <class T> T float_reciprocal(T a) { return canonical(1 / a); }
template <class T> T float_root(T a) { return canonical(std::sqrt(a)); }
template <class T> T float_negative(T a) { return -a; }
template <class T> T float_magnitude(T a) { return std::abs(a); }
// clang-format on

/// Ignores a NaN, and takes -0 for less than +0.
template <class T, bool Greatest>
T float_extreme(T a, T b) {
  // Comparing integers, unlike floats, can raise no exception, so the compiler vectorizes it.
  const auto order = [](T value) {
    const auto bits = std::bit_cast<std::make_signed_t<Stored<T>>>(value);
    return bits < 0 ? bits ^ std::numeric_limits<decltype(bits)>::max() : bits;
  };
  const T chosen = (order(a) > order(b)) == Greatest ? a : b;
  const T unless_first_is_nan = std::isnan(b) ? a : chosen;
  return canonical(std::isnan(a) ? b : unless_first_is_nan);
}

uint64_t rounded_result(const Lane& lane, double result) {
  const FloatFormat& format = format_of(lane.type());
  Mode mode = lane.mode;
  mode.flush = mode.flush && lane.type() != Type::f64;
  return float_result(result, format, mode);
}

/// Computes in double and rounds again. With more than twice the bits of the narrower formats,
/// that gives the same result as rounding once, for all but a fused multiply-add.
template <auto Function, int... Input>
uint64_t through_double(Lane& lane) {
  return rounded_result(lane, Function(lane.real(Input)...));
}

uint64_t any_fused(Lane& lane) {
  const double addend = lane.real(2);
  if (lane.type() == Type::f64)
    return rounded_result(lane, std::fma(lane.real(0), lane.real(1), addend));
  const double product = lane.real(0) * lane.real(1);  // Exact.
  double sum = product + addend;
  if (lane.mode.rounding == Rounding::nearest_even && std::isfinite(sum)) {
    // Make an inexact sum odd, so that the second rounding cannot take it for a tie.
    const double part = sum - product;
    const double error = (product - (sum - part)) + (addend - part);
    if (error != 0 && to_stored(sum) % 2 == 0) sum = std::nextafter(sum, error * HUGE_VAL);
  }
  return rounded_result(lane, sum);
}

template <bool Greatest>
uint64_t any_extreme(Lane& lane) {
  double a = lane.real(0);
  double b = lane.real(1);
  if (lane.mode.keeps_nan && std::isunordered(a, b)) return format_of(lane.type()).nan();
  if (!lane.mode.xor_sign) return rounded_result(lane, float_extreme<double, Greatest>(a, b));
  const bool negative = ((lane.in[0] ^ lane.in[1]) & format_of(lane.type()).sign()) != 0;
  const double size = float_extreme<double, Greatest>(std::abs(a), std::abs(b));
  return rounded_result(lane, negative ? -size : size);
}

uint64_t with_sign_of_first(Lane& lane) {
  const FloatFormat& format = format_of(lane.type());
  return (lane.in[0] & format.sign()) | format.magnitude(lane.in[1]);
}

// A GPU's approximations come from tables that are not public. These stay within their errors.
double reciprocal_root(double a) { return 1 / std::sqrt(a); }

double logarithm_2(double a) { return std::log2(a); }
double power_of_2(double a) { return std::exp2(a); }
double hyperbolic_tangent(double a) { return std::tanh(a); }

/// A GPU first cuts the angle to an f32 count of turns, which is why large angles lose accuracy.
double reduced_angle(double a) {
  constexpr double turn = 2 * std::numbers::pi;
  const uint64_t turns = f32_format.round(a * static_cast<float>(1 / turn), Rounding::toward_zero);
  return turn * std::remainder(f32_format.value(turns), 1);
}
double sine(double a) { return std::sin(reduced_angle(a)); }
double cosine(double a) { return std::cos(reduced_angle(a)); }

/// div.approx multiplies by a reciprocal, which is flushed if it is subnormal.
double approximate_quotient(double a, double b) {
  return std::abs(b) > 0x1p126 ? a * std::copysign(0.0, b) : a / b;
}

/// rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 read and write only the upper word.
template <double (*Function)(double)>
double on_upper_word(double a) {
  constexpr uint64_t upper = 0xFFFFFFFF00000000;
  const double result = Function(std::bit_cast<double>(f64_format.flushed(to_stored(a) & upper)));
  return std::bit_cast<double>(
      (std::isnan(result) ? f64_format.nan() : f64_format.flushed(to_stored(result))) & upper);
}

/// The host's rounding is set once for the warp. `run_lanes` reads its inputs after that, so the
/// compiler cannot move the arithmetic out from between the two calls.
template <LaneFunction Function>
void with_rounding(const Instruction& instruction, const Registers& registers, Lanes lanes) {
  const Rounding rounding = mode_of(instruction).rounding;
  if (rounding == Rounding::nearest_even) return run_lanes(Function, instruction, registers, lanes);
  const int before = std::fegetround();
  std::fesetround(rounding == Rounding::up     ? FE_UPWARD
                  : rounding == Rounding::down ? FE_DOWNWARD
                                               : FE_TOWARDZERO);
  run_lanes(Function, instruction, registers, lanes);
  std::fesetround(before);
}

struct FloatOperation {
  std::string_view name;
  Op op;
  int inputs;
  Compute general;
  /// For f32 and f64 with no modifier but .rn.
  Compute plain_f32 = nullptr;
  Compute plain_f64 = nullptr;
};

template <auto Single, auto Double, int... Input>
constexpr FloatOperation exact_operation(std::string_view name, Op op) {
  return {name,
          op,
          sizeof...(Input),
          with_rounding<through_double<Double, Input...>>,
          vectorized<Single>,
          vectorized<Double>};
}

template <double (*Function)(double)>
constexpr FloatOperation approximation(std::string_view name) {
  return {name, Op::calculate, 1, lane_by_lane<through_double<Function, 0>>};
}

const FloatOperation* find_float_operation(std::string_view name) {
  static const std::array<FloatOperation, 18> operations = {
      exact_operation<float_sum<float>, float_sum<double>, 0, 1>("add", Op::add),
      exact_operation<float_difference<float>, float_difference<double>, 0, 1>("sub", Op::subtract),
      exact_operation<float_product<float>, float_product<double>, 0, 1>("mul", Op::multiply),
      exact_operation<float_quotient<float>, float_quotient<double>, 0, 1>("div", Op::divide),
      exact_operation<float_reciprocal<float>, float_reciprocal<double>, 0>("rcp", Op::calculate),
      exact_operation<float_root<float>, float_root<double>, 0>("sqrt", Op::calculate),
      exact_operation<float_negative<float>, float_negative<double>, 0>("neg", Op::calculate),
      exact_operation<float_magnitude<float>, float_magnitude<double>, 0>("abs", Op::calculate),
      {"fma", Op::multiply_add, 3, with_rounding<any_fused>, vectorized<float_fused<float>>,
       vectorized<float_fused<double>>},
      {"min", Op::minimum, 2, lane_by_lane<any_extreme<false>>,
       vectorized<float_extreme<float, false>>, vectorized<float_extreme<double, false>>},
      {"max", Op::maximum, 2, lane_by_lane<any_extreme<true>>,
       vectorized<float_extreme<float, true>>, vectorized<float_extreme<double, true>>},
      {"copysign", Op::calculate, 2, lane_by_lane<with_sign_of_first>},
      approximation<reciprocal_root>("rsqrt"),
      approximation<sine>("sin"),
      approximation<cosine>("cos"),
      approximation<logarithm_2>("lg2"),
      approximation<power_of_2>("ex2"),
      approximation<hyperbolic_tangent>("tanh"),
  };
  const auto* const found = std::ranges::find(operations, name, &FloatOperation::name);
  return found == operations.end() ? nullptr : found;
}

}  // namespace

Decoded decode_float(Opcode& opcode) {
  const std::string_view name = opcode.name == "mad" ? "fma" : opcode.name;
  const auto type = opcode.only_type();
  const FloatOperation* const operation = find_float_operation(name);
  if (!type || !is_float(*type) || operation == nullptr) return std::nullopt;
  Mode& mode = opcode.mode;
  opcode.take_rounding();
  const bool approximate = opcode.take_one_of({"approx", "full"}) == 1;
  mode.flush = opcode.take("ftz");
  mode.saturate = opcode.take("sat");
  mode.relu = opcode.take("relu");
  mode.paired = is_pair(*type);
  if (name == "min" || name == "max") {
    mode.keeps_nan = opcode.take("NaN");
    mode.xor_sign = opcode.take("xorsign") && opcode.take("abs");
  }
  Compute compute = operation->general;
  if (approximate && name == "div") {
    compute = lane_by_lane<through_double<approximate_quotient, 0, 1>>;
  } else if (type == Type::f64 && mode.flush && name == "rcp") {
    compute = vectorized<on_upper_word<float_reciprocal<double>>>;
  } else if (type == Type::f64 && mode.flush && name == "rsqrt") {
    compute = vectorized<on_upper_word<reciprocal_root>>;
  } else if (std::bit_cast<uint32_t>(mode) == 0 && operation->plain_f32 != nullptr) {
    if (type == Type::f32) compute = operation->plain_f32;
    if (type == Type::f64) compute = operation->plain_f64;
  }
  return opcode.uniform(compute, operation->op, operation->inputs);
}

}  // namespace warpwalk::ptx::arithmetic
