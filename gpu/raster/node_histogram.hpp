// How a node's points are spread along an axis, counted on the device.
#pragma once

#include <vector>

#include "gpu/analysis/statistics.hpp"
#include "gpu/raster/node_histogram_jobs.hpp"

namespace warpwalk {

/// `node_histogram_bins` counts over `range` for the points of `order[begin:middle]`, and then as
/// many for those of `order[middle:end]`. Indices that name no point are skipped.
std::vector<unsigned> node_histogram(Device& device, const Column& coordinates,
                                     const BufferView& order, int begin, int middle, int end,
                                     Interval range);

}  // namespace warpwalk
