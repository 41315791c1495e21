// The functions of libdevice that clang leaves as calls, answered by the host's maths library.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <string_view>
#include <vector>

#include "gpu/ptx/arithmetic/lanes.hpp"

namespace warpwalk::ptx {
namespace arithmetic {
namespace {

using std::numbers::pi, std::numbers::sqrt2, std::numbers::inv_sqrtpi;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double sin_pi(double x) {
  const double turn = std::remainder(x, 2);
  const double near = std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return near == 0 ? std::copysign(0, x) : std::sin(pi * near);
}

double cos_pi(double x) { return std::sin(pi * (0.5 - std::abs(std::remainder(x, 2)))); }

double scaled_erfc(double x) {
  if (x < 100) return static_cast<double>(std::exp(1.0L * x * x) * std::erfc(1.0L * x));
  const double t = 0.5 / (x * x);
  return inv_sqrtpi / x * (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t))));
}

/// The least x from 0 to 32 for which `reached(x)`, by bisecting the bits of x.
template <class Reached>
double least_where(Reached reached) {
  std::uint64_t low = 0;
  for (std::uint64_t high = to_stored(32.0); low < high;) {
    const std::uint64_t middle = low + (high - low) / 2;
    if (reached(static_cast<long double>(std::bit_cast<double>(middle)))) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return std::bit_cast<double>(low);
}

double inverse_erfc(double y) {
  if (!(y >= 0 && y <= 2)) return not_a_number;
  const double tail = std::min(y, 2 - y);
  const auto reached = [&](long double x) {
    return tail > 0.5 ? std::erf(x) >= 1 - tail : std::erfc(x) <= tail;
  };
  return std::copysign(tail == 0 ? HUGE_VAL : least_where(reached), 1 - y);
}

double inverse_erf(double y) {
  if (!(std::abs(y) < 0.5)) return std::copysign(inverse_erfc(1 - std::abs(y)), y);
  return std::copysign(least_where([&](long double x) { return std::erf(x) >= std::abs(y); }), y);
}

double log_gamma(double x) {
  int sign = 0;  // std::lgamma writes it to a global, which threads would share.
  return ::lgamma_r(x, &sign);
}

double next_after(Lane& lane) {
  if (lane.type() == Type::f64) return std::nextafter(lane.real(0), lane.real(1));
  return std::nextafter(static_cast<float>(lane.real(0)), static_cast<float>(lane.real(1)));
}

int whole(const Lane& lane, int input) { return static_cast<int>(lane.in[input]); }

/// One function serves both precisions: a float's result is computed in double, and rounded.
struct MathsFunction {
  std::string_view name;
  std::string_view signature;  ///< The result, then the parameters: `r` is a real, and `i` an int.
  double (*of_one)(double) = nullptr;
  double (*of_lane)(Lane&) = nullptr;
};

constexpr MathsFunction unary(std::string_view name, double (*function)(double)) {
  return {name, "rr", function};
}

constexpr MathsFunction general(std::string_view name, std::string_view signature,
                                double (*function)(Lane&)) {
  return {name, signature, nullptr, function};
}

// clang-format off
constexpr std::array maths_functions = {
    unary("acos", ::acos), unary("acosh", ::acosh), unary("asin", ::asin), unary("asinh", ::asinh),
    unary("atan", ::atan), unary("atanh", ::atanh), unary("cbrt", ::cbrt), unary("cos", ::cos),
    unary("cosh", ::cosh), unary("cospi", cos_pi), unary("erf", ::erf), unary("erfc", ::erfc),
    unary("erfcinv", inverse_erfc), unary("erfcx", scaled_erfc), unary("erfinv", inverse_erf),
    unary("exp", ::exp), unary("exp10", ::exp10), unary("exp2", ::exp2), unary("expm1", ::expm1),
    unary("j0", ::j0), unary("j1", ::j1), unary("lgamma", log_gamma), unary("log", ::log),
    unary("log10", ::log10), unary("log1p", ::log1p), unary("log2", ::log2), unary("logb", ::logb),
    unary("round", ::round), unary("sin", ::sin), unary("sinh", ::sinh), unary("sinpi", sin_pi),
    unary("tan", ::tan), unary("tanh", ::tanh), unary("tgamma", ::tgamma), unary("y0", ::y0),
    unary("y1", ::y1),
    unary("normcdf", [](double x) { return std::erfc(-x / sqrt2) / 2; }),
    unary("normcdfinv", [](double x) { return -sqrt2 * inverse_erfc(2 * x); }),
    unary("rcbrt", [](double x) { return 1 / std::cbrt(x); }),
    unary("rsqrt", [](double x) { return 1 / std::sqrt(x); }),
    general("atan2", "rrr", [](Lane& x) { return std::atan2(x.real(0), x.real(1)); }),
    general("fdim", "rrr", [](Lane& x) { return std::fdim(x.real(0), x.real(1)); }),
    general("fmod", "rrr", [](Lane& x) { return std::fmod(x.real(0), x.real(1)); }),
    general("hypot", "rrr", [](Lane& x) { return std::hypot(x.real(0), x.real(1)); }),
    general("rhypot", "rrr", [](Lane& x) { return 1 / std::hypot(x.real(0), x.real(1)); }),
    general("nextafter", "rrr", next_after),
    general("pow", "rrr", [](Lane& x) { return std::pow(x.real(0), x.real(1)); }),
    general("remainder", "rrr", [](Lane& x) { return std::remainder(x.real(0), x.real(1)); }),
    general("ldexp", "rri", [](Lane& x) { return std::ldexp(x.real(0), whole(x, 1)); }),
    general("scalbn", "rri", [](Lane& x) { return std::ldexp(x.real(0), whole(x, 1)); }),
    general("ilogb", "ir", [](Lane& x) { return static_cast<double>(std::ilogb(x.real(0))); }),
};
// clang-format on

std::uint64_t call_maths_function(Lane& lane) {
  const MathsFunction& function = maths_functions[lane.mode.variant];
  const double result = function.of_one ? function.of_one(lane.real(0)) : function.of_lane(lane);
  if (!is_float(lane.output_type())) return static_cast<std::int64_t>(result);
  return format_of(lane.output_type()).round(result, Rounding::nearest_even);
}

Decoded find_maths_function(std::string_view name, Type real) {
  const auto* const found = std::ranges::find(maths_functions, name, &MathsFunction::name);
  if (found == maths_functions.end()) return std::nullopt;
  std::vector<Type> types;
  for (const char letter : found->signature) types.push_back(letter == 'r' ? real : Type::s32);
  Mode mode;
  mode.variant = found - maths_functions.begin();
  return Arithmetic{lane_by_lane<call_maths_function>,
                    Op::calculate,
                    {types[0]},
                    {types.begin() + 1, types.end()},
                    std::bit_cast<std::uint32_t>(mode)};
}

}  // namespace
}  // namespace arithmetic

std::optional<Arithmetic> decode_maths_call(std::string_view function) {
  constexpr std::string_view prefix = "__nv_";
  if (!function.starts_with(prefix)) return std::nullopt;
  function.remove_prefix(prefix.size());
  // The double form comes first, since `erf` and `normcdf` end in f themselves.
  if (auto found = arithmetic::find_maths_function(function, Type::f64)) return found;
  if (!function.ends_with('f')) return std::nullopt;
  function.remove_suffix(1);
  return arithmetic::find_maths_function(function, Type::f32);
}

}  // namespace warpwalk::ptx
