// A running sum, minimum or maximum, for the references of scans and reductions.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <type_traits>

namespace warpwalk {

/// Integers wrap. A sum of floats depends on the order of additions, so it is checked with a
/// tolerance.
template <class T>
class Fold {
 public:
  /// `roundings` is the largest number of additions that one term can pass through.
  Fold(std::string_view op, double roundings)
      : sums_(op == "sum"), lowers_(op == "min"), roundings_(roundings) {
    using Limits = std::numeric_limits<T>;
    if (sums_) return;
    if constexpr (is_float) {
      value_ = lowers_ ? Limits::infinity() : -Limits::infinity();
    } else {
      value_ = lowers_ ? Limits::max() : Limits::min();
    }
  }

  T value() const { return static_cast<T>(value_); }

  void take(T term) {
    const Wide wide = term;
    magnitude_ += std::abs(static_cast<double>(term));
    if (sums_) {
      value_ += wide;
    } else {
      value_ = std::isnan(term) ? wide : lowers_ ? std::min(value_, wide) : std::max(value_, wide);
    }
  }

  bool accepts(T result) const {
    if (result == value() || (std::isnan(result) && std::isnan(value_))) return true;
    if (!is_float || !sums_) return false;
    // Finite terms may overflow in one grouping and not in another.
    if (!std::isfinite(result))
      return std::isfinite(magnitude_) && magnitude_ > std::numeric_limits<float>::max();
    return std::abs(static_cast<double>(result - value_)) <=
           roundings_ * std::numeric_limits<float>::epsilon() / 2 * magnitude_;
  }

 private:
  static constexpr bool is_float = std::is_floating_point_v<T>;
  using Wide = std::conditional_t<is_float, double, long long>;

  bool sums_;
  bool lowers_;
  double roundings_;
  Wide value_ = 0;
  double magnitude_ = 0;
};

}  // namespace warpwalk
