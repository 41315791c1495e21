// What the recorder keeps in one of the program's contexts: a stream, events and pinned memory.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "gpu/capture/recorder/driver.hpp"

namespace warpwalk::recorder {

/// The context must be current. It frees these resources itself, when it is destroyed.
class GpuContext {
 public:
  /// A kernel may be waiting for something that the program has yet to do, so no wait is endless.
  static constexpr std::chrono::seconds longest_wait{10};

  GpuContext();

  /// Why it could not be set up.
  CUresult error() const { return error_; }
  const std::string& name() const { return name_; }
  int architecture() const { return architecture_; }

  /// Waits for all that the stream has been given. `CUDA_ERROR_NOT_READY` if that takes too long,
  /// and then at once, until the work that was too slow has ended.
  CUresult wait_for(CUstream stream);
  void start_timer(CUstream stream) const { driver().record_event(start_, stream); }
  /// From `start_timer` to the latest `wait_for`.
  std::int64_t nanoseconds() const;

  using Take = std::function<bool(std::uint64_t offset, std::span<const std::byte> bytes)>;
  /// Passes memory of any kind to `take` in whole pages, until it returns false. Returns false if
  /// the memory cannot be read.
  bool read(CUdeviceptr address, std::uint64_t size, const Take& take);

 private:
  static constexpr std::uint64_t part_bytes = 2 << 20;

  CUresult set_up();

  CUresult error_;
  std::string name_;
  int architecture_ = 0;
  CUstream stream_ = nullptr;
  CUevent start_ = nullptr;
  CUevent end_ = nullptr;
  bool is_overdue_ = false;
  /// Two parts: one is filled while the other is stored.
  std::byte* staging_ = nullptr;
  std::array<CUevent, 2> filled_{};
};

}  // namespace warpwalk::recorder
