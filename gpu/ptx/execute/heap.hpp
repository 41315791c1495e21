// The device's malloc. All its state is in the heap's own bytes, so a recording holds that too.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace warpwalk::ptx {

/// A kernel may have overwritten any of the bytes, so no offset that is read from them is trusted.
class Heap {
 public:
  /// `will_write` gets the offset of 8 bytes that are about to change.
  Heap(std::span<std::byte> bytes, std::function<void(std::uint64_t)> will_write)
      : bytes_(bytes), will_write_(std::move(will_write)) {}

  /// The offset of the memory, or 0 if there is no room.
  std::uint64_t allocate(std::uint64_t size);
  /// False if this is not the offset of live memory.
  bool release(std::uint64_t offset);

 private:
  std::uint64_t get(std::uint64_t offset) const;
  void set(std::uint64_t offset, std::uint64_t value);

  std::span<std::byte> bytes_;
  std::function<void(std::uint64_t)> will_write_;
};

}  // namespace warpwalk::ptx
