// Draws a two-dimensional buffer of any size as a picture.
#pragma once

#include "gpu/analysis/statistics.hpp"
#include "gpu/raster/image_jobs.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

/// RGBA cells keep their colour. Numbers are coloured by their position in `range`.
Picture draw_image(Device& device, const BufferView& view, Interval range, Sampling across,
                   Sampling down);

}  // namespace warpwalk
