// The published limits of common GPUs, and the peak rates that follow from a GPU's figures.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gpu/device/gpu_limits.hpp"

namespace warpwalk {

/// Oldest first.
const std::vector<Gpu>& gpu_models();
/// Ignores letter case, spaces and dashes. Throws `BadInput`, listing the models, if there is none.
const Gpu& gpu_model_named(std::string_view name);

enum class Arithmetic : std::uint8_t { single_precision, double_precision, integer };

/// Operations a second, if every instruction is a multiply-add. Tensor cores are left out.
double peak_rate(const Gpu& gpu, Arithmetic arithmetic);

}  // namespace warpwalk
