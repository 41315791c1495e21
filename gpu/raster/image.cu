// The kernel of the matrix view. It takes a fixed number of samples per pixel, at any zoom.
#include "gpu/kernel/job_kernel.hpp"
#include "gpu/raster/image_jobs.hpp"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

/// Transparent outside the buffer, and where a cell is not yet written.
__device__ inline Colour sample_image(const SampleImage& job, double x, double y) {
  if (x < 0 || y < 0 || x >= job.row_length || y >= job.column.length) return 0;
  // The last row may be short.
  const std::int64_t index = static_cast<std::int64_t>(y) * job.row_length + static_cast<int>(x);
  if (index >= job.column.length) return 0;
  const int cell = static_cast<int>(index);
  if (job.is_colour) return job.column.at<Colour>(cell) | rgb(0);
  return with_scalar(job.column.scalar, [&](auto zero) {
    const auto value = job.column.at<decltype(zero)>(cell);
    if (job.column.is_unwritten(value, cell)) return Colour{0};
    if (value - value != 0) return not_finite_colour(static_cast<double>(value));
    return value_colour((static_cast<float>(value) - job.low) * job.per_unit);
  });
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(SampleImage) {
  const int side = job.across.step > 1 ? samples_across_pixel : 1;
  const Share share = share_of(job.across.pixels * job.down.pixels);
  for (int pixel = share.begin; pixel < share.end; pixel += share.stride) {
    const int row = pixel / job.across.pixels;
    Colour mean = 0;
    for (int sample = 0; sample < side * side; ++sample) {
      const int sample_row = sample / side;
      const double x = job.across.first +
                       (pixel % job.across.pixels + (sample % side + 0.5) / side) * job.across.step;
      const double y = job.down.first + (row + (sample_row + 0.5) / side) * job.down.step;
      mean = mix(mean, sample_image(job, x, y), 1 / static_cast<float>(sample + 1));
    }
    job.pixels[pixel] = mean;
  }
}

}  // namespace warpwalk
