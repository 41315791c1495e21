// The real entry point of a variant's kernel. It turns raw arguments into spans, and calls the
// kernel.
#pragma once

#include <typeinfo>
#include <utility>

#include "gpu/kernel/span.hpp"
// It needs the back end's namespace.
#include "gpu/kernel/parameter.hpp"

namespace warpwalk::inline WARPWALK_BACKEND {
namespace machine {

/// How a thread makes a parameter of type `P` from what the entry point was given.
template <class P>
struct Binding {
  static_assert(!std::is_pointer_v<P>, "A kernel takes a Span<T> where it would take a pointer.");
  using Raw = P;

  __device__ static P bind(const Raw& raw, bool /*traced*/, Spare* /*spare*/) { return raw; }
};

__device__ __forceinline__ Window window_of(const RawSpan& raw, bool traced, Spare* spare) {
  if (!traced) return {spare};
  return {spare, raw.buffer, raw.watch_begin, static_cast<unsigned>(raw.watch_count)};
}

template <class T>
struct Binding<Span<T>> {
  using Raw = RawSpan;

  __device__ __forceinline__ static Span<T> bind(const Raw& raw, bool traced, Spare* spare) {
    return {static_cast<T*>(raw.data), raw.size, window_of(raw, traced, spare)};
  }
};

template <class T>
struct Binding<Shared<T>> {
  using Raw = RawSpan;

  __device__ __forceinline__ static Shared<T> bind(const Raw& raw, bool traced, Spare* spare) {
    return {reinterpret_cast<T*>(shared_arrays() + raw.shared_offset), raw.size,
            window_of(raw, traced, spare)};
  }
};

template <auto kernel, bool traced, class... P>
__device__ __forceinline__ void run_thread(const typename Binding<P>::Raw&... raw) {
  if constexpr (traced || this_backend == Backend::cpu) {
    Spare spare;
    kernel(Binding<P>::bind(raw, traced, &spare)...);
  } else {
    kernel(Binding<P>::bind(raw, false, nullptr)...);
  }
  if constexpr (traced) {
    const unsigned long long accesses = state().accesses;
    if (accesses != 0) atomics::atomicAdd(&supervisor().accesses, accesses);
  }
}

#ifdef __CUDACC__

template <auto kernel, bool traced, class... P>
__global__ void __launch_bounds__(1024) entry(Supervisor* given, typename Binding<P>::Raw... raw) {
  if constexpr (traced) {
    enter(given);
  } else {
    // This assumption compiles each barrier and each atomic to CUDA's own.
    __builtin_assume(supervision() == Supervision::none);
  }
  run_thread<kernel, traced, P...>(raw...);
}

#else

template <auto kernel, bool traced, class... P>
void entry(void** arguments) {
  const auto loop = [](typename Binding<P>::Raw... raw) {
    for (;;) {
      cpu::start_thread();
      run_thread<kernel, traced, P...>(raw...);
    }
  };
  [&]<std::size_t... i>(std::index_sequence<i...>) {
    loop(*static_cast<typename Binding<P>::Raw*>(arguments[1 + i])...);
  }
  (std::index_sequence_for<P...>{});
}

#endif

template <auto kernel, class Signature = decltype(kernel)>
struct Kernel;

template <auto kernel, class... P>
struct Kernel<kernel, void (*)(P...)> {
  template <class... Given>
  static void record(Recorder& recorder, const char* name, Shape shape, const Given&... given) {
    static_assert(sizeof...(Given) == sizeof...(P),
                  "The kernel takes another number of arguments.");
    const Argument arguments[] = {Parameter<P>::describe(given)..., Argument{}};
    const KernelCode code{reinterpret_cast<const void*>(entry<kernel, false, P...>),
                          reinterpret_cast<const void*>(entry<kernel, true, P...>),
                          typeid(Kernel).name()};
    recorder.launch(name, code, shape, arguments, sizeof...(P));
  }
};

}  // namespace machine
}  // namespace warpwalk::inline WARPWALK_BACKEND
