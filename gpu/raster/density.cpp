// Starts the jobs of the density image.
#include "gpu/raster/density.hpp"

#include <algorithm>

#include "gpu/device/job.hpp"
#include "gpu/raster/density_jobs.hpp"

namespace warpwalk {
namespace {

Memory bin(Device& device, const Column& column, int first, int count, Interval range, int columns,
           int rows) {
  static_assert(max_picture_side <= max_bins);
  constexpr int cells_per_slice = 1 << 16;
  Memory counts =
      Memory::filled(device, sizeof(unsigned) * (std::size_t{1} * columns * rows + 1), 0);
  const double scale = range.extent() > 0 ? rows / (range.extent() / 2) : 0;
  run_job(device, {columns, count / columns / cells_per_slice + 1}, job_threads(device),
          BinValues{column, first, count, columns, rows, static_cast<float>(range.low / 2),
                    static_cast<float>(std::min(scale, 1e38)), counts.data<unsigned>()});
  return counts;
}

}  // namespace

Picture draw_density(Device& device, const Column& column, int first, int count, Interval range,
                     int width, int height, float faintest) {
  Picture picture(device, width, height);
  const Memory counts = bin(device, column, first, count, range, width, height);
  const int radius = count / width < 24 ? 1 : 0;
  run_job_over(device, std::int64_t{width} * height,
               ShadeBins{counts.data<unsigned>(), width, height, radius, faintest,
                         picture.pixels.data<Colour>()});
  return picture;
}

std::vector<unsigned> histogram(Device& device, const Column& column, Interval range, int bins) {
  return bin(device, column, 0, column.length, range, 1, bins).download<unsigned>(bins);
}

}  // namespace warpwalk
