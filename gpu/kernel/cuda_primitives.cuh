// What a kernel uses when nvcc compiles it: the block's supervisor, its barriers and atomics.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>
#include <cstring>

#include "gpu/device/supervisor.hpp"

#define WARPWALK_BACKEND on_cuda

namespace warpwalk::inline on_cuda {

constexpr Backend this_backend = Backend::cuda;

/// CUDA's own, which a variant's atomics are made from.
namespace atomics {

using ::atomicAdd;
using ::atomicExch;
using ::atomicMax;
using ::atomicMin;
using ::atomicOr;

/// CUDA has only an unsigned 64-bit atomicAdd, which gives the same bits as a signed one.
__device__ inline long long atomicAdd(long long* address, long long value) {
  return ::atomicAdd(reinterpret_cast<unsigned long long*>(address),
                     static_cast<unsigned long long>(value));
}

}  // namespace atomics

namespace machine {

/// The start of a supervised block's shared memory.
struct Header {
  Supervisor* supervisor;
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

__device__ inline Supervisor& supervisor() { return *header().supervisor; }

__device__ inline ThreadState& state() {
  return reinterpret_cast<ThreadState*>(shared_memory() + sizeof(Header))[thread()];
}

__device__ inline unsigned char* shared_arrays() {
  return shared_memory() + (supervision() == Supervision::none ? 0 : supervisor_bytes(threads()));
}

/// Runs in every supervised thread before the kernel's first line.
__device__ inline void enter(Supervisor* given) {
  if (thread() == 0) header() = {given, 0, 0};
  state() = {};
  for (int array = 0; given->fills_shared && array < given->shared_count; ++array) {
    unsigned char* bytes = shared_arrays() + given->shared[array].offset;
    for (int at = thread() * 4; at < given->shared[array].bytes; at += threads() * 4) {
      *reinterpret_cast<unsigned*>(bytes + at) = given->fill * 0x01010101U;
    }
  }
  ::__syncthreads();
}

/// Some threads may have returned, so the remaining ones claim the words to copy with an atomic.
__device__ inline void save_shared() {
  for (;;) {
    int at = ::atomicAdd(&header().saved_words, 1) * 4;
    const Supervisor::SharedArray* array = supervisor().shared;
    const Supervisor::SharedArray* end = array + supervisor().shared_count;
    for (; array != end && at >= array->bytes; ++array) at -= array->bytes;
    if (array == end) return;
    *reinterpret_cast<unsigned*>(array->saved + std::size_t{block()} * array->bytes + at) =
        *reinterpret_cast<unsigned*>(shared_arrays() + array->offset + at);
  }
}

__device__ __noinline__ inline void supervise_barrier(int line, const char* file) {
  if (state().barriers == max_barriers) return;
  const int passed = ++state().barriers;
  Supervisor& asked = supervisor();
  if (passed == asked.stop) {
    save_shared();
    asm volatile("exit;");
  }
  const bool leads_warp = thread() % warp_size == __ffs(__activemask()) - 1;
  if (asked.barrier_places != nullptr && leads_warp &&
      ::atomicMax(&header().barriers, passed) < passed && __ldcg(&asked.barriers) < passed &&
      ::atomicMax(&asked.barriers, passed) < passed) {
    asked.barrier_places[passed - 1] = place_at(line, file);
  }
}

__device__ inline void barrier(int line, const char* file) {
  if (supervision() == Supervision::none) return ::__syncthreads();
  // Unlike __syncthreads, this is defined even if a warp's lanes reach it on different lines.
  __barrier_sync(0);
  supervise_barrier(line, file);
}

/// Reading first spares the many threads of a block their atomics.
__device__ inline void set_bits(unsigned* word, unsigned bits) {
  if ((::__ldcg(word) & bits) == 0) ::atomicOr(word, bits);
}

__device__ inline void note_stray() { supervisor().has_strayed = true; }

/// A thread's spare cell is in local memory, where an atomic would be an error.
__device__ __forceinline__ bool is_spare(const void* address) {
  return supervision() != Supervision::none && __isLocal(address) != 0;
}

/// Returns what `access` returns, and logs that if the supervisor asks for it.
template <class Access>
__device__ __forceinline__ auto logged(const void* address, Access access) {
  if (supervision() == Supervision::none || supervisor().results == nullptr ||
      __isGlobal(address) == 0)
    return access();
  // A thread that sees this access then takes a later place in the log.
  const unsigned place = ::atomicAdd(&supervisor().result_count, 1U);
  __threadfence();
  const auto value = access();
  Supervisor::Result result{std::int64_t{block()} * threads() + thread(), 0};
  memcpy(&result.bits, &value, sizeof value);
  if (place < supervisor().result_capacity) supervisor().results[place] = result;
  return value;
}

}  // namespace machine
}  // namespace warpwalk::inline on_cuda
