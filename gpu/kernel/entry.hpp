// The real entry point of a variant's kernel. It turns raw arguments into spans, and calls the
// kernel.
#pragma once

#include <utility>

#include "gpu/kernel/recorder.hpp"
#include "gpu/kernel/span.hpp"

namespace warpwalk::inline WARPWALK_BACKEND {
namespace machine {

/// How a parameter of type `P` is recorded by the host and rebuilt by a thread.
template <class P>
struct Parameter {
  static_assert(!std::is_pointer_v<P>, "A kernel takes a Span<T> where it would take a pointer.");
  static_assert(std::is_trivially_copyable_v<P> && sizeof(P) <= sizeof(Argument::bytes),
                "A kernel's plain arguments are numbers and small structs.");
  using Raw = P;

  static Argument describe(const P& value) {
    Argument argument{.kind = Argument::Kind::value};
    std::memcpy(argument.bytes, &value, sizeof value);
    if constexpr (std::is_arithmetic_v<P>) argument.number = static_cast<double>(value);
    return argument;
  }

  __device__ static P bind(const Raw& raw, bool /*traced*/, bool /*followed*/) { return raw; }
};

__device__ __forceinline__ Window window_of(const RawSpan& raw, int origin, bool traced,
                                            bool followed) {
  if (!traced) return {};
  return {raw.buffer, origin, raw.watch_begin, followed ? ~0U : raw.watch_count};
}

template <class T>
struct Parameter<Span<T>> {
  using Raw = RawSpan;

  static Argument describe(Buffer<std::remove_const_t<T>> buffer) {
    return {.kind = std::is_const_v<T> ? Argument::Kind::input : Argument::Kind::output,
            .buffer = buffer.id(),
            .length = buffer.size()};
  }

  __device__ __forceinline__ static Span<T> bind(const Raw& raw, bool traced, bool followed) {
    return {static_cast<T*>(raw.data), raw.size, window_of(raw, 0, traced, followed)};
  }
};

template <class T>
struct Parameter<Shared<T>> {
  using Raw = RawSpan;

  static Argument describe(SharedArray<T> array) {
    return {.kind = Argument::Kind::shared, .buffer = array.id, .length = array.length};
  }

  __device__ __forceinline__ static Shared<T> bind(const Raw& raw, bool traced, bool followed) {
    return {reinterpret_cast<T*>(shared_arrays() + raw.shared_offset), raw.size,
            window_of(raw, static_cast<int>(block()) * raw.size, traced, followed)};
  }
};

template <class T, std::size_t columns>
struct Parameter<Shared<T[columns]>> : Parameter<Shared<T>> {
  __device__ __forceinline__ static Shared<T[columns]> bind(const RawSpan& raw, bool traced,
                                                            bool followed) {
    return {Parameter<Shared<T>>::bind(raw, traced, followed)};
  }
};

template <auto kernel, bool traced, class... P>
__device__ __forceinline__ void run_thread(const typename Parameter<P>::Raw&... raw) {
  bool followed = false;
  if constexpr (traced) {
    followed = watch().count_only ||
               watch().threads.contains(std::int64_t{block()} * threads() + thread());
    state().followed = followed ? 1 : 0;
  }
  kernel(Parameter<P>::bind(raw, traced, followed)...);
  if constexpr (traced) {
    const unsigned long long accesses = state().accesses;
    if (accesses != 0) atomicAdd(&watch().entries, accesses);
  }
}

#ifdef __CUDACC__

template <auto kernel, bool traced, class... P>
__global__ void __launch_bounds__(1024)
    entry(Watch* watch, bool fill_shared, typename Parameter<P>::Raw... raw) {
  if constexpr (traced) {
    enter(watch, fill_shared);
  } else {
    // This assumption compiles each barrier to a plain __syncthreads.
    __builtin_assume(supervision() == Supervision::none);
  }
  run_thread<kernel, traced, P...>(raw...);
}

#else

template <auto kernel, bool traced, class... P>
void entry(void** arguments) {
  const auto loop = [](typename Parameter<P>::Raw... raw) {
    while (cpu::running.start_thread()) run_thread<kernel, traced, P...>(raw...);
  };
  [&]<std::size_t... i>(std::index_sequence<i...>) {
    loop(*static_cast<typename Parameter<P>::Raw*>(arguments[leading_arguments + i])...);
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
                          reinterpret_cast<const void*>(entry<kernel, true, P...>)};
    recorder.launch(name, code, shape, arguments, sizeof...(P));
  }
};

}  // namespace machine
}  // namespace warpwalk::inline WARPWALK_BACKEND
