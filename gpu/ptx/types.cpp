// Looks up a type by its name.
#include "gpu/ptx/types.hpp"

#include <algorithm>
#include <array>

namespace warpwalk::ptx {

std::optional<Type> type_named(std::string_view name) {
  constexpr std::array<std::string_view, 19> names = {
      "pred", "b8",  "u8",  "s8",    "b16",    "u16", "s16", "f16", "bf16", "b32",
      "u32",  "s32", "f32", "f16x2", "bf16x2", "b64", "u64", "s64", "f64"};
  const auto* const found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Type>(found - names.begin());
}

}  // namespace warpwalk::ptx
