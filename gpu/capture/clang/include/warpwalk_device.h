// The language half of CUDA, for clang with no toolkit: qualifiers, built-in variables and the
// functions that a kernel can call. Plain C++ gets only the types.
#pragma once

#ifdef __CUDA__

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
// clang has no __managed__ for CUDA. The runtime keeps such a variable's value in the host's copy
// of it, and knows those by their section.
#ifdef __CUDA_ARCH__
#define __managed__ __device__
#else
#define __managed__ __device__ __attribute__((section("warpwalk_managed")))
extern "C" {
extern char __start_warpwalk_managed[] __attribute__((weak));
extern char __stop_warpwalk_managed[] __attribute__((weak));
void __warpwalkRegisterManagedSection(char* begin, char* end);
}
__attribute__((constructor(101), nodebug)) static void __warpwalk_register_managed() {
  __warpwalkRegisterManagedSection(__start_warpwalk_managed, __stop_warpwalk_managed);
}
#endif

#else

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __launch_bounds__(...)
#define __managed__

#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__

// A keyword from clang 15 on. The standard library writes __attribute__((__noinline__)), which
// only an empty definition leaves valid.
#if defined(__CUDA__) && __clang_major__ < 15
#define __noinline__
#endif

// Without debug information of its own, an inlined function counts as the line that calls it.
#ifdef __CUDA__
#define WARPWALK_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define WARPWALK_INLINE __inline__
#endif
#define WARPWALK_DEVICE static __device__ WARPWALK_INLINE
#define WARPWALK_HOST_DEVICE static __host__ __device__ WARPWALK_INLINE

#include <stddef.h>
#include <warpwalk_vectors.h>

#ifdef __CUDA__

// threadIdx and its kin come with clang, which leaves their conversions to be defined.
#include <__clang_cuda_builtin_vars.h>

#define WARPWALK_CONVERSIONS(Variable)                                                 \
  __device__ WARPWALK_INLINE Variable::operator dim3() const { return dim3(x, y, z); } \
  __device__ WARPWALK_INLINE Variable::operator uint3() const { return {x, y, z}; }
WARPWALK_CONVERSIONS(__cuda_builtin_threadIdx_t)
WARPWALK_CONVERSIONS(__cuda_builtin_blockIdx_t)
WARPWALK_CONVERSIONS(__cuda_builtin_blockDim_t)
WARPWALK_CONVERSIONS(__cuda_builtin_gridDim_t)
#undef WARPWALK_CONVERSIONS

// The device's C library is declared before the host's, so that `std::` takes in both.
extern "C" {
__device__ int printf(const char* format, ...);
__device__ int vprintf(const char* format, const char* arguments);
__device__ void* malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void* pointer) __attribute__((nothrow));
__device__ void __assertfail(const char* condition, const char* file, unsigned line,
                             const char* function, size_t character_size);
}

WARPWALK_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line,
                                   const char* function) {
  __assertfail(condition, file, line, function, sizeof(char));
}
WARPWALK_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
WARPWALK_DEVICE void* memset(void* to, int value, size_t bytes) {
  return __builtin_memset(to, value, bytes);
}
WARPWALK_DEVICE long clock() { return __nvvm_read_ptx_sreg_clock(); }
WARPWALK_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }

#include <warpwalk_atomics.h>
#include <warpwalk_intrinsics.h>
#include <warpwalk_maths.h>
#include <warpwalk_warps.h>

// Programs rely on these, since nvcc includes them in every file.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>

// CUDA gives these to the host too. The C library has them from 2.42 on.
#if __GLIBC__ == 2 && __GLIBC_MINOR__ < 42
static inline float rsqrtf(float a) { return 1 / sqrtf(a); }
static inline double rsqrt(double a) { return 1 / sqrt(a); }
#endif
static inline double normcdf(double a) { return erfc(-a * M_SQRT1_2) / 2; }
static inline float normcdff(float a) { return normcdf((double)a); }

#endif
