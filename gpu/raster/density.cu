// The kernels of the density image.
#include "gpu/kernel/job_kernel.hpp"
#include "gpu/raster/density_jobs.hpp"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

/// Close to log2(1 + count), from the bits of a float, and so the same on every device.
__device__ inline float rough_log(unsigned count) {
  return static_cast<float>(__float_as_int(static_cast<float>(count) + 1) - __float_as_int(1.0F));
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(MergeBins) {
  const int bins = job.columns * job.merged_rows;
  // A bin goes to the merged one that has its middle.
  const auto first_of = [&](int row) {
    return (2 * row * job.rows + job.merged_rows - 1) / (2 * job.merged_rows);
  };
  const Share share = share_of(bins);
  unsigned largest = 0;
  for (int bin = share.begin; bin < share.end; bin += share.stride) {
    const unsigned* counts = job.counts + std::int64_t{bin / job.merged_rows} * job.rows;
    const int row = bin % job.merged_rows;
    unsigned count = 0;
    for (int at = first_of(row), end = first_of(row + 1); at < end; ++at) count += counts[at];
    job.merged[bin] = count;
    largest = max(largest, count);
  }
  atomicMax(&job.merged[bins], largest);
}

WARPWALK_JOB(ShadeBins) {
  const int pixels = job.columns * job.rows;
  const float brightest = rough_log(job.counts[pixels]);
  const Share share = share_of(pixels);
  for (int pixel = share.begin; pixel < share.end; pixel += share.stride) {
    const int column = pixel % job.columns;
    const int row = job.rows - 1 - pixel / job.columns;
    unsigned count = 0;
    for (int x = max(column - job.radius, 0); x <= min(column + job.radius, job.columns - 1); ++x) {
      for (int y = max(row - 1, 0); y <= min(row + job.radius, job.rows - 1); ++y) {
        count = max(count, job.counts[x * job.rows + y]);
      }
    }
    const float height = (static_cast<float>(row) + 0.5F) / static_cast<float>(job.rows);
    // Brighten the dark end of the colour map: a thin line of it would be invisible on the
    // background.
    const Colour colour =
        mix(value_colour(height), rgb(0xFFFFFF), 0.22F * (1 - height) * (1 - height));
    job.pixels[pixel] = with_alpha(
        colour, count == 0 ? 0 : job.faintest + (1 - job.faintest) * rough_log(count) / brightest);
  }
}

}  // namespace warpwalk
