// A signal handler only notes its stack and waits. A thread of the runtime's own does the rest,
// since the signal may have come in the middle of malloc or printf.
#include "gpu/capture/standin/watchdog.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <thread>

namespace warpwalk::standin {
namespace {

using std::chrono_literals::operator""s;

/// A launch stops itself at the deadline, and knows the kernel's line.
constexpr auto launch_grace = std::chrono::milliseconds(500);

struct Interruption {
  int signal;
  std::uint64_t address;
  const char* call;  ///< The runtime's call that the thread was in, whose lock it holds.
  host::Stack stack;
};

Interruption interruption;
std::atomic_flag is_interrupted;
sem_t noted;
sem_t reported;
pid_t watched_process;

int time_limit_signal() { return SIGRTMAX; }

/// False if the time came first.
bool wait_until(sem_t& semaphore, Clock::time_point time) {
  const std::int64_t nanoseconds = std::chrono::nanoseconds(time.time_since_epoch()).count();
  const timespec until{nanoseconds / std::nano::den, nanoseconds % std::nano::den};
  while (sem_clockwait(&semaphore, CLOCK_MONOTONIC, &until) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

void on_signal(int signal, siginfo_t* about, void* /*context*/) {
  if (getpid() == watched_process) {
    if (!is_interrupted.test_and_set()) {
      interruption = {signal, address_of(about->si_addr), current_call(), host::Stack::capture()};
      sem_post(&noted);
    }
    wait_until(reported, Clock::now() + 10s);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

bool is_stack_overflow(const Interruption& crash) {
  constexpr std::uint64_t probe_reach = 1 << 16;
  // The frames of the handler come first, and lie elsewhere.
  const std::span<const host::Frame> frames = crash.stack.frames();
  const auto last = std::ranges::find_if(frames, &host::Frame::was_interrupted);
  return last != frames.end() && crash.address + probe_reach >= last->stack_pointer &&
         crash.address < frames.back().stack_pointer;
}

format::Failure explain_access(DeviceMemory& memory, const Interruption& crash) {
  const std::uint64_t address = crash.address;
  if (memory.is_device_address(address)) {
    const Allocation* near = memory.find_near(address);
    if (near != nullptr && near->is_freed()) {
      return {
          BugKind::bad_pointer,
          fmt::format("The host accessed {}. Free it only after its last use.", near->freeing())};
    }
    if (near != nullptr && near->address - address <= 2 * sizeof(void*) &&
        address < near->address) {
      return {BugKind::bad_pointer,
              fmt::format(
                  "The host accessed the bytes just before {}, as free and delete do. Release "
                  "it with {}.",
                  near->title(), near->kind == MemoryKind::pinned ? "cudaFreeHost" : "cudaFree")};
    }
    if (near != nullptr && near->storage == Allocation::Storage::mapped) {
      return {BugKind::out_of_bounds,
              fmt::format(
                  "The host accessed byte {} of {}, which has {} bytes. Check the index, and "
                  "that the size was given in bytes.",
                  static_cast<std::int64_t>(address - near->address), near->title(), near->size)};
    }
    return {BugKind::bad_pointer,
            fmt::format("The host accessed {}device memory, which only kernels can. Copy it with "
                        "cudaMemcpy, or allocate it with cudaMallocManaged.",
                        near != nullptr ? near->title() + " in " : "")};
  }
  if (crash.call != nullptr) {
    return {
        BugKind::bad_pointer,
        fmt::format("{} crashed at the host address {:#x}. Check that its host pointer is valid, "
                    "and has room for the size.",
                    crash.call, address)};
  }
  if (is_stack_overflow(crash)) {
    return {BugKind::exception,
            "The host's stack overflowed. Put large arrays in a std::vector, and check that each "
            "recursion ends."};
  }
  return {
      BugKind::bad_pointer,
      fmt::format(
          "The host crashed at the invalid address {:#x}. Check this line's pointers and indices.",
          address)};
}

format::Failure explain_crash(DeviceMemory& memory, const Interruption& crash) {
  switch (crash.signal) {
    case SIGFPE:
      return {BugKind::exception, "Integer division by zero on the host. Check the divisor."};
    case SIGILL:
      return {BugKind::exception,
              "The host reached an illegal instruction. Check that each function returns a value."};
    case SIGABRT:
      return {BugKind::exception,
              "The program aborted, as it does after a failed assert or an uncaught exception. See "
              "its standard error."};
    default:
      return explain_access(memory, crash);
  }
}

void watch(Runtime& runtime, pthread_t main_thread) {
  const Clock::time_point end = std::min(runtime.deadline, Clock::time_point::max() - launch_grace);
  if (!wait_until(noted, end + launch_grace)) {
    runtime.mutex.lock();
    pthread_kill(main_thread, time_limit_signal());
    const bool has_stack = wait_until(noted, Clock::now() + 1s);
    runtime.stop_at_time_limit(has_stack ? runtime.recording.place_of(interruption.stack)
                                         : Place{});
  }
  if (interruption.call != nullptr || runtime.mutex.try_lock_for(5s)) {
    format::Failure failure = explain_crash(runtime.memory, interruption);
    failure.place = runtime.recording.place_of(interruption.stack);
    runtime.recording.fail(failure);
  }
  sem_post(&reported);
}

}

void start_watchdog(Runtime& runtime) {
  watched_process = getpid();
  sem_init(&noted, 0, 0);
  sem_init(&reported, 0, 0);
  // The unwinder prepares its tables on first use, which a handler must not do.
  host::Stack::capture();

  static std::array<std::byte, 1 << 17> handler_stack;
  const stack_t alternate{.ss_sp = handler_stack.data(), .ss_size = handler_stack.size()};
  sigaltstack(&alternate, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, time_limit_signal()})
    sigaction(signal, &action, nullptr);

  // The program's own signals must not go to this thread.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::thread(watch, std::ref(runtime), pthread_self()).detach();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

}
