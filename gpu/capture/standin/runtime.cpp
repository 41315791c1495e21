// Starts and ends the runtime, and keeps CUDA's last and sticky errors.
#include "gpu/capture/standin/runtime.hpp"

#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <new>
#include <utility>

#include "gpu/base/text.hpp"
#include "gpu/capture/standin/watchdog.hpp"

namespace warpwalk::standin {
namespace {

thread_local const char* call_of_thread = nullptr;

[[gnu::constructor]] void start_runtime() {
  try {
    start_watchdog(runtime());
  } catch (const std::exception& error) {
    print_as_program(STDERR_FILENO, fmt::format("warpwalk: {}\n", error.what()));
    _exit(1);
  }
  pthread_atfork([] { runtime().mutex.lock(); }, [] { runtime().mutex.unlock(); },
                 [] {
                   runtime().recording.abandon();
                   runtime().mutex.unlock();
                 });
}

[[gnu::destructor]] void end_runtime() {
  Runtime& self = runtime();
  const std::unique_lock lock(self.mutex, std::try_to_lock);
  if (!lock || self.printed.empty()) return;
  print_as_program(
      STDERR_FILENO,
      "warpwalk: What a kernel printed was lost, as on a GPU, because the program ended without "
      "waiting for it. Call cudaDeviceSynchronize after the last launch.\n");
}

cudaError_t run_body(Runtime& self, Needs needs, const std::function<void(Runtime&)>& body) {
  Context& context = self.context;
  if (needs == Needs::results) {
    self.flush_printed();
    context.is_fault_known = context.fault != cudaSuccess;
  }
  if (needs != Needs::nothing && context.is_fault_known) return context.fault;
  const auto place = [&] { return self.recording.place_of(host::Stack::capture()); };
  try {
    body(self);
    return cudaSuccess;
  } catch (const ReportedError& error) {
    return error.code;
  } catch (const CallError& error) {
    self.recording.fail({BugKind::cuda_error,
                         fmt::format("{} failed with {}. {}", call_of_thread,
                                     cudaGetErrorName(error.code), error.what()),
                         place()});
    return error.code;
  } catch (const std::bad_alloc&) {
    self.stop({BugKind::exception, out_of_host_memory, place()}, 1);
  } catch (const std::exception& error) {
    self.stop(
        {BugKind::exception,
         fmt::format("Warpwalk cannot run this {}: {}", call_of_thread, error.what()), place()},
        1);
  }
}

struct ErrorText {
  cudaError_t code;
  const char* name;
  const char* description;
};

const ErrorText& text_of(cudaError_t code) {
#define WARPWALK_ROW(name, number, description) {name, #name, description},
  static constexpr ErrorText known[] = {WARPWALK_CUDA_ERRORS(WARPWALK_ROW)};
#undef WARPWALK_ROW
  static constexpr ErrorText unknown = {cudaErrorUnknown, "unrecognized error code",
                                        "unrecognized error code"};
  const ErrorText* found = std::ranges::find(known, code, &ErrorText::code);
  return found != std::end(known) ? *found : unknown;
}

}

Runtime::Runtime() {
  default_pool = current_pool = new_handle<cudaMemPool_t>();
  pools[default_pool] = {};
  constexpr double year = 365 * 24 * 3600;
  time_limit = parse_number(take_variable("WARPWALK_TIME_LIMIT").value_or("")).value_or(0);
  if (time_limit > 0 && time_limit < year)
    deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                  std::chrono::duration<double>(time_limit));
}

Stream& Runtime::stream(cudaStream_t handle) {
  const auto found = context.streams.find(handle);
  if (found != context.streams.end()) return found->second;
  throw CallError(cudaErrorInvalidResourceHandle,
                  "The stream does not exist. Make it with cudaStreamCreate, and destroy it only "
                  "after its last use.");
}

void Runtime::flush_printed() {
  if (!printed.empty()) print_as_program(STDOUT_FILENO, std::exchange(printed, {}));
}

void Runtime::stop(const format::Failure& failure, int status) {
  flush_printed();
  recording.fail(failure);
  _exit(status);
}

void Runtime::stop_at_time_limit(Place place) {
  stop({BugKind::hang,
        fmt::format("The program was still running here after {:g} s, and was stopped. Check what "
                    "ends this loop or wait; if it only needs longer, raise --time-limit or use a "
                    "smaller input.",
                    time_limit),
        place},
       time_limit_status);
}

void Runtime::stop_for_feature(std::string_view feature) {
  stop({BugKind::cuda_error,
        fmt::format("{} belongs to {}, which Warpwalk cannot run without a GPU. On a GPU, use "
                    "--device cuda or warpwalk record.",
                    call_of_thread, feature),
        recording.place_of(host::Stack::capture())},
       1);
}

Runtime& runtime() {
  static Runtime& only = *new Runtime;
  return only;
}

const char* current_call() { return call_of_thread; }

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t serve(const char* name, Needs needs, const std::function<void(Runtime&)>& body) {
  Runtime& self = runtime();
  const std::lock_guard lock(self.mutex);
  call_of_thread = name;
  const cudaError_t error = run_body(self, needs, body);
  call_of_thread = nullptr;
  if (error != cudaSuccess) last_error() = error;
  return error;
}

}

using namespace warpwalk::standin;

cudaError_t cudaPeekAtLastError() { return last_error(); }

cudaError_t cudaGetLastError() { return std::exchange(last_error(), cudaSuccess); }

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }
