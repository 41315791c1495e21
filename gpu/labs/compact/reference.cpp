// Checks a compaction against a plain loop.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/labs/cancellable_sort.hpp"
#include "gpu/labs/references.hpp"

namespace warpwalk {
namespace {

template <class T>
std::vector<T> expected_output(const RunBuffers& run) {
  const std::vector<T> input = run.input<T>("input");
  const Settings& settings = run.settings();
  double threshold = settings.number("threshold");
  if constexpr (std::is_floating_point_v<T>) threshold = static_cast<T>(threshold);
  const bool above = settings.text("keep") == "above";
  const bool even = settings.text("keep") == "even";
  const bool after = settings.text("keep") == "after";
  const bool leaves_holes = settings.text("variant") == "sparse";
  const auto delimiter = static_cast<unsigned char>(settings.text("delimiter")[0]);

  std::vector<T> kept;
  kept.reserve(input.size());
  double previous = -1;
  for (std::size_t cell = 0; cell < input.size(); ++cell) {
    run.pace(cell, input.size());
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
Mismatch check_values(const RunBuffers& run) {
  std::vector<T> expected = expected_output<T>(run);
  std::vector<T> output = run.result<T>("output");
  if (expected.size() != output.size())
    return fmt::format("The output has {} values, and should have {}.", output.size(),
                       expected.size());
  const auto bits = [](T value) {
    return std::bit_cast<std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint32_t>>(value);
  };
  const bool any_order = run.settings().text("variant") == "atomic";
  if (any_order) {
    sort_cancellably(expected, bits);
    sort_cancellably(output, bits);
  }
  std::size_t compared = 0;
  const auto [wrong, right] = std::ranges::mismatch(output, expected, [&](T found, T wanted) {
    run.pace(compared++, output.size());
    return bits(found) == bits(wanted);
  });
  if (wrong == output.end()) return std::nullopt;
  return fmt::format(
      "{}output[{}] is {}, and should be {}.", any_order ? "Once sorted, " : "",
      wrong - output.begin(),
      any_order ? fmt::format("{}", *wrong) : run.text("output", wrong - output.begin()), *right);
}

}  // namespace

Mismatch check_compaction(const RunBuffers& run) {
  switch (run.scalar("input")) {
    case Scalar::f32:
      return check_values<float>(run);
    case Scalar::u32:
      return check_values<unsigned>(run);
    case Scalar::u8:
      return check_values<unsigned char>(run);
    default:
      return check_values<int>(run);
  }
}

}  // namespace warpwalk
