// Chooses a path by trying it.
#include "app/gl/transfer.hpp"

#include <fmt/core.h>

#include <array>
#include <numeric>

#include "gpu/base/error.hpp"
#include "gpu/base/remedies.hpp"

namespace warpwalk::gl {
namespace {

class CpuTransfer final : public Transfer {
 public:
  const char* path() const override { return "cpu"; }

 private:
  void write(std::span<const Picture* const> pictures) override {
    GLintptr offset = 0;
    for (const Picture* picture : pictures) {
      const auto bytes = static_cast<GLsizeiptr>(picture->pixels.bytes());
      glBufferSubData(GL_PIXEL_UNPACK_BUFFER, offset, bytes, picture->pixels.data());
      offset += bytes;
    }
  }
};

[[maybe_unused]] std::unique_ptr<Transfer> tested(Device& device,
                                                  std::unique_ptr<Transfer> transfer) {
  constexpr int side = 16;
  std::vector<Colour> pattern(std::size_t{side} * side);
  std::iota(pattern.begin(), pattern.end(), rgb(0x5AA9FF));
  const Picture picture(device, side, side);
  device.upload(picture.pixels.data(), pattern.data(), picture.pixels.bytes());
  device.synchronize();
  transfer->send(std::array{&picture});
  std::vector<Colour> arrived(pattern.size());
  glGetBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, static_cast<GLsizeiptr>(picture.pixels.bytes()),
                     arrived.data());
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
  if (arrived != pattern)
    throw Unavailable(fmt::format("The {} path corrupted a test pattern.", transfer->path()));
  return transfer;
}

}  // namespace

std::size_t bytes_of(std::span<const Picture* const> pictures) {
  std::size_t bytes = 0;
  for (const Picture* picture : pictures) bytes += picture->pixels.bytes();
  return bytes;
}

void Transfer::send(std::span<const Picture* const> pictures) {
  const std::size_t bytes = bytes_of(pictures);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer());
  if (bytes > capacity_) {
    before_growing();
    capacity_ = bytes + bytes / 2;
    glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(capacity_), nullptr,
                 GL_STREAM_DRAW);
  }
  try {
    write(pictures);
  } catch (const Unavailable& failure) {
    // The window cannot use a GPU whose pictures it cannot show, whatever the cause.
    throw DeviceLost(failure.what());
  }
}

ChosenTransfer choose_transfer([[maybe_unused]] Device& device, std::string_view wanted) {
#ifdef WARPWALK_HAS_CUDA
  if (device.backend() == Backend::cuda) {
    std::string advice;
    try {
      if (wanted != "copy") return {tested(device, open_interop_transfer()), ""};
    } catch (const Unavailable& failure) {
      advice =
          fmt::format("OpenGL ({}) shares no memory with CUDA, so each picture is copied. {} {}",
                      reinterpret_cast<const char*>(glGetString(GL_RENDERER)), failure.what(),
                      remedy::other_gpu);
      if (wanted == "interop") throw Unavailable("The interop path does not work here. " + advice);
    }
    return {tested(device, open_copy_transfer()), advice};
  }
#endif
  if (wanted != "auto") {
    throw Unavailable(fmt::format(
        "The {} path needs a CUDA device, and this run is on the CPU. Use --display auto.",
        wanted));
  }
  return {std::make_unique<CpuTransfer>(), ""};
}

}  // namespace warpwalk::gl
