// The kernels of the density image.
#include "gpu/kernel/job_kernel.hpp"
#include "gpu/raster/density_jobs.hpp"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

/// Sorted values come in runs of one bin, and a run is added at once: threads would otherwise
/// queue at that bin.
template <class T>
__device__ void bin_share(const BinValues& job, Share share, unsigned* bins) {
  int run_bin = 0;
  unsigned run = 0;
  const auto top = static_cast<float>(job.rows - 1);
  for_each_value<T>(job.column, share, [&](T value, int cell) {
    if (job.column.is_unwritten(value, cell) || value != value) return;
    const float height = (static_cast<float>(value) * 0.5F - job.low) * job.scale;
    const int bin = static_cast<int>(height > 0 ? min(height, top) : 0.0F);
    if (bin != run_bin) {
      add_in_block(bins[run_bin], run);
      run_bin = bin;
      run = 0;
    }
    ++run;
  });
  add_in_block(bins[run_bin], run);
}

/// Close to log2(1 + count), from the bits of a float, and so the same on every device.
__device__ inline float rough_log(unsigned count) {
  return static_cast<float>(__float_as_int(static_cast<float>(count) + 1) - __float_as_int(1.0F));
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(BinValues) {
  __shared__ unsigned bins[max_bins];
  const int thread = static_cast<int>(threadIdx.x);
  const int threads = static_cast<int>(blockDim.x);
  for (int row = thread; row < job.rows; row += threads) bins[row] = 0;
  sync_block();

  const std::int64_t pieces = std::int64_t{job.columns} * gridDim.y;
  const std::int64_t piece = std::int64_t{blockIdx.x} * gridDim.y + blockIdx.y;
  const int begin = job.first + static_cast<int>(piece * job.count / pieces);
  const int end = job.first + static_cast<int>((piece + 1) * job.count / pieces);
  with_scalar(job.column.scalar, [&](auto zero) {
    bin_share<decltype(zero)>(job, {begin + thread, end, threads}, bins);
  });
  sync_block();

  unsigned largest = 0;
  for (int row = thread; row < job.rows; row += threads) {
    if (bins[row] == 0) continue;
    largest =
        max(largest, atomicAdd(&job.counts[blockIdx.x * job.rows + row], bins[row]) + bins[row]);
  }
  if (largest > 0) atomicMax(&job.counts[std::int64_t{job.columns} * job.rows], largest);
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
