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
  constexpr unsigned few = 128;
  __shared__ Colour colours[ShadeBins::tile_rows];
  __shared__ Colour opacities[few];
  const auto thread = static_cast<int>(threadIdx.x);
  const auto threads = static_cast<int>(blockDim.x);
  const int columns = job.columns;
  const int rows = job.rows;
  const int bottom = static_cast<int>(blockIdx.y) * ShadeBins::tile_rows;
  const int tile_rows = min(ShadeBins::tile_rows + 0, rows - bottom);
  const float brightest = rough_log(job.counts[columns * rows]);
  const auto opacity_of = [&](unsigned count) {
    return with_alpha(
        rgb(0), count == 0 ? 0 : job.faintest + (1 - job.faintest) * rough_log(count) / brightest);
  };
  for (unsigned count = thread; count < few; count += threads) opacities[count] = opacity_of(count);
  for (int row = thread; row < tile_rows; row += threads) {
    const float height = (static_cast<float>(bottom + row) + 0.5F) / static_cast<float>(rows);
    // Brighten the dark end of the colour map: a thin line of it would be invisible on the
    // background.
    colours[row] = with_alpha(
        mix(value_colour(height), rgb(0xFFFFFF), 0.22F * (1 - height) * (1 - height)), 0);
  }
  sync_block();

  const Colour* row_colours = colours;
  const Colour* few_opacities = opacities;
  const int first = static_cast<int>(blockIdx.x) * ShadeBins::tile_columns;
  const int end = min(first + ShadeBins::tile_columns, columns);
  for (int column = first + thread; column < end; column += threads) {
    const auto bins_of = [&](int x) { return job.counts + min(max(x, 0), columns - 1) * rows; };
    const auto shade = [&](auto count_near) {
      Colour* pixel = job.pixels + (rows - 1 - bottom) * columns + column;
      for (int row = 0; row < tile_rows; ++row, pixel -= columns) {
        const unsigned count = count_near(bottom + row);
        *pixel = row_colours[row] | (count < few ? few_opacities[count] : opacity_of(count));
      }
    };
    for (int row = 0; row <= tile_rows; row += 16) prefetch(bins_of(column + 6) + bottom + row);
    const unsigned* own = bins_of(column);
    if (job.radius == 0) {
      shade([=](int row) { return max(own[max(row - 1, 0)], own[row]); });
      continue;
    }
    const auto across = [=, left = bins_of(column - 1), right = bins_of(column + 1)](int row) {
      return max(own[row], max(left[row], right[row]));
    };
    shade([=](int row) {
      return max(across(row), max(across(max(row - 1, 0)), across(min(row + 1, rows - 1))));
    });
  }
}

}  // namespace warpwalk
