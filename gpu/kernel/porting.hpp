// More CUDA types and functions, which a kernel that was written for nvcc may use.
#pragma once

// As in CUDA, the C headers put the overloads of `sqrt` and `abs` in the global namespace.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpu/kernel/variant.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming,
// bugprone-macro-parentheses)

// A span is not a pointer, and a kernel is inlined into an entry point with its own launch bounds.
#undef __launch_bounds__
#define __launch_bounds__(...)
#define __restrict__

namespace warpwalk::inline WARPWALK_BACKEND {

using dim3 = Extent;

#ifndef __CUDACC__
constexpr int warpSize = warp_size;

#define WARPWALK_VECTORS(name, T)                                    \
  struct name##2 {                                                   \
    T x, y;                                                          \
  };                                                                 \
  struct name##3 {                                                   \
    T x, y, z;                                                       \
  };                                                                 \
  struct name##4 {                                                   \
    T x, y, z, w;                                                    \
  };                                                                 \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
WARPWALK_VECTORS(float, float)
WARPWALK_VECTORS(double, double)
WARPWALK_VECTORS(int, int)
WARPWALK_VECTORS(uint, unsigned)
#undef WARPWALK_VECTORS

/// CUDA's min and max accept two numbers of different types.
template <class A, class B>
concept Unlike = machine::IsProxy<A> || !std::is_same_v<std::decay_t<A>, std::decay_t<B>>;

template <class A, class B>
requires Unlike<A, B>
auto min(A&& a, B&& b) {
  using Both = decltype(machine::plain(static_cast<A&&>(a)) + machine::plain(static_cast<B&&>(b)));
  return min<Both>(static_cast<A&&>(a), static_cast<B&&>(b));
}

template <class A, class B>
requires Unlike<A, B>
auto max(A&& a, B&& b) {
  using Both = decltype(machine::plain(static_cast<A&&>(a)) + machine::plain(static_cast<B&&>(b)));
  return max<Both>(static_cast<A&&>(a), static_cast<B&&>(b));
}

inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline unsigned __brev(unsigned bits) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (bits >> bit & 1U) << (31 - bit);
  return reversed;
}
inline int __mul24(int a, int b) { return a * b; }
inline unsigned __umul24(unsigned a, unsigned b) { return a * b; }
inline unsigned __umulhi(unsigned a, unsigned b) { return std::uint64_t{a} * b >> 32; }
inline float __int_as_float(int bits) { return __uint_as_float(bits); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float __fdividef(float a, float b) { return a / b; }
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }

// The C library reserves these names.
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __noinline__
#define __align__(bytes) alignas(bytes)
#endif

__host__ __device__ inline uchar4 make_uchar4(unsigned char x, unsigned char y, unsigned char z,
                                              unsigned char w) {
  return {x, y, z, w};
}

__device__ inline void __threadfence_block(WARPWALK_CALLER) { __threadfence(line, file); }

__device__ inline int __any_sync(unsigned mask, bool vote, WARPWALK_CALLER) {
  return __ballot_sync(mask, vote, line, file) != 0 ? 1 : 0;
}

__device__ inline int __all_sync(unsigned mask, bool vote, WARPWALK_CALLER) {
  return __ballot_sync(mask, !vote, line, file) == 0 ? 1 : 0;
}

namespace machine {

/// An atomic that has no `AccessKind`. It is logged as an exchange with its result.
template <class T, class Change>
__device__ T atomic_change(const Address<T>& at, Change change) {
  const Cell<T> cell(at.span, at.index);
  T former{};
  for (T seen{}; cell.address() != nullptr; former = seen) {
    seen = atomicCAS(cell.address(), former, change(former));
    if (seen == former) break;
  }
  cell.note(AccessKind::atomic_exchange, change(former));
  return former;
}

/// `vectors[i].y`. A write changes only that member, and is logged as a write of the cell.
template <class T, int which>
class Member : public Operators<Member<T, which>, decltype(T::x)> {
 public:
  using Part = decltype(T::x);

  __device__ Member(const Span<T>& span, const Index& index) : span_(span), index_(index) {}

  // NOLINTBEGIN(misc-unconventional-assign-operator, performance-noexcept-move-constructor)
  __device__ Part operator=(const Part& value) && { return store(AccessKind::write, value); }
  __device__ Part operator=(Member&& other) && { return store(AccessKind::write, other.load()); }
  // NOLINTEND(misc-unconventional-assign-operator, performance-noexcept-move-constructor)

  __device__ Part load() const {
    T whole = Cell<T>(span_, index_).load();
    return part_of(whole);
  }

  __device__ Part store(AccessKind kind, const Part& value) const {
    const Cell<T> cell(span_, index_);
    T outside{};
    T& whole = cell.address() != nullptr ? *cell.address() : outside;
    part_of(whole) = value;
    cell.note(kind, whole);
    return value;
  }

 private:
  __device__ static Part& part_of(T& whole) {
    static_assert(which * sizeof(Part) < sizeof(T), "This vector has no such member.");
    return reinterpret_cast<Part*>(&whole)[which];
  }

  Span<T> span_;
  Index index_;
};

template <IsVector T>
struct Members<T> {
  __device__ Members(const Span<T>& span, const Index& index)
      : x(span, index), y(span, index), z(span, index), w(span, index) {}
  Member<T, 0> x;
  Member<T, 1> y;
  Member<T, 2> z;
  Member<T, 3> w;
};

}  // namespace machine

template <class T>
__device__ T atomicSub(const Address<T>& at, std::type_identity_t<T> value) {
  return atomicAdd(at, T{} - value);
}

template <class T>
__device__ T atomicAnd(const Address<T>& at, std::type_identity_t<T> value) {
  return machine::atomic_change(at, [=](T held) { return held & value; });
}

template <class T>
__device__ T atomicXor(const Address<T>& at, std::type_identity_t<T> value) {
  return machine::atomic_change(at, [=](T held) { return held ^ value; });
}

template <class T>
__device__ T atomicInc(const Address<T>& at, std::type_identity_t<T> last) {
  return machine::atomic_change(at, [=](T held) { return held >= last ? 0 : held + 1; });
}

template <class T>
__device__ T atomicDec(const Address<T>& at, std::type_identity_t<T> last) {
  return machine::atomic_change(at,
                                [=](T held) { return held == 0 || held > last ? last : held - 1; });
}

// Allows `atomicAdd(counts + bin, 1)` as well as `atomicAdd(&counts[bin], 1)`.
#define WARPWALK_ON_SPAN(atomic)                                                           \
  template <class T>                                                                       \
  __device__ T atomic(const Span<T>& at, std::type_identity_t<T> value, WARPWALK_CALLER) { \
    return atomic(Address<T>{at, Index(0, line, file)}, value);                            \
  }
WARPWALK_ON_SPAN(atomicAdd)
WARPWALK_ON_SPAN(atomicSub)
WARPWALK_ON_SPAN(atomicMin)
WARPWALK_ON_SPAN(atomicMax)
WARPWALK_ON_SPAN(atomicExch)
WARPWALK_ON_SPAN(atomicAnd)
WARPWALK_ON_SPAN(atomicOr)
WARPWALK_ON_SPAN(atomicXor)
WARPWALK_ON_SPAN(atomicInc)
WARPWALK_ON_SPAN(atomicDec)
#undef WARPWALK_ON_SPAN

template <class T>
__device__ T atomicCAS(const Span<T>& at, std::type_identity_t<T> expected,
                       std::type_identity_t<T> value, WARPWALK_CALLER) {
  return atomicCAS(Address<T>{at, Index(0, line, file)}, expected, value);
}

template <class T>
__device__ auto __ldg(const Span<T>& at, WARPWALK_CALLER) {
  return machine::plain(at[Index(0, line, file)]);
}

}  // namespace warpwalk::inline WARPWALK_BACKEND

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming,
// bugprone-macro-parentheses)
