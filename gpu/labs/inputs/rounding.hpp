// Warns when different input numbers become equal after rounding to f32.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "gpu/labs/input.hpp"

namespace warpwalk {

/// A warning that names two rows which differ in `input` and not in `rounded`. It looks at the
/// first 2^20 rows.
std::optional<std::string> rounding_warning(const Input& input, std::span<const float> rounded);

}  // namespace warpwalk
