// The kernel of a node's histogram. Each block counts in shared memory first.
#include "gpu/kernel/job_kernel.hpp"
#include "gpu/raster/node_histogram_jobs.hpp"

namespace warpwalk {

WARPWALK_JOB(BinNode) {
  constexpr int all_bins = 2 * node_histogram_bins;
  __shared__ unsigned bins[all_bins];
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  for (int bin = thread; bin < all_bins; bin += threads) bins[bin] = 0;
  sync_block();

  const Share share = share_of(job.count);
  for (int at = share.begin; at < share.end; at += share.stride) {
    const int place = job.begin + at;
    const int point = job.order[place];
    if (point < 0 || point >= job.coordinates.length) continue;
    const float along = (job.coordinates.at<float>(point) * 0.5F - job.low) * job.scale;
    const int bin = static_cast<int>(along > 0 ? min(along, node_histogram_bins - 1.0F) : 0.0F);
    add_in_block(bins[place < job.middle ? bin : node_histogram_bins + bin], 1);
  }
  sync_block();

  for (int bin = thread; bin < all_bins; bin += threads) {
    if (bins[bin] > 0) atomicAdd(&job.counts[bin], bins[bin]);
  }
}

}  // namespace warpwalk
