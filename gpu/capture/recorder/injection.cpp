// The library's entry point, which the driver calls, and the callback that CUPTI calls.
#include <cupti_callbacks.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "gpu/base/error.hpp"
#include "gpu/base/remedies.hpp"
#include "gpu/capture/recorder/errors.hpp"
#include "gpu/capture/recorder/hooks.hpp"

namespace warpwalk::recorder {
namespace {

constexpr CUpti_CallbackId most_callbacks = 2048;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// "cudaMemcpy" of "cudaMemcpy_ptds_v7000", and "cudaLaunchKernel" of "__cudaLaunchKernel".
std::string_view plain_name(std::string_view name) {
  if (name.starts_with("__")) name.remove_prefix(2);
  return name.substr(0, name.find('_'));
}

/// The calls whose errors are recorded. Programs often try others, and go on if they fail.
bool is_checked(std::string_view name) {
  constexpr std::array parts = {"Launch", "Memcpy", "Memset", "Free", "Synchronize"};
  return std::ranges::any_of(parts, [&](const char* part) { return name.find(part) != name.npos; });
}

struct Watched {
  std::string_view name;
  Hook hook;
  bool is_checked = false;
  CUstream default_stream = CU_STREAM_LEGACY;
};

/// It is never destroyed, since the program may use CUDA in its own last destructors.
struct Injection {
  format::Writer writer{setting(format::record_variable::file),
                        std::stoull(setting(format::record_variable::most_bytes))};
  format::Selection selection{setting(format::record_variable::kernels),
                              setting(format::record_variable::launches)};
  Recorder recorder{writer, selection};
  std::array<Watched, most_callbacks> driver_calls;
  std::array<Watched, most_callbacks> runtime_calls;
  /// A step holds it from before the program's call to after it, so steps run one at a time.
  std::mutex mutex;
  bool has_stopped = false;
};

/// The outermost call of each API on this thread. Those that they make in turn are not steps.
struct ThreadState {
  const Watched* runtime_call = nullptr;
  const void* runtime_variable = nullptr;
  const Watched* driver_call = nullptr;
  bool is_in_callback = false;
  bool has_step = false;
  bool has_recorded_failure = false;
};

thread_local ThreadState this_thread;

/// Nothing that goes wrong in the recorder may reach the program.
void with_recorder(Injection& injection, const auto& action) {
  if (!this_thread.has_step) injection.mutex.lock();
  try {
    if (!injection.has_stopped) action(injection.recorder);
  } catch (const std::exception& failure) {
    injection.has_stopped = true;
    injection.recorder.note(fmt::format("The recorder failed, and stopped: {}", failure.what()));
  }
  this_thread.has_step = !injection.has_stopped && injection.recorder.has_step();
  if (!this_thread.has_step) injection.mutex.unlock();
}

void check_result(Injection& injection, const Watched& called, const CUpti_CallbackData& data) {
  if (!called.is_checked || this_thread.has_recorded_failure) return;
  const CUresult result = *static_cast<const CUresult*>(data.functionReturnValue);
  // Static objects that free their memory after the runtime has ended get the second.
  if (result == CUDA_SUCCESS || result == CUDA_ERROR_DEINITIALIZED) return;
  with_recorder(injection, [&](Recorder& recorder) { recorder.add_failure(called.name, result); });
}

void on_runtime_call(Injection& injection, const Watched& called, const CUpti_CallbackData& data) {
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (this_thread.runtime_call != nullptr) return;
    this_thread.runtime_call = &called;
    this_thread.has_recorded_failure = false;
    const bool allocates = called.name.starts_with("cudaMalloc") || called.name == "cudaHostAlloc";
    this_thread.runtime_variable =
        allocates ? *static_cast<const void* const*>(data.functionParams) : nullptr;
  } else if (this_thread.runtime_call == &called) {
    this_thread.runtime_call = nullptr;
    check_result(injection, called, data);
  }
}

void on_driver_call(Injection& injection, const Watched& called, const CUpti_CallbackData& data) {
  const Watched* const outer = this_thread.runtime_call;
  const HookCall call{{.name = (outer != nullptr ? *outer : called).name,
                       .variable = outer != nullptr ? this_thread.runtime_variable : nullptr},
                      data.functionParams,
                      data.context,
                      called.default_stream};
  const auto run = [&](void (*hook)(Recorder&, const HookCall&)) {
    if (hook == nullptr) return;
    with_recorder(injection, [&](Recorder& recorder) {
      if (!recorder.is_done()) hook(recorder, call);
    });
  };
  if (data.callbackSite == CUPTI_API_ENTER) {
    if (this_thread.driver_call != nullptr) return;
    this_thread.driver_call = &called;
    if (outer == nullptr) this_thread.has_recorded_failure = false;
    run(called.hook.before);
  } else if (this_thread.driver_call == &called) {
    this_thread.driver_call = nullptr;
    const CUresult result = *static_cast<const CUresult*>(data.functionReturnValue);
    if (this_thread.has_step) {
      with_recorder(injection, [&](Recorder& recorder) {
        this_thread.has_recorded_failure = recorder.end_step(result);
      });
    }
    if (result == CUDA_SUCCESS) run(called.hook.after_success);
    if (outer == nullptr) check_result(injection, called, data);
  }
}

void CUPTIAPI on_callback(void* state, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                          const void* data) {
  if (std::exchange(this_thread.is_in_callback, true)) return;
  const int programs_errno = errno;
  Injection& injection = *static_cast<Injection*>(state);
  if (domain == CUPTI_CB_DOMAIN_RESOURCE) {
    with_recorder(injection, [&](Recorder& recorder) {
      recorder.forget(static_cast<const CUpti_ResourceData*>(data)->context);
    });
  } else if (const auto* call = static_cast<const CUpti_CallbackData*>(data);
             domain == CUPTI_CB_DOMAIN_DRIVER_API) {
    on_driver_call(injection, injection.driver_calls[id], *call);
  } else {
    on_runtime_call(injection, injection.runtime_calls[id], *call);
  }
  errno = programs_errno;
  this_thread.is_in_callback = false;
}

/// A process can use only one copy of CUPTI, and PyTorch brings its own.
void* open_cupti() {
  for (const char* name : {"libcupti.so.13", "libcupti.so.12"}) {
    if (void* library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD)) return library;
  }
  const std::string path = setting(format::record_variable::cupti);
  void* const library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY);
  if (library == nullptr)
    throw Unavailable(fmt::format("CUPTI could not be loaded. {}", remedy::no_cupti));
  return library;
}

void subscribe(Injection& injection) {
  if (!driver().parameter.exists())
    throw Unavailable(
        "the NVIDIA driver is too old to give a kernel’s arguments. Install 550 or "
        "a newer one.");
  void* const cupti = open_cupti();
  const auto start = reinterpret_cast<decltype(&cuptiSubscribe)>(dlsym(cupti, "cuptiSubscribe"));
  const auto enable =
      reinterpret_cast<decltype(&cuptiEnableCallback)>(dlsym(cupti, "cuptiEnableCallback"));
  const auto name_of =
      reinterpret_cast<decltype(&cuptiGetCallbackName)>(dlsym(cupti, "cuptiGetCallbackName"));
  CUpti_SubscriberHandle subscriber = nullptr;
  if (const CUptiResult result = start(&subscriber, on_callback, &injection))
    throw Unavailable(
        fmt::format("CUPTI gave error {}. Run it without a profiler, and with a CUPTI no newer "
                    "than the driver.",
                    static_cast<int>(result)));

  for (CUpti_CallbackId id = 1; id < most_callbacks; ++id) {
    const char* found = nullptr;
    if (name_of(CUPTI_CB_DOMAIN_DRIVER_API, id, &found) == CUPTI_SUCCESS && found != nullptr) {
      std::string_view name = found;
      const bool is_per_thread = name.ends_with("_ptds") || name.ends_with("_ptsz");
      if (is_per_thread) name.remove_suffix(5);
      const Watched& watched =
          injection.driver_calls[id] = {plain_name(name), hook_for(name), is_checked(name),
                                        is_per_thread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY};
      if (watched.hook || watched.is_checked) enable(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
    }
    if (name_of(CUPTI_CB_DOMAIN_RUNTIME_API, id, &found) == CUPTI_SUCCESS && found != nullptr) {
      const Watched& watched = injection.runtime_calls[id] = {.name = plain_name(found),
                                                              .is_checked = is_checked(found)};
      if (watched.is_checked || watched.name.find("lloc") != watched.name.npos)
        enable(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API, id);
    }
  }
  enable(1, subscriber, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
}

}  // namespace
}  // namespace warpwalk::recorder

/// The driver calls it from cuInit, in the library that CUDA_INJECTION64_PATH names.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  using namespace warpwalk::recorder;
  static Injection* injection = nullptr;
  if (injection != nullptr) return 1;
  try {
    injection = new Injection;
    subscribe(*injection);
  } catch (const std::exception& failure) {
    const std::string text = fmt::format("A process was not recorded: {}", failure.what());
    if (injection != nullptr)
      injection->recorder.note(text);
    else
      fmt::print(stderr, "warpwalk: {}\n", text);
  }
  return 1;
}
