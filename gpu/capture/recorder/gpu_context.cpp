// Waits for one stream at a time, and copies memory out on a stream that waits for no other.
#include "gpu/capture/recorder/gpu_context.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

namespace warpwalk::recorder {

GpuContext::GpuContext() { error_ = set_up(); }

CUresult GpuContext::set_up() {
  const Driver& cuda = driver();
  CUdevice device = 0;
  std::array<char, 256> name{};
  int major = 0;
  int minor = 0;
  void* staging = nullptr;
  for (const CUresult result :
       {cuda.current_device(&device), cuda.device_name(name.data(), name.size() - 1, device),
        cuda.device_attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device),
        cuda.device_attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device),
        cuda.create_stream(&stream_, CU_STREAM_NON_BLOCKING),
        cuda.create_event(&start_, CU_EVENT_DEFAULT), cuda.create_event(&end_, CU_EVENT_DEFAULT),
        cuda.create_event(&filled_[0], CU_EVENT_DISABLE_TIMING),
        cuda.create_event(&filled_[1], CU_EVENT_DISABLE_TIMING),
        cuda.allocate_pinned(&staging, 2 * part_bytes, CU_MEMHOSTALLOC_PORTABLE)}) {
    if (result != CUDA_SUCCESS) return result;
  }
  name_ = name.data();
  architecture_ = 10 * major + minor;
  staging_ = static_cast<std::byte*>(staging);
  return CUDA_SUCCESS;
}

CUresult GpuContext::wait_for(CUstream stream) {
  using Clock = std::chrono::steady_clock;
  const Driver& cuda = driver();
  if (is_overdue_ && cuda.query_event(end_) == CUDA_ERROR_NOT_READY) return CUDA_ERROR_NOT_READY;
  CUresult result = cuda.record_event(end_, stream);
  if (result != CUDA_SUCCESS) return result;
  const Clock::time_point begin = Clock::now();
  while ((result = cuda.query_event(end_)) == CUDA_ERROR_NOT_READY) {
    const Clock::duration waited = Clock::now() - begin;
    if (waited > longest_wait) break;
    if (waited > std::chrono::milliseconds(2))
      std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  is_overdue_ = result == CUDA_ERROR_NOT_READY;
  return result;
}

std::int64_t GpuContext::nanoseconds() const {
  float milliseconds = 0;
  driver().milliseconds_between(&milliseconds, start_, end_);
  return std::llround(std::max(milliseconds, 0.0F) * 1e6);
}

bool GpuContext::read(CUdeviceptr address, std::uint64_t size, const Take& take) {
  const Driver& cuda = driver();
  const auto part_at = [&](std::uint64_t offset) {
    return std::span(staging_ + offset % (2 * part_bytes), std::min(part_bytes, size - offset));
  };
  const auto event_at = [&](std::uint64_t offset) { return filled_[offset / part_bytes % 2]; };
  const auto request = [&](std::uint64_t offset) {
    const std::span<std::byte> part = part_at(offset);
    return cuda.copy.succeeds(address_of(part.data()), address + offset, part.size(), stream_) &&
           cuda.record_event.succeeds(event_at(offset), stream_);
  };
  if (size > 0 && !request(0)) return false;
  for (std::uint64_t offset = 0; offset < size; offset += part_bytes) {
    const std::uint64_t next = offset + part_bytes;
    const bool has_failed = next < size && !request(next);
    if (!cuda.wait_for_event.succeeds(event_at(offset)) || has_failed) return false;
    // The program may free the memory next, so no copy may be left running.
    if (!take(offset, part_at(offset)))
      return next >= size || cuda.wait_for_event.succeeds(event_at(next));
  }
  return true;
}

}  // namespace warpwalk::recorder
