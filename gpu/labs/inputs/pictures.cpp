// Uploads a loaded picture, or starts its generator.
#include "gpu/labs/inputs/pictures.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/device/job.hpp"
#include "gpu/labs/inputs/scenes.hpp"

namespace warpwalk {

void add_picture(InputSetup& made, const char* name) {
  const int size = made.settings.whole("size");
  const int width = made.input != nullptr
                        ? made.input->image_width
                        : std::min(static_cast<int>(std::lround(std::sqrt(1.5 * size))), size);
  const int height = size / width;
  made.settings.set("size", std::to_string(width * height));
  Memory memory(made.device, sizeof(uchar4) * width * height);
  if (made.input != nullptr) {
    made.device.upload(memory.data(), made.input->bytes.data(), memory.bytes());
  } else {
    run_job_over(made.device, std::int64_t{width} * height,
                 GeneratePicture{memory.data<uchar4>(), width, height, made.seed()});
  }
  made.buffers.push_back(
      {{.name = name, .type = element_type<uchar4>, .width = width}, std::move(memory)});
}

}  // namespace warpwalk
