// A two-dimensional buffer of any size as a picture.
#pragma once

#include "gpu/analysis/statistics.hpp"
#include "gpu/raster/image_jobs.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

/// Pixels are shown as they are, and numbers by where they lie in `range`.
Picture draw_image(Device& device, const BufferView& view, Interval range, Sampling across,
                   Sampling down);

}  // namespace warpwalk
