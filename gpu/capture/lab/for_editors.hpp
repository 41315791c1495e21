// Declares the commonest names of CUDA, so that an editor can read a lab as plain C++.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __noinline__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define WARPWALK_INLINE inline
#define WARPWALK_HOST_DEVICE inline

#include "gpu/capture/clang/include/warpwalk_vectors.h"

extern const dim3 threadIdx, blockIdx, blockDim, gridDim;
constexpr int warpSize = 32;

void __syncthreads();
void __syncwarp(unsigned mask = ~0U);
void __threadfence();
void __threadfence_block();
void __nanosleep(unsigned nanoseconds);
unsigned __activemask();
unsigned __ballot_sync(unsigned mask, int vote);
int __any_sync(unsigned mask, int vote);
int __all_sync(unsigned mask, int vote);
int __popc(unsigned bits);
int __ffs(int bits);
int __clz(int bits);
unsigned __brev(unsigned bits);
int __float_as_int(float value);
unsigned __float_as_uint(float value);
float __int_as_float(int bits);
float __uint_as_float(unsigned bits);

#define WARPWALK_SHUFFLE(name) \
  template <class T>           \
  T name(unsigned mask, T value, int lane, int width = warpSize);
WARPWALK_SHUFFLE(__shfl_sync)
WARPWALK_SHUFFLE(__shfl_up_sync)
WARPWALK_SHUFFLE(__shfl_down_sync)
WARPWALK_SHUFFLE(__shfl_xor_sync)

#define WARPWALK_ON_CELL(name)                \
  template <class Pointer, class... Operands> \
  auto name(Pointer cell, Operands... operands)->decltype(+*cell);
WARPWALK_ON_CELL(atomicAdd)
WARPWALK_ON_CELL(atomicSub)
WARPWALK_ON_CELL(atomicMin)
WARPWALK_ON_CELL(atomicMax)
WARPWALK_ON_CELL(atomicExch)
WARPWALK_ON_CELL(atomicCAS)
WARPWALK_ON_CELL(atomicAnd)
WARPWALK_ON_CELL(atomicOr)
WARPWALK_ON_CELL(atomicXor)
WARPWALK_ON_CELL(atomicInc)
WARPWALK_ON_CELL(atomicDec)
WARPWALK_ON_CELL(__ldg)
WARPWALK_ON_CELL(__ldcv)

template <class A, class B>
auto min(A a, B b) -> decltype(a + b);
template <class A, class B>
auto max(A a, B b) -> decltype(a + b);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
