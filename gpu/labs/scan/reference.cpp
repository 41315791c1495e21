// Checks a scan against a plain loop in doubles.
#include <fmt/core.h>

#include "gpu/labs/fold.hpp"
#include "gpu/labs/references.hpp"

namespace warpwalk {
namespace {

template <class T>
Mismatch check_prefixes(const RunBuffers& run) {
  const std::vector<T> input = run.input<T>("input");
  const std::vector<T> output = run.result<T>("output");
  if (output.size() != input.size())
    return fmt::format("The output has {} values, and should have {}.", output.size(),
                       input.size());
  const Settings& settings = run.settings();
  const bool inclusive = settings.text("mode") == "inclusive";
  // A look-back may add up its tiles one after another.
  const double roundings =
      128 + (settings.text("variant") == "lookback"
                 ? settings.number("size") / settings.number("block")
             : settings.text("variant") == "tuned" ? settings.number("size") / 8192
                                                   : 0);
  Fold<T> fold(settings.text("op"), roundings);
  for (std::size_t cell = 0; cell < input.size(); ++cell) {
    run.pace(cell, input.size());
    if (inclusive) fold.take(input[cell]);
    if (!fold.accepts(output[cell]))
      return fmt::format("output[{}] is {}, and should be {}.", cell,
                         run.text("output", static_cast<int>(cell)), fold.value());
    if (!inclusive) fold.take(input[cell]);
  }
  return std::nullopt;
}

}  // namespace

Mismatch check_scan(const RunBuffers& run) {
  return run.scalar("input") == Scalar::f32 ? check_prefixes<float>(run) : check_prefixes<int>(run);
}

}  // namespace warpwalk
