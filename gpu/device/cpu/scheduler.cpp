// Runs a block's threads in a loop, and as fibers from the moment that one of them has to wait.
#include "gpu/device/cpu/scheduler.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstring>
#include <new>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "gpu/base/error.hpp"
#include "gpu/device/cpu/block.hpp"
#include "gpu/device/thread_order.hpp"

#ifdef WARPWALK_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

namespace warpwalk::cpu {

constinit thread_local Block running{};

namespace {

// Boost's `fiber` unwinds with an exception when it is dropped. Stopping at a barrier drops every
// thread of the grid, so the raw contexts are used: a kernel's frames own nothing.
namespace context = boost::context::detail;

using Order = ThreadOrder::Kind;

class Stack {
 public:
  Stack() : memory_(boost::context::protected_fixedsize_stack(bytes).allocate()) {}
  Stack(Stack&& other) noexcept : memory_(std::exchange(other.memory_, {})) {}
  ~Stack() {
    if (memory_.sp != nullptr) boost::context::protected_fixedsize_stack().deallocate(memory_);
  }

  /// Stacks of one size would all begin in one cache set, so each is given its own `skew`.
  context::fcontext_t begin(void (*function)(context::transfer_t), std::size_t skew) const {
    const std::size_t unused = skew % 64 * 64;
#ifdef WARPWALK_SANITIZE
    // A thread that was dropped at a barrier has left its stack frames poisoned.
    __asan_unpoison_memory_region(static_cast<char*>(memory_.sp) - bytes, bytes);
#endif
    return context::make_fcontext(static_cast<char*>(memory_.sp) - unused, bytes - unused,
                                  function);
  }

 private:
  static constexpr std::size_t bytes = std::size_t{64} * 1024;
  boost::context::stack_context memory_;
};

class Scheduler {
 public:
  void prepare(const Launch& launch) {
    launch_ = &launch;
    const auto count = static_cast<std::size_t>(launch.block.count());
    const std::size_t lanes = (count + warp_size - 1) / warp_size * warp_size;
    threads_.assign(lanes, {});
    delivered_.resize(lanes);
    states_.resize(count);
    indices_.resize(count);
    for (unsigned thread = 0; thread < count; ++thread) {
      indices_[thread] = unflatten(thread, launch.block);
    }
    shared_.resize(launch.shared_bytes / sizeof(std::max_align_t) + 1);
    running.block_dim = {launch.block.x, launch.block.y, launch.block.z};
    running.grid_dim = {launch.grid.x, launch.grid.y, launch.grid.z};
    running.threads = static_cast<int>(count);
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    if (launch.order.kind == Order::backwards) std::reverse(order_.begin(), order_.end());
    running.order = order_.data();
    running.thread_indices = indices_.data();
    running.states = states_.data();
    running.shared = reinterpret_cast<unsigned char*>(shared_.data());
    running.supervisor = launch.supervision == Supervision::none
                             ? nullptr
                             : *static_cast<Supervisor**>(launch.arguments[0]);
  }

  void begin_block(unsigned number) {
    running.number = number;
    running.block_index = unflatten(number, launch_->grid);
    running.started = 0;
    if (launch_->order.kind == Order::shuffled)
      shuffle_order(launch_->order, number, random_, order_);
    std::memset(running.shared,
                running.supervisor != nullptr ? running.supervisor->fill : unwritten_byte,
                launch_->shared_bytes);
    if (launch_->supervision == Supervision::accesses) std::ranges::fill(states_, ThreadState{});

    at_barrier_ = in_warp_ = passed_ = 0;
  }

  /// Runs the block to its next barrier. Returns false at its end.
  bool advance() {
    if (running.started < running.threads) {
      for (std::size_t stack = 0; running.started < running.threads; ++stack) {
        if (stack == stacks_.size()) stacks_.emplace_back();
        resume(stacks_[stack].begin(run_threads, stack));
      }
    } else if (!pass_barrier(++passed_)) {
      std::ranges::fill(threads_, Thread{});
      return false;
    }
    while (in_warp_ > 0) {
      if (!release_warps(false)) release_warps(true);
    }
    // Threads that have returned count as arrived, as they do on the GPU.
    return at_barrier_ > 0;
  }

  void wait_at_barrier(int line, const char* file) {
    barrier_line_ = line;
    barrier_file_ = file;
    ++at_barrier_;
    suspend(Waits::barrier);
  }

  const std::uint64_t* exchange(unsigned mask, std::uint64_t value) {
    const int thread = running.thread;
    threads_[thread].mask = mask;
    threads_[thread].posted = value;
    ++in_warp_;
    suspend(Waits::warp);
    return &delivered_[thread - thread % warp_size];
  }

 private:
  enum class Waits : std::uint8_t { nothing, barrier, warp };

  struct Thread {
    context::fcontext_t context = nullptr;
    std::uint64_t posted = 0;
    unsigned mask = 0;
    Waits waits = Waits::nothing;
  };

  static Index3 unflatten(unsigned number, Extent extent) {
    if (number < extent.x) return {number, 0, 0};
    return {number % extent.x, number / extent.x % extent.y, number / extent.x / extent.y};
  }

  static void run_threads(context::transfer_t from) {
    auto& self = *static_cast<Scheduler*>(from.data);
    self.home_ = from.fctx;
    reinterpret_cast<ThreadLoop>(const_cast<void*>(self.launch_->code))(self.launch_->arguments);
    context::jump_fcontext(self.home_, nullptr);
  }

  void resume(context::fcontext_t fiber) {
    const context::transfer_t back = context::jump_fcontext(fiber, this);
    if (back.data != nullptr) static_cast<Thread*>(back.data)->context = back.fctx;
  }

  void suspend(Waits reason) {
    Thread& thread = threads_[running.thread];
    thread.waits = reason;
    home_ = context::jump_fcontext(home_, &thread).fctx;
  }

  void wake(int thread) {
    threads_[thread].waits = Waits::nothing;
    running.switch_to(thread);
    resume(threads_[thread].context);
  }

  void wake_all(Waits reason) {
    for (const int thread : order_) {
      if (threads_[thread].waits == reason) wake(thread);
    }
  }

  /// Wakes each group of lanes that is complete. With `force`, a group does not wait for lanes
  /// that are stuck elsewhere: a wrong kernel gives a wrong answer instead of hanging.
  bool release_warps(bool force) {
    bool released = false;
    for (int first = 0; first < running.threads; first += warp_size) {
      const unsigned ready = ready_lanes(first, force);
      for (int lane = 0; lane < warp_size; ++lane) {
        delivered_[first + lane] = (ready >> lane & 1U) != 0 ? threads_[first + lane].posted : 0;
      }
      for (int lane = 0; lane < warp_size; ++lane) {
        if ((ready >> lane & 1U) == 0) continue;
        --in_warp_;
        wake(first + lane);
        released = true;
      }
    }
    return released;
  }

  unsigned ready_lanes(int first, bool force) const {
    unsigned ready = 0;
    unsigned seen = 0;
    for (int leader = 0; leader < warp_size; ++leader) {
      if (threads_[first + leader].waits != Waits::warp || (seen >> leader & 1U) != 0) continue;
      const unsigned mask = threads_[first + leader].mask;
      unsigned arrived = 0;
      unsigned alive = 0;
      for (int lane = 0; lane < warp_size; ++lane) {
        const Thread& thread = threads_[first + lane];
        if (thread.waits != Waits::nothing) alive |= 1U << lane;
        if (thread.waits == Waits::warp && thread.mask == mask) arrived |= 1U << lane;
      }
      seen |= arrived;
      if (force || (mask & alive & ~arrived) == 0) ready |= arrived;
    }
    return ready;
  }

  /// Returns false if the block is to stop here.
  bool pass_barrier(int passed) {
    Supervisor* supervisor = running.supervisor;
    if (supervisor != nullptr && passed <= max_barriers) {
      if (passed == supervisor->stop) {
        save_shared(*supervisor);
        return false;
      }
      if (supervisor->barrier_places != nullptr) count_barrier(*supervisor, passed);
    }
    at_barrier_ = 0;
    wake_all(Waits::barrier);
    return true;
  }

  void count_barrier(Supervisor& supervisor, int passed) const {
    // A block passes its barriers in order, so the count is at least `passed - 1` already.
    std::atomic_ref count(supervisor.barriers);
    int before = passed - 1;
    if (count.load() == before && count.compare_exchange_strong(before, passed)) {
      supervisor.barrier_places[passed - 1] = place_at(barrier_line_, barrier_file_);
    }
  }

  static void save_shared(const Supervisor& supervisor) {
    for (int index = 0; index < supervisor.shared_count; ++index) {
      const Supervisor::SharedArray& array = supervisor.shared[index];
      std::memcpy(array.saved + std::size_t{running.number} * array.bytes,
                  running.shared + array.offset, array.bytes);
    }
  }

  const Launch* launch_ = nullptr;
  std::vector<Stack> stacks_;
  std::vector<Thread> threads_;
  std::vector<std::uint64_t> delivered_;
  std::vector<ThreadState> states_;
  std::vector<Index3> indices_;
  std::vector<std::max_align_t> shared_;
  context::fcontext_t home_ = nullptr;
  int at_barrier_ = 0;
  int in_warp_ = 0;
  int passed_ = 0;
  std::vector<int> order_;
  std::minstd_rand random_;
  int barrier_line_ = 0;
  const char* barrier_file_ = "";
};

thread_local Scheduler scheduler;

unsigned block_number(const Launch& launch, std::int64_t nth) {
  return static_cast<unsigned>(launch.order.kind == Order::backwards ? launch.grid.count() - 1 - nth
                                                                     : nth);
}

}  // namespace

void yield() { std::this_thread::yield(); }

void wait_at_barrier(int line, const char* file) { scheduler.wait_at_barrier(line, file); }

const std::uint64_t* exchange_in_warp(unsigned mask, std::uint64_t value) {
  return scheduler.exchange(mask, value);
}

void run_grid(const Launch& launch, const Progress& progress) {
  constexpr std::int64_t threads_per_batch = 4096;
  const std::int64_t blocks = launch.grid.count();
  // Jobs use blocks of one thread, each with a long loop.
  const std::int64_t batch =
      launch.block.count() == 1 ? 1 : threads_per_batch / launch.block.count();
  std::atomic<std::int64_t> next = 0;
  std::atomic<bool> stopped = false;
  std::atomic<bool> starved = false;
#pragma omp parallel if (blocks > batch)
  try {
    scheduler.prepare(launch);
    for (std::int64_t first = 0; !stopped && (first = next.fetch_add(batch)) < blocks;) {
      for (std::int64_t block = first; block < std::min(first + batch, blocks); ++block) {
        scheduler.begin_block(block_number(launch, block));
        while (scheduler.advance()) {
        }
      }
      if (progress.cancelled()) stopped = true;
    }
  } catch (const std::bad_alloc&) {
    stopped = starved = true;
  }
  if (starved) {
    throw OutOfMemory(
        "There is no memory for the stacks of a block's threads. Use a smaller block.");
  }
  if (stopped) throw Cancelled();
}

}  // namespace warpwalk::cpu
