// The two paths that start on a CUDA device. Each has a stream of its own, so that the GL thread
// never waits behind the worker's kernels.
#include "app/gl/transfer.hpp"

#ifdef WARPWALK_HAS_CUDA

#include <cuda_gl_interop.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "gpu/base/error.hpp"
#include "gpu/device/cuda/check.hpp"

namespace warpwalk::gl {
namespace {

using cuda::check;

/// A picture is in host memory if a lesson runs on the CPU.
void copy_all(std::span<const Picture* const> pictures, void* to, const cuda::Stream& stream) {
  auto* next = static_cast<unsigned char*>(to);
  for (const Picture* picture : pictures) {
    check(cudaMemcpyAsync(next, picture->pixels.data(), picture->pixels.bytes(), cudaMemcpyDefault,
                          stream.get()),
          "copying a picture");
    next += picture->pixels.bytes();
  }
  // A picture may be freed as soon as this returns.
  stream.wait();
}

class Mapping {
 public:
  Mapping(cudaGraphicsResource_t resource, cudaStream_t stream)
      : resource_(resource), stream_(stream) {
    check(cudaGraphicsMapResources(1, &resource_, stream_), "mapping an OpenGL buffer");
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    if (cudaGraphicsUnmapResources(1, &resource_, stream_) != cudaSuccess) cudaGetLastError();
  }

  /// If OpenGL ran out of memory, the buffer is smaller than requested.
  void* data(std::size_t needed) const {
    void* address = nullptr;
    std::size_t bytes = 0;
    check(cudaGraphicsResourceGetMappedPointer(&address, &bytes, resource_),
          "finding an OpenGL buffer");
    if (bytes < needed) check(cudaErrorMemoryAllocation, "making an OpenGL buffer");
    return address;
  }

 private:
  cudaGraphicsResource_t resource_;
  cudaStream_t stream_;
};

class InteropTransfer final : public Transfer {
 public:
  InteropTransfer() {
    std::array<int, 8> devices{};
    unsigned count = 0;
    int current = 0;
    check(cudaGetDevice(&current), "asking which GPU is in use");
    const cudaError_t status =
        cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll);
    cudaGetLastError();
    count = status == cudaSuccess ? std::min<unsigned>(count, devices.size()) : 0;
    if (count == 0) throw Unavailable("It is not on the CUDA device.");
    if (std::count(devices.begin(), devices.begin() + count, current) == 0)
      throw Unavailable(fmt::format(
          "It is on another GPU: start Warpwalk with CUDA_VISIBLE_DEVICES={}.", devices[0]));
  }
  ~InteropTransfer() override { unregister(); }

  const char* path() const override { return "interop"; }

  /// Mapping waits for OpenGL's work on the GPU. Straight after that work it is free, and after
  /// CUDA's it would switch the GPU's context twice.
  void prepare() override {
    try {
      if (resource_ != nullptr && !mapping_) mapping_.emplace(resource_, stream_.get());
    } catch (const Unavailable&) {
      // The next `write` maps it, and reports the failure.
    }
  }

 private:
  void before_growing() override { unregister(); }

  void unregister() {
    mapping_.reset();
    if (resource_ != nullptr &&
        cudaGraphicsUnregisterResource(std::exchange(resource_, nullptr)) != cudaSuccess)
      cudaGetLastError();
  }

  void write(std::span<const Picture* const> pictures) override {
    if (resource_ == nullptr) {
      check(
          cudaGraphicsGLRegisterBuffer(&resource_, buffer(), cudaGraphicsRegisterFlagsWriteDiscard),
          "registering an OpenGL buffer");
    }
    if (!mapping_) mapping_.emplace(resource_, stream_.get());
    copy_all(pictures, mapping_->data(bytes_of(pictures)), stream_);
    mapping_.reset();
  }

  cuda::Stream stream_;
  cudaGraphicsResource_t resource_ = nullptr;
  std::optional<Mapping> mapping_;
};

class CopyTransfer final : public Transfer {
 public:
  const char* path() const override { return "copy"; }

 private:
  void write(std::span<const Picture* const> pictures) override {
    const std::size_t bytes = bytes_of(pictures);
    host_.resize(std::max(host_.size(), bytes));
    copy_all(pictures, host_.data(), stream_);
    glBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, static_cast<GLsizeiptr>(bytes), host_.data());
  }

  cuda::Stream stream_;
  std::vector<unsigned char> host_;
};

}  // namespace

std::unique_ptr<Transfer> open_interop_transfer() { return std::make_unique<InteropTransfer>(); }
std::unique_ptr<Transfer> open_copy_transfer() { return std::make_unique<CopyTransfer>(); }

}  // namespace warpwalk::gl

#endif
