// Memory whose changes can be undone at the cost of only the pages that were written.
#pragma once

#include <cstddef>
#include <span>

namespace warpwalk {

/// Two mappings of the same pages. The second is copy-on-write.
class ScratchCopy {
 public:
  /// `size` is above 0. Throws `OutOfMemory`.
  explicit ScratchCopy(std::size_t size);
  ScratchCopy(const ScratchCopy&) = delete;
  ScratchCopy& operator=(const ScratchCopy&) = delete;
  ~ScratchCopy();

  std::span<std::byte> original() const { return {original_, size_}; }
  /// It equals the original, even as that changes, except in pages written since `reset`.
  std::span<std::byte> scratch() const { return {scratch_, size_}; }
  void reset();

 private:
  std::byte* original_ = nullptr;
  std::byte* scratch_ = nullptr;
  std::size_t size_;
};

}  // namespace warpwalk
