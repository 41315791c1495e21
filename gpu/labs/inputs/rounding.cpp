// Finds equal rounded rows with a hash table, and compares their exact values.
#include "gpu/labs/inputs/rounding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "gpu/base/cancel_scope.hpp"

namespace warpwalk {

std::optional<std::string> rounding_warning(const Input& input, std::span<const float> rounded) {
  constexpr std::uint32_t empty_slot = UINT32_MAX;
  const std::span<const double> exact(input.numbers);
  std::size_t same = 0;
  while (same < exact.size() && exact[same] == rounded[same]) CancelScope::check_at(same++);
  if (same == exact.size()) return std::nullopt;
  const auto row_of = [&](auto numbers, std::size_t row) {
    return numbers.subspan(row * input.columns, input.columns);
  };

  const std::size_t count = std::min<std::size_t>(input.count(), 1 << 20);
  std::vector<std::uint32_t> rows(2 * std::bit_ceil(count), empty_slot);
  for (std::size_t row = 0; row < count; ++row) {
    CancelScope::check_at(row);
    const std::span<const float> own = row_of(rounded, row);
    if (!std::ranges::equal(own, own)) continue;  // A NaN equals nothing.
    std::uint64_t hash = 0;
    for (const float number : own)
      hash = (hash + std::bit_cast<std::uint32_t>(number + 0.0F)) * 0x9E3779B97F4A7C15;
    std::size_t slot = hash >> (64 - std::countr_zero(rows.size()));
    while (rows[slot] != empty_slot && !std::ranges::equal(row_of(rounded, rows[slot]), own))
      slot = (slot + 1) & (rows.size() - 1);
    if (rows[slot] == empty_slot) rows[slot] = row;
    const std::span<const double> earlier = row_of(exact, rows[slot]);
    if (const auto [first, second] = std::ranges::mismatch(earlier, row_of(exact, row));
        first != earlier.end())
      return fmt::format(
          "{} and {} round to the same f32, so rows {} and {} of {} become equal. Other rows may "
          "too.",
          *first, *second, rows[slot] + 1, row + 1, input.name);
  }
  return std::nullopt;
}

}  // namespace warpwalk
