// Reads PNG and JPEG, and writes PNG, with stb.
#include "app/io/image.hpp"

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>

#include "app/io/files.hpp"
#include "app/io/readers.hpp"
#include "gpu/labs/setting.hpp"
#include "gpu/runtime/error.hpp"
#include "gpu/runtime/format.hpp"

namespace warpwalk {

Input read_image(const Reading& reading) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(reading.bytes.data());
  const int size = static_cast<int>(std::min<std::size_t>(reading.bytes.size(), INT_MAX));
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(bytes, size, &width, &height, &channels) != 0 &&
      std::int64_t{width} * height > max_size) {
    reading.refuse(fmt::format("it is {} by {} pixels, and the limit is {}", width, height,
                               format_count(max_size)));
  }
  reading.progress.report("Reading the file", -1);
  const std::unique_ptr<unsigned char, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes, size, &width, &height, &channels, 4), stbi_image_free);
  if (pixels == nullptr)
    reading.refuse(
        fmt::format("it is not a whole PNG or JPEG picture ({})", stbi_failure_reason()));
  Input input;
  input.bytes.assign(reinterpret_cast<const char*>(pixels.get()), std::size_t{4} * width * height);
  input.image_width = width;
  return input;
}

void check_picture_name(const std::filesystem::path& path) {
  if (extension_of(path) != ".png")
    throw BadInput(
        fmt::format("Cannot tell how to write '{}'. End its name in .png.", path.string()));
}

void save_png(const Image& image, const std::filesystem::path& path) {
  std::vector<unsigned char> opaque;
  opaque.reserve(image.pixels.size() * 3);
  for (const Colour pixel : image.pixels) {
    for (const int shift : {0, 8, 16}) opaque.push_back(pixel >> shift & 0xFFU);
  }
  std::string encoded;
  const auto append = [](void* to, void* bytes, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(bytes), size);
  };
  if (stbi_write_png_to_func(append, &encoded, image.width, image.height, 3, opaque.data(),
                             image.width * 3) == 0) {
    throw OutOfMemory(
        fmt::format("There is no memory to encode {}. Use a lower resolution.", path.string()));
  }
  OutputFile file(path);
  file.write(encoded);
  file.commit();
}

}  // namespace warpwalk
