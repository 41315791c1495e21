// The three paths by which a device's pictures reach an OpenGL buffer.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "app/gl/objects.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk::gl {

class Transfer {
 public:
  virtual ~Transfer() = default;

  /// "interop", "copy" or "cpu".
  virtual const char* path() const = 0;

  /// Puts the pictures, one after another, in the buffer, and leaves that bound for unpacking.
  /// The device must have finished them.
  void send(std::span<const Picture* const> pictures);
  /// Readies the buffer for the next pictures. OpenGL must not use it again before `send`.
  virtual void prepare() {}

 protected:
  /// The buffer is bound, and is large enough.
  virtual void write(std::span<const Picture* const> pictures) = 0;
  virtual void before_growing() {}

  GLuint buffer() const { return buffer_.name(); }

 private:
  Buffer buffer_;
  std::size_t capacity_ = 0;
};

std::size_t bytes_of(std::span<const Picture* const> pictures);

struct ChosenTransfer {
  std::unique_ptr<Transfer> transfer;
  std::string advice;  ///< Why it is not interop on a CUDA device, and how to get that.
};

/// `wanted` is auto, interop or copy. Each path is tested with a test pattern. It is an error if a
/// path that was named does not work.
ChosenTransfer choose_transfer(Device& device, std::string_view wanted);

// These throw `Unavailable` if they cannot work, and exist only in a build with CUDA.
std::unique_ptr<Transfer> open_interop_transfer();
std::unique_ptr<Transfer> open_copy_transfer();

}  // namespace warpwalk::gl
