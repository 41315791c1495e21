// The state of the stand-in runtime, and what every call of it does first and last.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "gpu/capture/standin/launch_cache.hpp"
#include "gpu/capture/standin/modules.hpp"

namespace warpwalk::standin {

using Clock = std::chrono::steady_clock;

struct Stream {
  using Attribute = std::array<std::byte, 64>;

  unsigned flags = 0;
  int priority = 0;
  std::map<int, Attribute> attributes;
};

struct Event {
  bool is_timed;
  std::optional<Clock::time_point> recorded;
};

struct Pool {
  /// By `cudaMemPoolAttr`.
  std::array<std::uint64_t, cudaMemPoolAttrUsedMemHigh + 1> attributes = {0, 1, 1, 1};
};

/// What cudaDeviceReset forgets, besides memory.
struct Context {
  std::map<cudaStream_t, Stream> streams = {
      {nullptr, {}}, {cudaStreamLegacy, {}}, {cudaStreamPerThread, {}}};
  std::map<cudaEvent_t, Event> events;
  /// By `cudaLimit`.
  std::array<std::size_t, cudaLimitPersistingL2CacheSize + 1> limits = {1024, 1 << 20, 8 << 20, 2,
                                                                        2048, 64,      0};
  unsigned flags = 0;
  cudaFuncCache cache_preference = cudaFuncCachePreferNone;
  Allocation* heap = nullptr;
  Allocation* grid_workspace = nullptr;
  /// A launch's fault. As on a GPU, the host learns of it when it next waits for the device, and
  /// from then on every call that needs the device returns it.
  cudaError_t fault = cudaSuccess;
  bool is_fault_known = false;
};

/// Work is done within the call that asks for it, so streams have nothing to order.
struct Runtime {
  std::timed_mutex mutex;  ///< Guards all the rest.
  Recording recording;
  DeviceMemory memory{recording};
  Modules modules{recording, memory};
  LaunchCache launches{memory};
  /// An own lab interprets its launches itself, in place of `launches`.
  std::function<TimedResult(ptx::Kernel&, const ptx::KernelLaunch&, format::Launch&)> run_launch;
  Context context;
  std::map<cudaMemPool_t, Pool> pools;
  cudaMemPool_t default_pool = nullptr;
  cudaMemPool_t current_pool = nullptr;
  std::string printed;    ///< By kernels, and not yet flushed.
  double time_limit = 0;  ///< In seconds.
  Clock::time_point deadline = Clock::time_point::max();
  std::uintptr_t last_handle = 0x1000;

  Runtime();

  template <class Handle>
  Handle new_handle() {
    return reinterpret_cast<Handle>(last_handle += 16);
  }
  /// Throws `CallError` if there is none.
  Stream& stream(cudaStream_t handle);
  void flush_printed();

  /// Records the failure, and ends the process at once.
  [[noreturn]] void stop(const format::Failure& failure, int status);
  [[noreturn]] void stop_at_time_limit(Place place);
  [[noreturn]] void stop_for_feature(std::string_view feature);
};

constexpr int time_limit_status = 124;

/// It is never destroyed, since the program's destructors may still call it.
Runtime& runtime();

/// The call that this thread is in, or null.
const char* current_call();
cudaError_t& last_error();

enum class Needs : std::uint8_t {
  nothing,  ///< It works even after a fault.
  device,
  results,  ///< It waits for the device, so it learns of a fault and flushes what kernels printed.
};

/// Runs the body of the call `name` under the lock. A `CallError` becomes a finding and the result.
cudaError_t serve(const char* name, Needs needs, const std::function<void(Runtime&)>& body);

/// A call that only gives a value.
template <class T, class Value>
cudaError_t answer(const char* name, T* result, Value value) {
  return serve(name, Needs::nothing, [&](Runtime&) { result_at(result) = value; });
}

}
