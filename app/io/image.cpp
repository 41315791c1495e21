// Reads PNG and JPEG, and writes PNG, with stb.
#include "app/io/image.hpp"

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>

#include "app/io/files.hpp"
#include "app/io/readers.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/setting.hpp"

namespace warpwalk {

using Pixels = std::unique_ptr<unsigned char, void (*)(void*)>;

Input read_image(const ReadRequest& request) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(request.bytes.data());
  const int size = static_cast<int>(std::min<std::size_t>(request.bytes.size(), INT_MAX));
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(bytes, size, &width, &height, &channels) != 0 &&
      std::int64_t{width} * height > max_size) {
    request.refuse(fmt::format("it is {} by {} pixels, and the limit is {}", width, height,
                               format_count(max_size)));
  }
  request.progress.report("Reading the file", -1);
  const Pixels pixels(stbi_load_from_memory(bytes, size, &width, &height, &channels, 4),
                      stbi_image_free);
  if (pixels == nullptr)
    request.refuse(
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

std::string encode_png(const Image& image, bool with_alpha) {
  const int channels = with_alpha ? 4 : 3;
  std::vector<unsigned char> bytes;
  bytes.reserve(image.pixels.size() * channels);
  for (const Colour pixel : image.pixels) {
    for (int channel = 0; channel < channels; ++channel)
      bytes.push_back(pixel >> 8 * channel & 0xFFU);
  }
  std::string encoded;
  const auto append = [](void* to, void* part, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(part), size);
  };
  if (stbi_write_png_to_func(append, &encoded, image.width, image.height, channels, bytes.data(),
                             image.width * channels) == 0)
    throw OutOfMemory("There is no memory to encode the picture. Use a lower resolution.");
  return encoded;
}

Image decode_png(std::string_view bytes) {
  Image image;
  int channels = 0;
  const Pixels pixels(stbi_load_from_memory(reinterpret_cast<const unsigned char*>(bytes.data()),
                                            static_cast<int>(bytes.size()), &image.width,
                                            &image.height, &channels, 4),
                      stbi_image_free);
  if (pixels == nullptr) return {};
  const auto* first = reinterpret_cast<const Colour*>(pixels.get());
  image.pixels.assign(first, first + std::ptrdiff_t{image.width} * image.height);
  return image;
}

void save_png(const Image& image, const std::filesystem::path& path) {
  write_file(path, encode_png(image, false));
}

}  // namespace warpwalk
