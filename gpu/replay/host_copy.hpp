// A copy of a device's memory for the interpreter, whose pages are downloaded when first used.
#pragma once

#include <cstddef>
#include <vector>

#include "gpu/device/device.hpp"
#include "gpu/ptx/memory.hpp"

namespace warpwalk {

class HostCopy final : public ptx::PageSource {
 public:
  /// `original` must not change while pages are fetched. Throws `OutOfMemory`.
  HostCopy(Device& device, void* original, std::size_t size);
  HostCopy(const HostCopy&) = delete;
  HostCopy& operator=(const HostCopy&) = delete;
  ~HostCopy() override;

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }

  void fetch(std::uint64_t offset) override;
  /// Call it before any other page is fetched.
  void fetch_all();
  /// Writes the fetched pages to the original.
  void upload() const;
  /// Whether both have fetched the same pages, and now hold the same bytes in them.
  bool operator==(const HostCopy& other) const;

 private:
  static constexpr std::size_t page_bytes = 1 << 14;

  std::size_t bytes_in(std::size_t page) const;

  Device& device_;
  std::byte* original_;
  std::size_t size_;
  std::byte* data_;
  std::vector<bool> is_fetched_;
};

}  // namespace warpwalk
