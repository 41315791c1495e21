// Checks a matrix product against plain loops in double precision.
#include <fmt/core.h>

#include <cfloat>
#include <cmath>

#include "gpu/labs/references.hpp"

namespace warpwalk {
namespace {

class ProductCheck {
 public:
  explicit ProductCheck(const RunBuffers& run)
      : run_(run),
        side_(run.settings().whole("size")),
        a_(run.input<float>("a")),
        b_(run.input<float>("b")),
        c_(run.result<float>("c")) {}

  Mismatch check() {
    if (c_.size() != side_ * side_ || run_.scalar("c") != Scalar::f32)
      return fmt::format("c should hold {0} × {0} f32.", side_);
    std::vector<double> b_sums(side_);
    for (std::size_t cell = 0; cell < b_.size(); ++cell)
      b_sums[cell / side_] += weight(cell % side_) * b_[cell];
    for (std::size_t row = 0; row < side_; ++row) {
      const bool is_sampled = side_ <= most_whole_side || row % (side_ / 16) == 0;
      run_.pace(row << 16, side_ << 16);
      if (!is_sampled && sums_agree(row, b_sums)) continue;
      if (Mismatch mismatch = check_row(row)) return mismatch;
    }
    return std::nullopt;
  }

 private:
  /// Above this, only some rows are multiplied out, and those whose weighted sum is suspect.
  static constexpr std::size_t most_whole_side = 512;

  /// It differs between columns, so that a sum notices cells that have changed places.
  static double weight(std::size_t column) { return static_cast<double>(16 + column % 13); }

  /// The weighted sum of a row of c is that row of a times the weighted sums of b's rows.
  bool sums_agree(std::size_t row, const std::vector<double>& b_sums) const {
    double difference = 0;
    double largest = 0;
    for (std::size_t at = 0; at < side_; ++at) {
      const double cell = weight(at) * c_[row * side_ + at];
      difference += cell - a_[row * side_ + at] * b_sums[at];
      largest = std::max(largest, std::abs(cell));
    }
    return std::abs(difference) <= 1e-3 * largest;
  }

  Mismatch check_row(std::size_t row) const {
    std::vector<double> sums(side_);
    std::vector<double> magnitudes(side_);
    for (std::size_t k = 0; k < side_; ++k) {
      const double left = a_[row * side_ + k];
      for (std::size_t column = 0; column < side_; ++column) {
        const double term = left * b_[k * side_ + column];
        sums[column] += term;
        magnitudes[column] += std::abs(term);
      }
    }
    for (std::size_t column = 0; column < side_; ++column) {
      if (accepts(c_[row * side_ + column], sums[column], magnitudes[column])) continue;
      return fmt::format("Row {}, column {} of c is {}, and should be {}.", row, column,
                         run_.text("c", static_cast<std::int64_t>(row * side_ + column)),
                         static_cast<float>(sums[column]));
    }
    return std::nullopt;
  }

  /// Each addition may round, in any order. A sum of terms that large may overflow on its way.
  bool accepts(float value, double sum, double magnitude) const {
    if (!std::isfinite(value)) return !(magnitude <= FLT_MAX);
    const auto roundings = static_cast<double>(side_);
    return std::isfinite(sum) &&
           std::abs(value - sum) <= roundings * (FLT_EPSILON * magnitude + FLT_MIN);
  }

  const RunBuffers& run_;
  std::size_t side_;
  std::vector<float> a_;
  std::vector<float> b_;
  std::vector<float> c_;
};

}  // namespace

Mismatch check_product(const RunBuffers& run) { return ProductCheck(run).check(); }

}  // namespace warpwalk
