// Judges a compaction against a plain loop.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/labs/references.hpp"

namespace warpwalk {
namespace {

template <class T>
std::vector<T> expected_output(const Evidence& evidence) {
  const std::vector<T> input = evidence.input<T>("input");
  const Settings& settings = evidence.settings();
  double threshold = settings.number("threshold");
  if constexpr (std::is_floating_point_v<T>) threshold = static_cast<T>(threshold);
  const bool above = settings.text("keep") == "above";
  const bool even = settings.text("keep") == "even";
  const bool after = settings.text("keep") == "after";
  const bool leaves_holes = settings.text("variant") == "sparse";
  const auto delimiter = static_cast<unsigned char>(settings.text("delimiter")[0]);

  std::vector<T> kept;
  double previous = -1;
  for (std::size_t cell = 0; cell < input.size(); ++cell) {
    evidence.pace(cell, input.size());
    const auto value = static_cast<double>(input[cell]);
    const bool passes = after   ? previous == delimiter
                        : above ? value > threshold
                        : even  ? std::remainder(value, 2) == 0
                                : value != 0;
    if (passes || leaves_holes) kept.push_back(passes ? input[cell] : T{});
    previous = value;
  }
  return kept;
}

template <class T>
Discrepancy judge_values(const Evidence& evidence) {
  std::vector<T> expected = expected_output<T>(evidence);
  std::vector<T> output = evidence.result<T>("output");
  if (expected.size() != output.size())
    return fmt::format("The output has {} values, and should have {}.", output.size(),
                       expected.size());
  const auto bits = [](T value) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint32_t>>(value);
  };
  const bool any_order = evidence.settings().text("variant") == "atomic";
  if (any_order) {
    std::ranges::sort(expected, {}, bits);
    std::ranges::sort(output, {}, bits);
  }
  const auto [wrong, right] = std::ranges::mismatch(output, expected, {}, bits, bits);
  if (wrong == output.end()) return std::nullopt;
  return fmt::format("{}output[{}] is {}, and should be {}.", any_order ? "Once sorted, " : "",
                     wrong - output.begin(), as_found(*wrong), *right);
}

}  // namespace

Discrepancy judge_compaction(const Evidence& evidence) {
  switch (evidence.scalar("input")) {
    case Scalar::f32:
      return judge_values<float>(evidence);
    case Scalar::u32:
      return judge_values<unsigned>(evidence);
    case Scalar::u8:
      return judge_values<unsigned char>(evidence);
    default:
      return judge_values<int>(evidence);
  }
}

}  // namespace warpwalk
