// Atomics on the 64-bit integers that CUDA has none for. They are templates, so that a file may
// define its own.
#pragma once

#include "gpu/kernel/plain.cuh"

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define WARPWALK_ATOMIC_AS(name, T, As)                                  \
  template <class = void>                                                \
  WARPWALK_HELPER T name(T* address, T value) {                          \
    return name(reinterpret_cast<As*>(address), static_cast<As>(value)); \
  }

#define WARPWALK_ATOMICS_OF(T, Ordered)                                                \
  WARPWALK_ATOMIC_AS(atomicExch, T, unsigned long long)                                \
  WARPWALK_ATOMIC_AS(atomicAnd, T, unsigned long long)                                 \
  WARPWALK_ATOMIC_AS(atomicOr, T, unsigned long long)                                  \
  WARPWALK_ATOMIC_AS(atomicXor, T, unsigned long long)                                 \
  WARPWALK_ATOMIC_AS(atomicMin, T, Ordered)                                            \
  WARPWALK_ATOMIC_AS(atomicMax, T, Ordered)                                            \
  template <class = void>                                                              \
  WARPWALK_HELPER T atomicCAS(T* address, T expected, T value) {                       \
    return atomicCAS(reinterpret_cast<unsigned long long*>(address), expected, value); \
  }

WARPWALK_ATOMICS_OF(long long, long long)
WARPWALK_ATOMICS_OF(long, long long)
WARPWALK_ATOMICS_OF(unsigned long, unsigned long long)
WARPWALK_ATOMIC_AS(atomicAdd, long, unsigned long long)
WARPWALK_ATOMIC_AS(atomicAdd, unsigned long, unsigned long long)
#undef WARPWALK_ATOMICS_OF
#undef WARPWALK_ATOMIC_AS

#define WARPWALK_ATOMIC_SUB(T)                       \
  template <class = void>                            \
  WARPWALK_HELPER T atomicSub(T* address, T value) { \
    return atomicAdd(address, -value);               \
  }
WARPWALK_ATOMIC_SUB(long long)
WARPWALK_ATOMIC_SUB(unsigned long long)
WARPWALK_ATOMIC_SUB(long)
WARPWALK_ATOMIC_SUB(unsigned long)
WARPWALK_ATOMIC_SUB(float)
WARPWALK_ATOMIC_SUB(double)
#undef WARPWALK_ATOMIC_SUB
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
