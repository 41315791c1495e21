// The header that a file of jobs includes, for both nvcc and the host compiler.
#pragma once

#include <cmath>
#include <cstdint>

#include "gpu/kernel/backend.hpp"

#ifndef __CUDACC__
// A block always stays on the CPU thread that started it.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
#define __shared__ static thread_local
/// Before a loop whose rounds are independent, so that a CPU runs several at once.
#define WARPWALK_SIMD _Pragma("omp simd")
#define WARPWALK_PRAGMA(words) _Pragma(#words)
/// Likewise, if the rounds share only a running maximum.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name.
#define WARPWALK_SIMD_MAX(largest) WARPWALK_PRAGMA(omp simd reduction(max : largest))
#else
#define WARPWALK_SIMD
#define WARPWALK_SIMD_MAX(largest)
#endif

namespace warpwalk {

template <class Job, Backend backend>
const void* job_code();

inline namespace WARPWALK_BACKEND {

using atomics::atomicAdd;
using atomics::atomicMax;
using atomics::atomicMin;
using atomics::atomicOr;

/// The items of a job that one thread handles.
struct Share {
  int begin;
  int end;
  int stride;
};

/// Each block takes one contiguous part of [0, count), and its threads stride through it.
__device__ inline Share share_of(int count) {
  const int blocks = static_cast<int>(gridDim.x);
  const int stretch = (count / blocks / warp_size + 1) * warp_size;
  const int first = static_cast<int>(blockIdx.x) * stretch;
  return {first + static_cast<int>(threadIdx.x), min(first + stretch, count),
          static_cast<int>(blockDim.x)};
}

/// A constant on the CPU, where a job's block has one thread.
__device__ inline int block_threads() {
  return this_backend == Backend::cpu ? 1 : static_cast<int>(blockDim.x);
}

__device__ inline void sync_block() {
#ifdef __CUDACC__
  __syncthreads();
#endif
}

/// Starts to load what a CPU thread will soon need. A GPU runs other threads instead.
__device__ __forceinline__ void prefetch([[maybe_unused]] const void* address) {
#ifndef __CUDACC__
  __builtin_prefetch(address);
#endif
}

/// Adds to shared memory. On the CPU a job's block has one thread, so it needs no atomic.
__device__ inline void add_in_block(unsigned& counter, unsigned amount) {
#ifdef __CUDACC__
  atomicAdd(&counter, amount);
#else
  counter += amount;
#endif
}

#ifdef __CUDACC__
template <class Job, void (*body)(const Job&)>
__global__ void job_entry(const __grid_constant__ Job job) {
  body(job);
}
#else
template <class Job, void (*body)(const Job&)>
void job_entry(void** arguments) {
  const Job job = *static_cast<const Job*>(arguments[0]);
  for (;;) {
    cpu::start_thread();
    body(job);
  }
}
#endif

}  // namespace WARPWALK_BACKEND
}  // namespace warpwalk

/// Begins the definition of a job's kernel, whose argument is called `job`. Use it in `warpwalk`.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define WARPWALK_JOB(Job)                                                \
  inline namespace WARPWALK_BACKEND {                                    \
  __device__ inline void perform_##Job(const Job& job);                  \
  }                                                                      \
  template <>                                                            \
  const void* job_code<Job, this_backend>() {                            \
    return reinterpret_cast<const void*>(job_entry<Job, perform_##Job>); \
  }                                                                      \
  __device__ inline void WARPWALK_BACKEND::perform_##Job(const Job& job)
// NOLINTEND(bugprone-macro-parentheses)
