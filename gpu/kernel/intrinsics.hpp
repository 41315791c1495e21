// CUDA's barriers, warp operations and atomics, under their own names, with tracing added.
#pragma once

#include "gpu/kernel/cell.hpp"
#include "gpu/kernel/parameter.hpp"

// A variant is compiled in this namespace, so these hide the toolkit's functions.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
namespace warpwalk::inline WARPWALK_BACKEND {

namespace machine {

__device__ inline bool traced() { return supervision() == Supervision::accesses; }
__device__ inline int lane() { return thread() % warp_size; }

__device__ inline void count_warp_sync() {
  if (traced()) ++state().warp_syncs;
}

__device__ inline void log_sync(AccessKind kind, unsigned mask, int line, const char* file) {
  if (traced() && watch().log_syncs)
    log(kind, -1, static_cast<int>(mask), false, file, 0, line, file);
}

template <class T>
__device__ T traced_shuffle(unsigned mask, T value, int source, int width, int line,
                            const char* file) {
  if ((source & -width) != (lane() & -width) || source < 0 || source >= warp_size) source = lane();
  const T received = shuffle(mask, value, source);
  count_warp_sync();
  if (traced()) {
    const T logged = received;
    log(AccessKind::shuffle, -1, source, false, &logged, sizeof logged, line, file);
  }
  return received;
}

/// Logs an atomic and returns the cell's real address, or null if it is out of bounds.
template <class T>
__device__ __forceinline__ T* announce(const Address<T>& at, AccessKind kind, T operand) {
  const Cell<T> cell(at.span, at.index);
  cell.note(kind, operand);
  return cell.address();
}

/// CUDA has no atomic minimum or maximum for floats. The bits of positive floats sort like signed
/// integers, and those of negative floats like unsigned integers in reverse.
template <bool lower, class T>
__device__ T atomic_extreme(T* address, T value) {
  if constexpr (std::is_same_v<T, float>) {
    // NaN must propagate, so give it the sign whose bits sort beyond every number.
    if (value != value) value = __uint_as_float(lower ? 0xFFC00000U : 0x7FC00000U);
    if (__float_as_int(value) >= 0) {
      return __uint_as_float(
          atomic_extreme<lower>(reinterpret_cast<int*>(address), __float_as_int(value)));
    }
    return __uint_as_float(
        atomic_extreme<!lower>(reinterpret_cast<unsigned*>(address), __float_as_uint(value)));
  } else {
    return lower ? atomicMin(address, value) : atomicMax(address, value);
  }
}

}  // namespace machine

__device__ inline void __syncthreads(WARPWALK_CALLER) {
  machine::log_sync(AccessKind::barrier, 0, line, file);
  machine::barrier(line, file);
}

__device__ inline void __syncwarp(unsigned mask = ~0U, WARPWALK_CALLER) {
  machine::log_sync(AccessKind::warp_sync, mask, line, file);
  machine::sync_warp(mask);
  machine::count_warp_sync();
}

__device__ inline void __threadfence(WARPWALK_CALLER) {
  machine::fence();
  if (machine::traced()) machine::log(AccessKind::fence, -1, 0, false, file, 0, line, file);
}

// A shuffle stays within its group of `width` lanes.

template <class T>
__device__ auto __shfl_sync(unsigned mask, T&& value, int lane, int width = warp_size,
                            WARPWALK_CALLER) {
  return machine::traced_shuffle(mask, machine::plain(static_cast<T&&>(value)),
                                 (machine::lane() & -width) + (lane & (width - 1)), width, line,
                                 file);
}

template <class T>
__device__ auto __shfl_up_sync(unsigned mask, T&& value, int delta, int width = warp_size,
                               WARPWALK_CALLER) {
  return machine::traced_shuffle(mask, machine::plain(static_cast<T&&>(value)),
                                 machine::lane() - delta, width, line, file);
}

template <class T>
__device__ auto __shfl_down_sync(unsigned mask, T&& value, int delta, int width = warp_size,
                                 WARPWALK_CALLER) {
  return machine::traced_shuffle(mask, machine::plain(static_cast<T&&>(value)),
                                 machine::lane() + delta, width, line, file);
}

template <class T>
__device__ auto __shfl_xor_sync(unsigned mask, T&& value, int bits, int width = warp_size,
                                WARPWALK_CALLER) {
  // Unlike the other shuffles, this one may read from an earlier group.
  const int source = machine::lane() ^ bits;
  return machine::traced_shuffle(mask, machine::plain(static_cast<T&&>(value)), source,
                                 source < machine::lane() ? warp_size : width, line, file);
}

__device__ inline unsigned __ballot_sync(unsigned mask, bool vote, WARPWALK_CALLER) {
  const unsigned votes = machine::ballot(mask, vote);
  machine::count_warp_sync();
  if (machine::traced()) {
    const unsigned logged = votes;
    machine::log(AccessKind::vote, -1, vote ? 1 : 0, false, &logged, sizeof logged, line, file);
  }
  return votes;
}

/// A volatile load, which sees what other blocks have written since the previous load.
template <class T>
__device__ T __ldcv(const Address<T>& at) {
  const Cell<T> cell(at.span, at.index);
  const volatile T* address = cell.address();
  const T value = address != nullptr ? *address : T{};
  cell.note(AccessKind::read, value, true);
  return value;
}

template <class T>
__device__ T atomicOr(const Address<T>& at, std::type_identity_t<T> value) {
  T* address = machine::announce(at, AccessKind::atomic_or, value);
  return address != nullptr ? atomicOr(address, value) : T{};
}

template <class T>
__device__ T atomicAdd(const Address<T>& at, std::type_identity_t<T> value) {
  T* address = machine::announce(at, AccessKind::atomic_add, value);
  return address != nullptr ? atomicAdd(address, value) : T{};
}

template <class T>
__device__ T atomicMin(const Address<T>& at, std::type_identity_t<T> value) {
  T* address = machine::announce(at, AccessKind::atomic_min, value);
  return address != nullptr ? machine::atomic_extreme<true>(address, value) : T{};
}

template <class T>
__device__ T atomicMax(const Address<T>& at, std::type_identity_t<T> value) {
  T* address = machine::announce(at, AccessKind::atomic_max, value);
  return address != nullptr ? machine::atomic_extreme<false>(address, value) : T{};
}

template <class T>
__device__ T atomicExch(const Address<T>& at, std::type_identity_t<T> value) {
  T* address = machine::announce(at, AccessKind::atomic_exchange, value);
  return address != nullptr ? atomicExch(address, value) : T{};
}

/// It is logged as an exchange with the cell's resulting value.
template <class T>
__device__ T atomicCAS(const Address<T>& at, std::type_identity_t<T> expected,
                       std::type_identity_t<T> value) {
  const Cell<T> cell(at.span, at.index);
  const T former = cell.address() != nullptr ? atomicCAS(cell.address(), expected, value) : T{};
  cell.note(AccessKind::atomic_exchange, former == expected ? value : former);
  return former;
}

}  // namespace warpwalk::inline WARPWALK_BACKEND
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
