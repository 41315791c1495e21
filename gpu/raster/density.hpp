// A column of any length as a picture: index across, value up, and brightness for how many.
#pragma once

#include <vector>

#include "gpu/analysis/profile.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

/// A column of pixels for each slice. `height` is at most the number of bins in one, and `faintest`
/// is the opacity of a pixel with the fewest values.
Picture draw_density(Device& device, const Bins& bins, int height, float faintest = 0.3F);

/// How many values fall in each of `bins` equal parts of `range`.
std::vector<unsigned> histogram(Device& device, const Column& column, Interval range, int bins);

}  // namespace warpwalk
