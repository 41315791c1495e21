// Finds each lane's buffer, and adds one to the cells that it loads.
#include "gpu/ptx/trace/read_counter.hpp"

#include <algorithm>

namespace warpwalk::ptx {

void ReadCounter::access(const Executed& done, const MemoryAccess& access) {
  if (done.instruction->op != Op::load || access.faulty != 0) return;
  const int width = done.instruction->width();
  for_lanes(access.global & ~access.outside, [&](int lane) {
    const std::uint64_t address = access.address(lane);
    if (buffer_ == nullptr || address - buffer_->address >= buffer_->bytes()) {
      buffer_ = find_buffer(buffers_, address);
      if (buffer_ == nullptr) return;
      std::vector<std::uint32_t>& counts = flow_.read_counts[buffer_->buffer];
      counts.resize(buffer_->length);
      counts_ = counts.data();
    }
    const std::uint64_t size = buffer_->info->type.size;
    const std::uint64_t offset = address - buffer_->address;
    const std::uint64_t end = std::min(offset + width, buffer_->bytes());
    for (std::uint64_t cell = offset / size; cell * size < end; ++cell) ++counts_[cell];
  });
}

}  // namespace warpwalk::ptx
