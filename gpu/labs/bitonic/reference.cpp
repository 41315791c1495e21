// Checks a sort in linear time, without sorting.
//
// If every key is the input element that its index names, and the (key, index) pairs strictly
// increase, then no index occurs twice, and the result is the only stable order.
#include <fmt/core.h>

#include <cmath>
#include <cstring>
#include <tuple>

#include "gpu/labs/references.hpp"

namespace warpwalk {
namespace {

template <class Key>
Mismatch check_keys(const RunBuffers& run, bool descending) {
  const std::vector<Key> input = run.input<Key>("keys");
  const std::vector<Key> keys = run.result<Key>("keys");
  const std::vector<int> index = run.result<int>("index");
  if (keys.size() != input.size() || index.size() != input.size()) {
    return fmt::format("The result has {} keys and {} indices, and the input {}.", keys.size(),
                       index.size(), input.size());
  }
  const auto rank = [&](std::size_t cell) {
    const auto key = static_cast<double>(keys[cell]);
    return std::tuple(std::isnan(key), std::isnan(key) ? 0 : descending ? -key : key, index[cell]);
  };
  for (std::size_t cell = 0; cell < keys.size(); ++cell) {
    run.pace(cell, keys.size());
    const auto from = static_cast<std::size_t>(index[cell]);
    if (from >= input.size() ||
        Value(&keys[cell], sizeof(Key)) != Value(&input[from], sizeof(Key))) {
      return fmt::format("keys[{}] is {}, which is not the input's element {}.", cell, +keys[cell],
                         index[cell]);
    }
    if (cell > 0 && !(rank(cell - 1) < rank(cell))) {
      return fmt::format("keys[{}] and keys[{}] are out of order: {}, then {}.", cell - 1, cell,
                         +keys[cell - 1], +keys[cell]);
    }
  }
  return std::nullopt;
}

}  // namespace

Mismatch check_sort(const RunBuffers& run) {
  const bool descending =
      run.settings().has("order") && run.settings().text("order") == "descending";
  return with_scalar(run.scalar("keys"),
                     [&](auto zero) { return check_keys<decltype(zero)>(run, descending); });
}

}  // namespace warpwalk
