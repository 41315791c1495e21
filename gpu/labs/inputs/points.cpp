// Recentres loaded points, or starts their generator.
#include "gpu/labs/inputs/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "gpu/base/cancel_scope.hpp"
#include "gpu/base/error.hpp"
#include "gpu/device/job.hpp"
#include "gpu/labs/inputs/generators.hpp"
#include "gpu/labs/inputs/rounding.hpp"
#include "gpu/model/geometry.hpp"

namespace warpwalk {
namespace {

/// Points are recentred if their f32 rounding error is above this fraction of their extent.
constexpr double tolerable_rounding = 2e-6;

std::optional<std::array<double, 3>> choose_origin(const Input& input, int dimensions) {
  std::array<double, 3> low{INFINITY, INFINITY, INFINITY};
  std::array<double, 3> high{-INFINITY, -INFINITY, -INFINITY};
  double rounding = 0;
  for (std::size_t at = 0; at < input.numbers.size(); ++at) {
    CancelScope::check_at(at);
    const double number = input.numbers[at];
    if (!std::isfinite(static_cast<float>(number))) {
      throw BadInput(
          fmt::format("Row {} of {} has the coordinate {}. Points must be finite, and fit f32.",
                      at / input.columns + 1, input.name, number));
    }
    low[at % dimensions] = std::min(low[at % dimensions], number);
    high[at % dimensions] = std::max(high[at % dimensions], number);
    rounding = std::max(rounding, std::abs(number - static_cast<float>(number)));
  }
  double extent = 0;
  for (int axis = 0; axis < dimensions; ++axis) extent = std::max(extent, high[axis] - low[axis]);
  // Denormal coordinates round because they are tiny, and moving them does not help.
  if (rounding < std::numeric_limits<float>::denorm_min()) return std::nullopt;
  if (rounding <= tolerable_rounding * extent || (extent == 0 && rounding < 1e-6))
    return std::nullopt;

  // A round number, so that a person can add it back.
  const double unit = extent > 0 ? std::pow(10.0, std::floor(std::log10(extent))) : 1;
  std::array<double, 3> origin{};
  for (int axis = 0; axis < dimensions; ++axis)
    origin[axis] = std::round((low[axis] + high[axis]) / 2 / unit) * unit;
  return origin;
}

Memory load(InputSetup& made, int dimensions) {
  std::vector<float> coordinates = recentred_coordinates(made, made.input->columns);
  if (const auto warning = rounding_warning(*made.input, coordinates))
    made.notes.push_back(*warning);
  if (made.input->columns < dimensions) {
    std::vector<float> with_z;
    with_z.reserve(made.input->count() * 3);
    for (std::size_t point = 0; point < made.input->count(); ++point) {
      CancelScope::check_at(point);
      with_z.insert(with_z.end(), {coordinates[2 * point], coordinates[2 * point + 1], 0});
    }
    coordinates = std::move(with_z);
  }
  return Memory::holding(made.device, coordinates);
}

Memory generate(const InputSetup& made, int dimensions) {
  const int count = made.settings.whole("size");
  const std::vector<std::string> names = point_distributions();
  const auto shape = std::ranges::find(names, made.settings.text("distribution")) - names.begin();
  Memory memory(made.device, sizeof(float) * count * dimensions);
  run_job_over(made.device, count,
               GeneratePoints{memory.data<float>(), dimensions, count,
                              static_cast<PointShape>(shape), made.seed()});
  return memory;
}

}  // namespace

/// By default they are in the order of `PointShape`.
std::vector<std::string> point_distributions(const std::string& first) {
  std::vector<std::string> names = {"torus-knot",    "uniform", "clusters",  "sphere",
                                    "spiral-galaxy", "lattice", "dusty-knot"};
  std::stable_partition(names.begin(), names.end(),
                        [&](const std::string& name) { return name == first; });
  return names;
}

std::vector<float> recentred_coordinates(InputSetup& made, int dimensions) {
  const std::vector<double>& numbers = made.input->numbers;
  made.origin = choose_origin(*made.input, dimensions);
  const std::array<double, 3> origin = made.origin.value_or(std::array<double, 3>{});
  if (made.origin) {
    made.notes.push_back(
        fmt::format("The coordinates are too large for f32, so they are relative to ({}, {}, {}).",
                    origin[0], origin[1], origin[2]));
  }
  std::vector<float> coordinates;
  coordinates.reserve(numbers.size());
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    CancelScope::check_at(at);
    coordinates.push_back(static_cast<float>(numbers[at] - origin[at % dimensions]));
  }
  return coordinates;
}

void add_points(InputSetup& made, int dimensions, bool flat_is_3d) {
  if (made.input != nullptr && !flat_is_3d) dimensions = made.input->columns;
  Memory memory = made.input != nullptr ? load(made, dimensions) : generate(made, dimensions);
  made.buffers.push_back(
      {{"points", dimensions == 2 ? element_type<Point<2>> : element_type<Point<3>>, Role::points},
       std::move(memory)});
}

void derive_local(InputSetup& made, const char* setting, int positions) {
  const std::vector<double> numbers = made.settings.numbers(setting);
  std::string list;
  for (int at = 0; at < std::ssize(numbers); ++at) {
    const double moved = made.origin && at < 3 * positions ? (*made.origin)[at % 3] : 0;
    list += fmt::format("{}{}", at > 0 ? "," : "", numbers[at] - moved);
  }
  made.derived.set(setting, list);
}

}  // namespace warpwalk
