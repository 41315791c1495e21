// Launches the job of the matrix view.
#include "gpu/raster/image.hpp"

#include "gpu/device/job.hpp"

namespace warpwalk {

Picture draw_image(Device& device, const BufferView& view, Interval range, Sampling across,
                   Sampling down) {
  Picture picture(device, across.pixels, down.pixels);
  run_job_over(device, std::int64_t{across.pixels} * down.pixels,
               SampleImage{column_of(view, 0), view.info->width,
                           view.info->type.field_count() == 4 && view.info->type.size == 4,
                           static_cast<float>(range.low),
                           static_cast<float>(range.extent() > 0 ? 1 / range.extent() : 0), across,
                           down, picture.pixels.data<Colour>()});
  return picture;
}

}  // namespace warpwalk
