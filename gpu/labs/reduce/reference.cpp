// Judges a reduction against a plain loop.
#include <fmt/core.h>

#include <array>

#include "gpu/labs/fold.hpp"
#include "gpu/labs/references.hpp"

namespace warpwalk {
namespace {

template <class Sum, class T, class Term>
Discrepancy judge_total(const Evidence& evidence, Term term_of) {
  const std::vector<T> input = evidence.input<T>("input");
  const Settings& settings = evidence.settings();
  Fold<Sum> fold(settings.text("op"),
                 settings.text("variant") == "atomic" ? settings.number("size") : 64);
  for (std::size_t cell = 0; cell < input.size(); ++cell) {
    evidence.pace(cell, input.size());
    fold.take(term_of(input[cell]));
  }
  const std::vector<Sum> results = evidence.result<Sum>("result");
  if (results.empty() || evidence.scalar("result") != scalar_of<Sum>())
    return fmt::format("The result should be one {}.", element_type<Sum>.name);
  const Sum result = results.front();
  if (fold.accepts(result)) return std::nullopt;
  return fmt::format("The result is {}, and should be {}.", as_found(result), fold.value());
}

}  // namespace

Discrepancy judge_reduction(const Evidence& evidence) {
  if (evidence.scalar("input") == Scalar::f32)
    return judge_total<float, float>(evidence, std::identity());
  if (evidence.scalar("input") == Scalar::i32)
    return judge_total<long long, int>(evidence, std::identity());
  using Pixel = std::array<unsigned char, 4>;
  const std::size_t first =
      std::string_view("rgba").find(evidence.settings().text("channels").front());
  const std::size_t second =
      std::string_view("rgba").find(evidence.settings().text("channels").back());
  return judge_total<long long, Pixel>(
      evidence, [=](const Pixel& pixel) { return std::abs(pixel[first] - pixel[second]); });
}

}  // namespace warpwalk
