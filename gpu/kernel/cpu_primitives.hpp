// CPU implementations of CUDA's keywords and intrinsics, for kernels built by the host compiler.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "gpu/device/cpu/block.hpp"

#define WARPWALK_BACKEND on_cpu

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are CUDA's.
#define __device__
#define __host__
#define __forceinline__ __attribute__((always_inline)) inline
#define threadIdx (::warpwalk::cpu::running.thread.index)
#define blockIdx (::warpwalk::cpu::running.block_index)
#define blockDim (::warpwalk::cpu::running.block_dim)
#define gridDim (::warpwalk::cpu::running.grid_dim)

namespace warpwalk::inline on_cpu {

constexpr Backend this_backend = Backend::cpu;

inline void __nanosleep(unsigned /*nanoseconds*/) { cpu::yield(); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline unsigned __float_as_uint(float value) { return __builtin_bit_cast(unsigned, value); }
inline int __float_as_int(float value) { return __builtin_bit_cast(int, value); }
inline float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }

template <class T>
T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
T max(T a, T b) {
  return a < b ? b : a;
}

namespace machine {

/// Atomically replaces `*address` with `change(*address)`, and returns the old value.
template <class T, class Change>
T modify(T* address, Change change) {
  T before;
  __atomic_load(address, &before, __ATOMIC_RELAXED);
  for (;;) {
    T after = change(before);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what matters.
    if (std::memcmp(&after, &before, sizeof after) == 0 ||
        __atomic_compare_exchange(address, &before, &after, true, __ATOMIC_SEQ_CST,
                                  __ATOMIC_RELAXED)) {
      return before;
    }
  }
}

inline int thread() { return cpu::running.thread.number; }
inline unsigned block() { return cpu::running.number; }
inline Supervisor& supervisor() { return *cpu::running.supervisor; }
inline ThreadState& state() { return cpu::running.states[thread()]; }
inline unsigned char* shared_arrays() { return cpu::running.shared; }
inline void barrier(int line, const char* file) { cpu::wait_at_barrier(line, file); }
inline int lane() { return thread() % warp_size; }
inline void note_stray() {}
inline bool is_spare(const void* /*address*/) { return false; }

inline void set_bits(unsigned* word, unsigned bits) {
  modify(word, [=](unsigned held) { return held | bits; });
}

/// Nothing is logged, since the interpreter can repeat the CPU's order of threads.
template <class Access>
auto logged(const void* /*address*/, Access access) {
  return access();
}

/// A lane keeps its own value if `source` is outside its group of `width` lanes.
template <class T>
T shuffle(unsigned mask, T value, int source, int width) {
  if ((source & -width) != (lane() & -width)) source = lane();
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  std::memcpy(&value, cpu::exchange_in_warp(mask, bits) + source, sizeof value);
  return value;
}

}  // namespace machine

inline void __syncwarp(unsigned mask = ~0U) { cpu::exchange_in_warp(mask, 0); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

template <class T>
T __shfl_sync(unsigned mask, T value, int lane, int width = warp_size) {
  return machine::shuffle(mask, value, (machine::lane() & -width) + (lane & (width - 1)), width);
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, int delta, int width = warp_size) {
  return machine::shuffle(mask, value, machine::lane() - delta, width);
}

template <class T>
T __shfl_down_sync(unsigned mask, T value, int delta, int width = warp_size) {
  return machine::shuffle(mask, value, machine::lane() + delta, width);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int bits, int width = warp_size) {
  // Unlike the other shuffles, this one may read from an earlier group.
  const int source = machine::lane() ^ bits;
  return machine::shuffle(mask, value, source, source < machine::lane() ? warp_size : width);
}

inline unsigned __ballot_sync(unsigned mask, bool vote) {
  const std::uint64_t* votes = cpu::exchange_in_warp(mask, vote ? 1 : 0);
  unsigned bits = 0;
  for (int lane = 0; lane < warp_size; ++lane) bits |= static_cast<unsigned>(votes[lane]) << lane;
  return bits & mask;
}

/// CUDA's own, which a variant's atomics are made from.
namespace atomics {

template <class T>
T atomicAdd(T* address, T value) {
  return machine::modify(address, [=](T held) { return held + value; });
}

template <class T>
T atomicOr(T* address, T value) {
  return machine::modify(address, [=](T held) { return held | value; });
}

template <class T>
T atomicMin(T* address, T value) {
  return machine::modify(address, [=](T held) { return min(held, value); });
}

template <class T>
T atomicMax(T* address, T value) {
  return machine::modify(address, [=](T held) { return max(held, value); });
}

template <class T>
T atomicExch(T* address, T value) {
  T before;
  __atomic_exchange(address, &value, &before, __ATOMIC_SEQ_CST);
  return before;
}

}  // namespace atomics
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace warpwalk::inline on_cpu
