// Maps an anonymous file once as shared, and once as private.
#include "app/sources/recordings/program/scratch_copy.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {

ScratchCopy::ScratchCopy(std::size_t size) : size_(size) {
  const int file = memfd_create("warpwalk-replay", MFD_CLOEXEC);
  const auto map = [&](int flags) {
    void* const memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, flags, file, 0);
    return memory == MAP_FAILED ? nullptr : static_cast<std::byte*>(memory);
  };
  if (file >= 0 && ftruncate(file, static_cast<off_t>(size)) == 0) original_ = map(MAP_SHARED);
  if (original_ != nullptr) scratch_ = map(MAP_PRIVATE | MAP_NORESERVE);
  const int cause = errno;
  if (file >= 0) close(file);
  if (scratch_ != nullptr) return;
  if (original_ != nullptr) munmap(original_, size);
  throw OutOfMemory(fmt::format("Cannot get {} of memory to interpret a launch in: {}.",
                                format_bytes(size), std::strerror(cause)));
}

ScratchCopy::~ScratchCopy() {
  munmap(scratch_, size_);
  munmap(original_, size_);
}

void ScratchCopy::reset() { madvise(scratch_, size_, MADV_DONTNEED); }

}  // namespace warpwalk
