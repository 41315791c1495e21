// Starts the job of a node's histogram.
#include "gpu/raster/node_histogram.hpp"

#include <algorithm>

#include "gpu/device/job.hpp"

namespace warpwalk {

std::vector<unsigned> node_histogram(Device& device, const Column& coordinates,
                                     const BufferView& order, int begin, int middle, int end,
                                     Interval range) {
  constexpr int bins = 2 * node_histogram_bins;
  begin = std::clamp(begin, 0, order.length);
  end = std::clamp(end, begin, order.length);
  const Memory counts = Memory::filled(device, sizeof(unsigned) * bins, 0);
  const double scale = range.extent() > 0 ? node_histogram_bins / (range.extent() / 2) : 0;
  run_job_over(device, end - begin,
               BinNode{coordinates, reinterpret_cast<const int*>(order.data), begin, end - begin,
                       middle, static_cast<float>(range.low / 2),
                       static_cast<float>(std::min(scale, 1e38)), counts.data<unsigned>()});
  return counts.download<unsigned>(bins);
}

}  // namespace warpwalk
