// Runs a block's threads in a loop, and as fibers from the moment that one of them has to wait.
#include "gpu/device/cpu/scheduler.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <new>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "gpu/base/error.hpp"
#include "gpu/device/cpu/block.hpp"
#include "gpu/device/cpu/stack.hpp"
#include "gpu/device/thread_order.hpp"

namespace warpwalk::cpu {

constinit thread_local Block running{};

namespace {

using Order = ThreadOrder::Kind;

class Scheduler;

/// The thread's `scheduler`, with no guard to test first.
constinit thread_local Scheduler* active = nullptr;

/// A thread that waits switches straight to the next one, and the last switches back to `advance`.
class Scheduler {
 public:
  void prepare(const Launch& launch, const std::atomic<bool>& stopped) {
    launch_ = &launch;
    stopped_ = &stopped;
    const auto count = static_cast<std::size_t>(launch.block.count());
    const std::size_t lanes = (count + warp_size - 1) / warp_size * warp_size;
    threads_.assign(lanes, {});
    delivered_.resize(lanes);
    states_.resize(count);
    woken_.resize(lanes);
    for (unsigned thread = 0; thread < count; ++thread)
      threads_[thread].id = {unflatten(thread, launch.block), static_cast<int>(thread)};
    active = this;
    has_fibers_ = woke_all_ = false;
    running.due = running.due_end = nullptr;
    shared_.resize(launch.shared_bytes / sizeof(std::max_align_t) + 1);
    running.block_dim = {launch.block.x, launch.block.y, launch.block.z};
    running.grid_dim = {launch.grid.x, launch.grid.y, launch.grid.z};
    running.threads = static_cast<int>(count);
    order_.resize(count);
    std::iota(order_.begin(), order_.end(), 0);
    if (launch.order.kind == Order::backwards) std::reverse(order_.begin(), order_.end());
    ordered_.resize(count);
    apply_order();
    running.order = ordered_.data();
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
    if (launch_->order.kind == Order::shuffled) {
      shuffle_order(launch_->order, number, random_, order_);
      apply_order();
    }
    std::memset(running.shared,
                running.supervisor != nullptr ? running.supervisor->fill : unwritten_byte,
                launch_->shared_bytes);
    if (launch_->supervision == Supervision::accesses) std::ranges::fill(states_, ThreadState{});

    running.at_barrier = in_warp_ = passed_ = 0;
  }

  /// Runs the block to its next barrier. Returns false at its end.
  bool advance() {
    if (running.started == 0) {
      start_threads();
    } else if (!pass_barrier(++passed_)) {
      for (Thread& thread : threads_) thread.waits = Waits::nothing;
      has_fibers_ = false;
      return false;
    }
    while (in_warp_ > 0 && !*stopped_) {
      if (!release_warps(false)) release_warps(true);
    }
    // Threads that have returned count as arrived, as they do on the GPU.
    return running.at_barrier > 0;
  }

  /// Once the launch has stopped, the block that is being waited for may never run.
  void yield() {
    if (*stopped_) switch_context(&threads_[running.thread.number].context, &home_);
    std::this_thread::yield();
  }

  void suspend_last(Waits reason) {
    Thread& thread = threads_[running.thread.number];
    thread.waits = reason;
    const bool starts_more = running.started < running.threads && used_stacks_ < stacks_.size();
    const Context next = starts_more ? new_fiber() : home_;
    switch_context(&thread.context, &next);
  }

  const std::uint64_t* exchange(unsigned mask, std::uint64_t value) {
    const int thread = running.thread.number;
    threads_[thread].mask = mask;
    threads_[thread].posted = value;
    ++in_warp_;
    suspend(Waits::warp);
    return &delivered_[thread - thread % warp_size];
  }

 private:
  static Index3 unflatten(unsigned number, Extent extent) {
    if (number < extent.x) return {number, 0, 0};
    return {number % extent.x, number / extent.x % extent.y, number / extent.x / extent.y};
  }

  static void run_threads() {
    const Launch& launch = *active->launch_;
    reinterpret_cast<ThreadLoop>(const_cast<void*>(launch.code))(launch.arguments);
  }

  void apply_order() {
    std::ranges::transform(order_, ordered_.begin(), [this](int at) { return threads_[at].id; });
    woke_all_ = false;
  }

  Context new_fiber() {
    const std::size_t stack = used_stacks_++;
    return stacks_[stack].begin<run_threads>(stack);
  }

  /// If each thread of the last block had a fiber of its own, those wait in `start_thread`.
  void start_threads() {
    if (has_fibers_) {
      running.started = running.threads;
      return resume_all();
    }
    used_stacks_ = 0;
    while (running.started < running.threads && !*stopped_) {
      if (used_stacks_ == stacks_.size()) stacks_.emplace_back();
      const Context first = new_fiber();
      switch_context(&home_, &first);
    }
    has_fibers_ = used_stacks_ == order_.size();
  }

  /// Runs the first `count` of `woken_`, each until it waits or ends.
  void resume(int count) {
    running.due = woken_.data() + 1;
    running.due_end = woken_.data() + count;
    running.thread = woken_.front()->id;
    switch_context(&home_, &woken_.front()->context);
  }

  void resume_all() {
    if (!std::exchange(woke_all_, true))
      std::ranges::transform(order_, woken_.begin(), [this](int at) { return &threads_[at]; });
    resume(running.threads);
  }

  void release_barrier() {
    const int count = std::exchange(running.at_barrier, 0);
    if (count == running.threads) return resume_all();
    auto next = woken_.begin();
    for (const int thread : order_) {
      if (threads_[thread].waits == Waits::barrier) *next++ = &threads_[thread];
    }
    woke_all_ = false;
    resume(count);
  }

  /// Wakes each group of lanes that is complete. With `force`, a group does not wait for lanes
  /// that are stuck elsewhere: a wrong kernel gives a wrong answer instead of hanging.
  bool release_warps(bool force) {
    int count = 0;
    for (int first = 0; first < running.threads; first += warp_size) {
      const unsigned ready = ready_lanes(first, force);
      for (int lane = 0; lane < warp_size; ++lane) {
        const bool is_ready = (ready >> lane & 1U) != 0;
        delivered_[first + lane] = is_ready ? threads_[first + lane].posted : 0;
        if (is_ready) woken_[count++] = &threads_[first + lane];
      }
    }
    in_warp_ -= count;
    woke_all_ = false;
    if (count > 0) resume(count);
    return count > 0;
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
    release_barrier();
    return true;
  }

  static void count_barrier(Supervisor& supervisor, int passed) {
    // A block passes its barriers in order, so the count is at least `passed - 1` already.
    std::atomic_ref count(supervisor.barriers);
    int before = passed - 1;
    if (count.load() == before && count.compare_exchange_strong(before, passed)) {
      supervisor.barrier_places[passed - 1] = place_at(running.barrier_line, running.barrier_file);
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
  const std::atomic<bool>* stopped_ = nullptr;
  std::vector<Stack> stacks_;
  std::size_t used_stacks_ = 0;
  std::vector<Thread> threads_;
  std::vector<std::uint64_t> delivered_;
  std::vector<ThreadState> states_;
  std::vector<std::max_align_t> shared_;
  bool has_fibers_ = false;  ///< Each thread has its own.
  Context home_{};
  std::vector<Thread*> woken_;
  bool woke_all_ = false;  ///< `woken_` holds every thread, in `order_`.
  int in_warp_ = 0;
  int passed_ = 0;
  std::vector<int> order_;
  std::vector<ThreadId> ordered_;
  std::minstd_rand random_;
};

thread_local Scheduler scheduler;

unsigned block_number(const Launch& launch, std::int64_t nth) {
  return static_cast<unsigned>(launch.order.kind == Order::backwards ? launch.grid.count() - 1 - nth
                                                                     : nth);
}

}  // namespace

void yield() { active->yield(); }

void suspend_last(Waits reason) { active->suspend_last(reason); }

const std::uint64_t* exchange_in_warp(unsigned mask, std::uint64_t value) {
  return active->exchange(mask, value);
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
    scheduler.prepare(launch, stopped);
    for (std::int64_t first = 0; !stopped && (first = next.fetch_add(batch)) < blocks;) {
      const std::int64_t end = std::min(first + batch, blocks);
      for (std::int64_t block = first; block < end && !stopped; ++block) {
        scheduler.begin_block(block_number(launch, block));
        for (bool goes_on = true; goes_on && !stopped;) {
          goes_on = scheduler.advance();
          if (progress.cancelled()) stopped = true;
        }
      }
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
