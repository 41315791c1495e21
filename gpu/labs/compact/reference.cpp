// Judges a compaction against a plain loop.
#include <fmt/core.h>

#include <cmath>

#include "gpu/labs/references.hpp"

namespace warpwalk {
namespace {

template <class T>
Discrepancy judge_values(const Evidence& evidence) {
  const std::vector<T> input = evidence.input<T>("input");
  const std::vector<T> output = evidence.result<T>("output");
  const std::string& rule = evidence.settings().text("keep");
  double threshold = evidence.settings().number("threshold");
  if constexpr (std::is_floating_point_v<T>) threshold = static_cast<T>(threshold);
  const bool above = rule == "above";
  const bool even = rule == "even";

  std::size_t kept = 0;
  for (std::size_t cell = 0; cell < input.size(); ++cell) {
    evidence.pace(cell, input.size());
    const auto value = static_cast<double>(input[cell]);
    if (!(above ? value > threshold : even ? std::remainder(value, 2) == 0 : value != 0)) continue;
    if (kept < output.size() && Value(&output[kept], sizeof(T)) != Value(&input[cell], sizeof(T))) {
      return fmt::format("output[{}] is {}, and should be {}.", kept, output[kept], input[cell]);
    }
    ++kept;
  }
  if (kept != output.size())
    return fmt::format("The output has {} values, and should have {}.", output.size(), kept);
  return std::nullopt;
}

}  // namespace

Discrepancy judge_compaction(const Evidence& evidence) {
  return with_scalar(evidence.scalar("input"),
                     [&](auto zero) { return judge_values<decltype(zero)>(evidence); });
}

}  // namespace warpwalk
