// Curves against size, on logarithmic axes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/ui/draw.hpp"
#include "gpu/analysis/statistics.hpp"

namespace warpwalk {

struct Curve {
  std::string name;
  Colour colour;
  bool dashed = false;
  bool bold = false;
  std::vector<glm::dvec2> points;  ///< At least one point. x is the size, and y the measured value.
};

/// Returns the name of a curve that was clicked.
std::optional<std::string> draw_chart(Rect area, const char* title, Interval sizes,
                                      std::vector<Curve> curves, std::string (*format)(double));

}  // namespace warpwalk
