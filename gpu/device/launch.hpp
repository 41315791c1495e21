// A kernel launch in the form that both back ends take.
#pragma once

#include <cstdint>

#include "gpu/device/watch.hpp"

namespace warpwalk {

enum class Backend : std::uint8_t { cpu, cuda };

struct Extent {
  unsigned x = 1;
  unsigned y = 1;
  unsigned z = 1;

  constexpr Extent() = default;
  constexpr Extent(std::int64_t across, std::int64_t down = 1, std::int64_t deep = 1)
      : x(static_cast<unsigned>(across)),
        y(static_cast<unsigned>(down)),
        z(static_cast<unsigned>(deep)) {}

  constexpr std::int64_t count() const { return std::int64_t{x} * y * z; }
};

/// How a `Span` or `Shared` argument is passed to the kernel.
struct RawSpan {
  void* data;         ///< Global memory.
  int shared_offset;  ///< Shared memory: bytes from the start of the block's arrays.
  int size;
  int buffer;
  int watch_begin;  ///< A range that covers all watched cells, to reject most accesses quickly.
  int watch_count;
};

enum class Supervision : std::uint8_t {
  none,      ///< Full speed.
  barriers,  ///< Barriers are counted, and can stop the launch.
  accesses,  ///< The uses of spans are noted or counted too.
};

/// The order in which the CPU runs blocks and threads. A GPU may use any order.
struct ThreadOrder {
  enum class Kind : std::uint8_t {
    forwards,
    backwards,
    shuffled,  ///< Interpreted threads are also interleaved at every read.
  };

  Kind kind = Kind::forwards;
  unsigned seed = 0;
  /// How many blocks of an interpreted launch run together, one barrier at a time.
  int resident_blocks = 1;
};

struct Launch {
  /// A `__global__` function on CUDA, a `cpu::ThreadLoop` on the CPU.
  const void* code;
  Extent grid;
  Extent block;
  void** arguments;  ///< The address of each argument, as `cudaLaunchKernel` takes them.
  int shared_bytes = 0;
  /// With any, the first argument is the address of a `Supervisor`.
  Supervision supervision = Supervision::none;
  ThreadOrder order;
};

constexpr int warp_size = 32;

/// The counters of one supervised thread.
struct ThreadState {
  int barriers;
  unsigned accesses;
};

/// The bytes of a CUDA block's shared memory that come before its `ThreadState`s.
constexpr int supervisor_header_bytes = 16;

/// The offset of a supervised CUDA block's own arrays: after the supervisor's data, on bank 0.
WARPWALK_BOTH constexpr int supervisor_bytes(int threads) {
  return (supervisor_header_bytes + static_cast<int>(sizeof(ThreadState)) * threads + 127) / 128 *
         128;
}

}  // namespace warpwalk
