// The state of the block that one CPU thread is running.
#pragma once

#include <cstdint>

#include "gpu/device/cpu/context.hpp"
#include "gpu/device/supervisor.hpp"

namespace warpwalk::cpu {

struct Index3 {
  unsigned x;
  unsigned y;
  unsigned z;
};

/// A thread's place in its block.
struct ThreadId {
  Index3 index;
  int number;
};

enum class Waits : std::uint8_t { nothing, barrier, warp };

struct alignas(64) Thread {
  ThreadId id{};
  Context context{};
  std::uint64_t posted = 0;
  unsigned mask = 0;
  Waits waits = Waits::nothing;
};

struct Block {
  ThreadId thread;  ///< The running thread.
  Index3 block_index;
  Index3 block_dim;
  Index3 grid_dim;
  unsigned number;
  int threads;
  int started;            ///< The number of threads that have started.
  const ThreadId* order;  ///< The order in which the threads start.
  Thread* const* due;     ///< The threads that have been woken and have not run yet.
  Thread* const* due_end;
  int at_barrier;
  int barrier_line;
  const char* barrier_file;
  ThreadState* states;
  unsigned char* shared;
  Supervisor* supervisor;  ///< Null if the launch has none.
};

extern constinit thread_local Block running;

/// Gives the threads that have not started a new stack, or else returns to the scheduler.
void suspend_last(Waits reason);

/// Switches straight to the next thread that is due.
[[gnu::always_inline]] inline void suspend(Waits reason) {
  Thread* const* const due = running.due;
  if (due == running.due_end) [[unlikely]]
    return suspend_last(reason);
  Thread& self = *due[-1];
  const Thread& next = **due;
  running.due = due + 1;
  running.thread = next.id;
  self.waits = reason;
  switch_context(&self.context, &next.context);
}

/// Ends the running thread, if any, and returns as one that has yet to start. That may be a thread
/// of a later block.
[[gnu::always_inline]] inline void start_thread() {
  if (running.started < running.threads) {
    running.thread = running.order[running.started++];
  } else {
    suspend(Waits::nothing);
  }
}

/// Calls `start_thread` and the kernel in turn, and never returns. When a thread has to wait, the
/// loop is suspended with it, and the scheduler calls the loop again on another stack.
using ThreadLoop = void (*)(void** arguments);

/// For spin-waits: lets the block that is being waited for run on its own CPU thread.
void yield();

[[gnu::always_inline]] inline void wait_at_barrier(int line, const char* file) {
  running.barrier_line = line;
  running.barrier_file = file;
  ++running.at_barrier;
  suspend(Waits::barrier);
}

/// Posts a value and waits for the lanes of `mask`. Returns the value of each lane of the warp,
/// with zero for a lane that did not take part. The array is valid until this thread waits again.
const std::uint64_t* exchange_in_warp(unsigned mask, std::uint64_t value);

}  // namespace warpwalk::cpu
