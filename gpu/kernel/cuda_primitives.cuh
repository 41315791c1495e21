// What a kernel uses when nvcc compiles it: the block's supervisor, barriers and warps.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>
#include <cstring>

#include "gpu/device/launch.hpp"

#define WARPWALK_BACKEND on_cuda

namespace warpwalk::inline on_cuda {

constexpr Backend this_backend = Backend::cuda;

using ::atomicAdd;
using ::atomicCAS;
using ::atomicExch;
using ::atomicMax;
using ::atomicMin;
using ::atomicOr;

/// CUDA has only an unsigned 64-bit atomicAdd, which gives the same bits as a signed one.
__device__ inline long long atomicAdd(long long* address, long long value) {
  return ::atomicAdd(reinterpret_cast<unsigned long long*>(address),
                     static_cast<unsigned long long>(value));
}

namespace machine {

/// The start of a supervised block's shared memory.
struct Header {
  Watch* watch;
  int barriers;
  int saved_words;
};
static_assert(sizeof(Header) == supervisor_header_bytes);

__device__ inline unsigned char* shared_memory() {
  extern __shared__ __align__(128) unsigned char dynamic_shared[];
  return dynamic_shared;
}

/// A barrier cannot see the kernel's arguments, so the launch adds its `Supervision` to the size of
/// its shared memory, which is otherwise a multiple of 4. Reading the size needs no memory access.
/// This is a `const` function so that the compiler can assume its result for a whole kernel.
__device__ __noinline__ __attribute__((const)) inline Supervision supervision() {
  unsigned bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return static_cast<Supervision>(bytes % 4);
}

__device__ inline int threads() { return blockDim.x * blockDim.y * blockDim.z; }

__device__ inline int thread() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ inline unsigned block() {
  return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

__device__ inline Header& header() { return *reinterpret_cast<Header*>(shared_memory()); }

__device__ inline Watch& watch() { return *header().watch; }

__device__ inline ThreadState& state() {
  return reinterpret_cast<ThreadState*>(shared_memory() + sizeof(Header))[thread()];
}

__device__ inline unsigned char* shared_arrays() {
  return shared_memory() + (supervision() == Supervision::none ? 0 : supervisor_bytes(threads()));
}

/// Runs in every supervised thread before the kernel's first line.
__device__ inline void enter(Watch* watch, bool fill_shared) {
  if (thread() == 0) header() = {watch, 0, 0};
  state() = {};
  for (int array = 0; fill_shared && array < watch->shared_count; ++array) {
    unsigned char* bytes = shared_arrays() + watch->shared[array].offset;
    for (int at = thread() * 4; at < watch->shared[array].bytes; at += threads() * 4) {
      *reinterpret_cast<unsigned*>(bytes + at) = unwritten_byte * 0x01010101U;
    }
  }
  __syncthreads();
}

/// Some threads may have returned, so the remaining ones claim the words to copy with an atomic.
__device__ inline void save_shared() {
  for (;;) {
    int at = atomicAdd(&header().saved_words, 1) * 4;
    const Watch::SharedArray* array = watch().shared;
    const Watch::SharedArray* end = array + watch().shared_count;
    for (; array != end && at >= array->bytes; ++array) at -= array->bytes;
    if (array == end) return;
    *reinterpret_cast<unsigned*>(array->saved + std::size_t{block()} * array->bytes + at) =
        *reinterpret_cast<unsigned*>(shared_arrays() + array->offset + at);
  }
}

__device__ __noinline__ inline void supervise_barrier(int line, const char* file) {
  if (state().barriers == max_barriers) return;
  const int passed = ++state().barriers;
  Watch& shared_watch = watch();
  if (passed == shared_watch.stop) {
    save_shared();
    asm volatile("exit;");
  }
  const bool leads_warp = thread() % warp_size == __ffs(__activemask()) - 1;
  if (shared_watch.barrier_places != nullptr && leads_warp &&
      atomicMax(&header().barriers, passed) < passed && __ldcg(&shared_watch.barriers) < passed &&
      atomicMax(&shared_watch.barriers, passed) < passed) {
    shared_watch.barrier_places[passed - 1] = place_at(line, file);
  }
}

__device__ inline void barrier(int line, const char* file) {
  if (supervision() == Supervision::none) return __syncthreads();
  // Unlike __syncthreads, this is defined even if a warp's lanes reach it on different lines.
  __barrier_sync(0);
  supervise_barrier(line, file);
}

/// A GPU interleaves its threads by itself.
__device__ inline void give_way() {}

__device__ inline void sync_warp(unsigned mask) { __syncwarp(mask); }

template <class T>
__device__ T shuffle(unsigned mask, T value, int lane) {
  return __shfl_sync(mask, value, lane);
}

__device__ inline unsigned ballot(unsigned mask, bool vote) { return __ballot_sync(mask, vote); }

__device__ inline void fence() { __threadfence(); }

}  // namespace machine
}  // namespace warpwalk::inline on_cuda
