// The block that one CPU thread is running, as its kernel sees it.
#pragma once

#include <cstdint>

#include "gpu/device/launch.hpp"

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
  int thread;        ///< The one that is running.
  int started;       ///< How many have begun.
  const int* order;  ///< In which they do.
  const Index3* thread_indices;
  ThreadState* states;
  unsigned char* shared;
  Watch* watch;
  Supervision supervision;

  /// Makes the next unstarted thread the running one, if there is one.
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

/// Runs one thread after another until all have started. A thread that has to wait suspends the
/// loop with it, and the scheduler calls the loop again on another stack.
using ThreadLoop = void (*)(void** arguments);

/// Lets the block that is being waited for, which another CPU thread has, get on.
void yield();

/// Lets the block's other threads have a turn, if their order is shuffled.
void give_way();

void wait_at_barrier(int line, const char* file);

/// Posts a value and waits for the lanes of `mask`. Returns what each lane of the warp posted,
/// with zero for a lane that took no part; that stays valid until this thread waits again.
const std::uint64_t* exchange_in_warp(unsigned mask, std::uint64_t value);

}  // namespace warpwalk::cpu
