// The intrinsics of a variant that runs natively: CUDA's own on a GPU, and stand-ins on the CPU.
#pragma once

#include <type_traits>

#include "gpu/kernel/backend.hpp"
// It needs the back end's namespace.
#include "gpu/kernel/parameter.hpp"

// A variant is compiled in this namespace, so these hide the toolkit's functions.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
namespace warpwalk::inline WARPWALK_BACKEND {

__device__ inline void __syncthreads(WARPWALK_CALLER) { machine::barrier(line, file); }

/// A volatile load, which sees what other blocks have written since the previous load.
template <class T>
__device__ T __ldcv(const T* address) {
  return machine::logged(address, [=] { return T(*static_cast<const volatile T*>(address)); });
}

template <class T>
__device__ T atomicAdd(T* address, std::type_identity_t<T> value) {
  if (machine::is_spare(address)) return {};
  return machine::logged(address, [=] { return atomics::atomicAdd(address, value); });
}

template <class T>
__device__ T atomicExch(T* address, std::type_identity_t<T> value) {
  if (machine::is_spare(address)) return {};
  return machine::logged(address, [=] { return atomics::atomicExch(address, value); });
}

template <class T>
__device__ T atomicOr(T* address, std::type_identity_t<T> value) {
  return machine::is_spare(address) ? T{} : atomics::atomicOr(address, value);
}

namespace machine {

/// CUDA has no atomic minimum or maximum for floats. plain.cuh explains this way round it.
template <bool lower, class T>
__device__ T atomic_extreme(T* address, T value) {
  if constexpr (std::is_same_v<T, float>) {
    if (value != value) value = __uint_as_float(lower ? 0xFFC00000U : 0x7FC00000U);
    if (__float_as_int(value) >= 0) {
      return __uint_as_float(
          atomic_extreme<lower>(reinterpret_cast<int*>(address), __float_as_int(value)));
    }
    return __uint_as_float(
        atomic_extreme<!lower>(reinterpret_cast<unsigned*>(address), __float_as_uint(value)));
  } else {
    if (is_spare(address)) return {};
    return lower ? atomics::atomicMin(address, value) : atomics::atomicMax(address, value);
  }
}

}  // namespace machine

template <class T>
__device__ T atomicMin(T* address, std::type_identity_t<T> value) {
  return machine::atomic_extreme<true>(address, value);
}

template <class T>
__device__ T atomicMax(T* address, std::type_identity_t<T> value) {
  return machine::atomic_extreme<false>(address, value);
}

}  // namespace warpwalk::inline WARPWALK_BACKEND
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
