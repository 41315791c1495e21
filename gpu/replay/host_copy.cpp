// Reserves address space for the whole copy. Only the pages that are fetched take memory.
#include "gpu/replay/host_copy.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "gpu/base/error.hpp"

namespace warpwalk {

HostCopy::HostCopy(Device& device, void* original, std::size_t size)
    : device_(device),
      original_(static_cast<std::byte*>(original)),
      size_(size),
      data_(static_cast<std::byte*>(mmap(nullptr, size + 1, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))),
      is_fetched_((size + page_bytes - 1) / page_bytes) {
  if (data_ == MAP_FAILED) throw OutOfMemory(out_of_host_memory);
}

HostCopy::~HostCopy() { munmap(data_, size_ + 1); }

std::size_t HostCopy::bytes_in(std::size_t page) const {
  return std::min(page_bytes, size_ - page * page_bytes);
}

void HostCopy::fetch(std::uint64_t offset) {
  // A trace reads the whole cell of an access, and a cell may lie in two pages.
  constexpr std::uint64_t largest_cell = 64;
  const std::size_t last = std::min(offset + largest_cell, size_ - 1) / page_bytes;
  for (std::size_t page = (offset - std::min(offset, largest_cell)) / page_bytes; page <= last;
       ++page) {
    if (is_fetched_[page]) continue;
    device_.download(data_ + page * page_bytes, original_ + page * page_bytes, bytes_in(page));
    is_fetched_[page] = true;
  }
}

void HostCopy::fetch_all() {
  device_.download(data_, original_, size_);
  is_fetched_.assign(is_fetched_.size(), true);
}

void HostCopy::upload() const {
  for (std::size_t page = 0; page < is_fetched_.size(); ++page) {
    if (is_fetched_[page])
      device_.upload(original_ + page * page_bytes, data_ + page * page_bytes, bytes_in(page));
  }
}

bool HostCopy::operator==(const HostCopy& other) const {
  if (is_fetched_ != other.is_fetched_) return false;
  for (std::size_t page = 0; page < is_fetched_.size(); ++page) {
    const std::size_t first = page * page_bytes;
    if (is_fetched_[page] && std::memcmp(data_ + first, other.data_ + first, bytes_in(page)) != 0)
      return false;
  }
  return true;
}

}  // namespace warpwalk
