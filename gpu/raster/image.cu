// The kernel of the matrix view. It takes a fixed number of samples per pixel, at any zoom.
#include "gpu/kernel/job_kernel.hpp"
#include "gpu/raster/image_jobs.hpp"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

/// As many as `value_colour` can tell apart.
constexpr int colour_steps = 6 * 256;

/// The cells that a pixel's samples fall in, along one axis; -1 for one outside [0, size).
struct PixelSamples {
  int count;
  int cells[samples_across_pixel];

  __device__ PixelSamples(const Sampling& axis, int pixel, int size)
      : count(axis.step > 2   ? samples_across_pixel
              : axis.step > 1 ? 2
                              : 1),
        cells{} {
    for (int sample = 0; sample < count; ++sample) {
      const double at = axis.first + (pixel + (sample + 0.5) / count) * axis.step;
      cells[sample] = at >= 0 && at < size ? static_cast<int>(at) : -1;
    }
  }
};

/// `colour_of` takes a cell. What lies outside the buffer is transparent.
template <class ColourOf>
__device__ void sample_share(const SampleImage& job, ColourOf colour_of) {
  const Share share = share_of(job.across.pixels * job.down.pixels);
  int row = -1;
  PixelSamples rows(job.down, 0, 0);
  for (int pixel = share.begin; pixel < share.end; pixel += share.stride) {
    if (const int next = pixel / job.across.pixels; next != row) {
      row = next;
      rows = {job.down, row, job.column.length};
    }
    const PixelSamples columns(job.across, pixel - row * job.across.pixels, job.row_length);
    // Each sum has two channels, of 16 bits.
    unsigned even = 0;
    unsigned odd = 0;
    for (int y = 0; y < rows.count; ++y) {
      for (int x = 0; x < columns.count; ++x) {
        // The last row may be short.
        const std::int64_t cell = std::int64_t{rows.cells[y]} * job.row_length + columns.cells[x];
        if ((rows.cells[y] | columns.cells[x]) < 0 || cell >= job.column.length) continue;
        const Colour colour = colour_of(static_cast<int>(cell));
        even += colour & 0xFF00FF;
        odd += colour >> 8 & 0xFF00FF;
      }
    }
    const unsigned weight = 0x10000 / (rows.count * columns.count) + 1;
    const auto mean = [weight](unsigned sums) {
      return (sums & 0xFFFF) * weight >> 16 | ((sums >> 16) * weight & 0xFF0000);
    };
    job.pixels[pixel] = mean(even) | mean(odd) << 8;
  }
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(SampleImage) {
  const Column column = job.column;
  if (job.is_colour)
    return sample_share(job, [&](int cell) { return column.at<Colour>(cell) | rgb(0); });
  __shared__ Colour colours[colour_steps + 1];
  for (int step = static_cast<int>(threadIdx.x); step <= colour_steps; step += block_threads())
    colours[step] = value_colour((static_cast<float>(step) + 0.5F) / colour_steps);
  sync_block();
  const Colour* const listed = colours;
  with_scalar(column.scalar, [&](auto zero) {
    sample_share(job, [&, low = job.low, per_unit = job.per_unit](int cell) {
      const auto value = column.at<decltype(zero)>(cell);
      if (column.is_unwritten(value, cell)) return Colour{0};
      if (value - value != 0) return not_finite_colour(static_cast<double>(value));
      const float share = (static_cast<float>(value) - low) * per_unit;
      return listed[static_cast<int>((share > 0 ? min(share, 1.0F) : 0.0F) * colour_steps)];
    });
  });
}

}  // namespace warpwalk
