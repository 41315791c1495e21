// Owns one allocation on a device.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "gpu/device/device.hpp"

namespace warpwalk {

class Memory {
 public:
  Memory() = default;
  Memory(Device& device, std::size_t bytes)
      : device_(&device), data_(bytes > 0 ? device.allocate(bytes) : nullptr), bytes_(bytes) {}
  Memory(Memory&& other) noexcept { swap(other); }
  Memory& operator=(Memory&& other) noexcept {
    Memory(std::move(other)).swap(*this);
    return *this;
  }
  ~Memory() {
    if (data_ != nullptr) device_->release(data_);
  }

  static Memory filled(Device& device, std::size_t bytes, unsigned char byte) {
    Memory memory(device, bytes);
    device.fill(memory.data_, byte, bytes);
    return memory;
  }

  template <class T>
  static Memory holding(Device& device, const std::vector<T>& values) {
    Memory memory(device, values.size() * sizeof(T));
    device.upload(memory.data_, values.data(), memory.bytes_);
    return memory;
  }

  template <class T = unsigned char>
  T* data() const {
    return static_cast<T*>(data_);
  }

  std::size_t bytes() const { return bytes_; }

  template <class T>
  std::vector<T> download(std::size_t count) const {
    std::vector<T> values(count);
    if (count > 0) device_->download(values.data(), data_, count * sizeof(T));
    return values;
  }

 private:
  void swap(Memory& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
  }

  Device* device_ = nullptr;
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace warpwalk
