// The interface to a CUDA GPU or to the CPU: memory, launches and library calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gpu/base/progress.hpp"
#include "gpu/device/launch.hpp"

namespace warpwalk {

/// Work is queued in order. Threads may share a device, but `time` then counts the work of all.
class Device {
 public:
  virtual ~Device() = default;

  virtual Backend backend() const = 0;
  virtual std::string name() const = 0;
  virtual std::size_t free_bytes() const = 0;

  /// Use `Memory` instead of these two.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;

  virtual void fill(void* to, unsigned char byte, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void upload(void* to, const void* host, std::size_t bytes) = 0;
  /// Waits for all earlier work.
  virtual void download(void* host, const void* from, std::size_t bytes) = 0;
  virtual void synchronize() = 0;

  virtual void launch(const Launch& launch, const Progress& progress) = 0;
  virtual void sort_pairs(std::uint64_t* keys, int* values, int count, int bits) = 0;
  virtual void sort_pairs(unsigned* keys, int* values, int count, int bits) = 0;
  virtual void exclusive_scan(const int* input, int* output, int count) = 0;
  /// The compute capability, such as 90. It is 0 on the CPU.
  virtual int capability() const { return 0; }
  /// The `cudaStream_t` that the work is queued on; null on the CPU.
  virtual void* stream() const { return nullptr; }

  /// The device time, in seconds, of the work that `work` queues.
  virtual double time(const std::function<void()>& work) = 0;
};

const char* backend_name(Backend backend);

std::unique_ptr<Device> open_cpu_device();

/// Throws `Unavailable` if there is no GPU. The message says how to enable one.
std::unique_ptr<Device> open_cuda_device();
/// Warpwalk uses the first.
std::vector<std::string> cuda_device_names();

}  // namespace warpwalk
