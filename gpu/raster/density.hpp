// A column of any length as a picture: index across, value up, and brightness for how many.
#pragma once

#include <vector>

#include "gpu/analysis/statistics.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

/// Draws the cells of [first, first + count). Values outside `range` go to its edge.
/// `faintest` is the opacity of a pixel with the fewest values.
Picture draw_density(Device& device, const Column& column, int first, int count, Interval range,
                     int width, int height, float faintest = 0.3F);

/// How many values fall in each of `bins` equal parts of `range`.
std::vector<unsigned> histogram(Device& device, const Column& column, Interval range, int bins);

}  // namespace warpwalk
