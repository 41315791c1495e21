// Starts the jobs of the density image.
#include "gpu/raster/density.hpp"

#include "gpu/device/job.hpp"
#include "gpu/raster/density_jobs.hpp"

namespace warpwalk {

static_assert(max_picture_side <= max_bins);

Picture draw_density(Device& device, const Bins& bins, int height, float faintest) {
  const int width = bins.grid.slices;
  const std::int64_t pixels = std::int64_t{width} * height;
  Picture picture(device, width, height);
  const auto* counts = bins.counts.data<unsigned>();
  Memory merged;
  if (height != bins.grid.rows) {
    merged = Memory::filled(device, sizeof(unsigned) * (pixels + 1), 0);
    run_job_over(device, pixels,
                 MergeBins{counts, width, bins.grid.rows, height, merged.data<unsigned>()});
    counts = merged.data<unsigned>();
  }
  const int radius = bins.grid.count / width < 24 ? 1 : 0;
  const Extent tiles((width + ShadeBins::tile_columns - 1) / ShadeBins::tile_columns,
                     (height + ShadeBins::tile_rows - 1) / ShadeBins::tile_rows);
  run_job(device, tiles, job_threads(device),
          ShadeBins{counts, width, height, radius, faintest, picture.pixels.data<Colour>()});
  return picture;
}

std::vector<unsigned> histogram(Device& device, const Column& column, Interval range, int bins) {
  return bin_values(device, column, {0, column.length, 1, bins}, range)
      .counts.download<unsigned>(bins);
}

}  // namespace warpwalk
