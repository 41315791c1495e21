// The state of the block that one CPU thread is running.
#pragma once

#include <cstdint>

#include "gpu/device/supervisor.hpp"

namespace warpwalk::cpu {

struct Index3 {
  unsigned x;
  unsigned y;
  unsigned z;
};

struct Block {
  Index3 thread_index;
  Index3 block_index;
  Index3 block_dim;
  Index3 grid_dim;
  unsigned number;
  int threads;
  int thread;        ///< The running thread.
  int started;       ///< The number of threads that have started.
  const int* order;  ///< The order in which the threads start.
  const Index3* thread_indices;
  ThreadState* states;
  unsigned char* shared;
  Supervisor* supervisor;  ///< Null if the launch has none.

  /// Switches to the next thread that has not started. Returns false if there is none.
  bool start_thread() {
    if (started == threads) return false;
    switch_to(order[started++]);
    return true;
  }

  void switch_to(int next) {
    thread = next;
    thread_index = thread_indices[next];
  }
};

extern constinit thread_local Block running;

/// Runs one thread after another until all have started. When a thread has to wait, the loop is
/// suspended with it, and the scheduler calls the loop again on another stack.
using ThreadLoop = void (*)(void** arguments);

/// For spin-waits: lets the block that is being waited for run on its own CPU thread.
void yield();

void wait_at_barrier(int line, const char* file);

/// Posts a value and waits for the lanes of `mask`. Returns the value of each lane of the warp,
/// with zero for a lane that did not take part. The array is valid until this thread waits again.
const std::uint64_t* exchange_in_warp(unsigned mask, std::uint64_t value);

}  // namespace warpwalk::cpu
