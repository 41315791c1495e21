// Checks a reduction against a plain loop.
#include <fmt/core.h>

#include <array>

#include "gpu/labs/fold.hpp"
#include "gpu/labs/references.hpp"

namespace warpwalk {
namespace {

template <class Sum, class T, class Term>
Mismatch check_total(const RunBuffers& run, Term term_of) {
  const std::vector<T> input = run.input<T>("input");
  const Settings& settings = run.settings();
  Fold<Sum> fold(settings.text("op"),
                 settings.text("variant") == "atomic" ? settings.number("size") : 64);
  for (std::size_t cell = 0; cell < input.size(); ++cell) {
    run.pace(cell, input.size());
    fold.take(term_of(input[cell]));
  }
  const std::vector<Sum> results = run.result<Sum>("result");
  if (results.empty() || run.scalar("result") != scalar_of<Sum>())
    return fmt::format("The result should be one {}.", element_type<Sum>.name);
  const Sum result = results.front();
  if (fold.accepts(result)) return std::nullopt;
  return fmt::format("The result is {}, and should be {}.", run.text("result", 0), fold.value());
}

}  // namespace

Mismatch check_reduction(const RunBuffers& run) {
  if (run.scalar("input") == Scalar::f32) return check_total<float, float>(run, std::identity());
  if (run.scalar("input") == Scalar::i32) return check_total<long long, int>(run, std::identity());
  using Pixel = std::array<unsigned char, 4>;
  const std::size_t first = std::string_view("rgba").find(run.settings().text("channels").front());
  const std::size_t second = std::string_view("rgba").find(run.settings().text("channels").back());
  return check_total<long long, Pixel>(
      run, [=](const Pixel& pixel) { return std::abs(pixel[first] - pixel[second]); });
}

}  // namespace warpwalk
