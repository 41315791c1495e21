// Half precision: __half and __half2, their conversions and their arithmetic.
#pragma once

#include <warpwalk_device.h>

#include <cmath>
#include <type_traits>

#define WARPWALK_MEMBER __host__ __device__ WARPWALK_INLINE

WARPWALK_HOST_DEVICE unsigned short __warpwalk_to_half(double value) {
  unsigned short bits;
#ifdef __CUDA_ARCH__
  asm("cvt.rn.f16.f64 %0, %1;" : "=h"(bits) : "d"(value));
#else
  if (std::isnan(value)) return 0x7FFF;
  const double size = std::fmin(std::fabs(value), 65536.0);
  const int exponent = size < 1.0 / 16384 ? -14 : std::ilogb(size);
  // The leading bit, and a carry out of it, each add one to the exponent.
  bits = ((exponent + 14) << 10) + (int)std::nearbyint(std::ldexp(size, 10 - exponent));
  if (std::signbit(value)) bits |= 0x8000;
#endif
  return bits;
}

WARPWALK_HOST_DEVICE float __warpwalk_from_half(unsigned short bits) {
  float value;
#ifdef __CUDA_ARCH__
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
#else
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  value = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
          : exponent == 0 ? std::ldexp((float)fraction, -24)
                          : std::ldexp((float)(1024 + fraction), exponent - 25);
  if (bits & 0x8000) value = -value;
#endif
  return value;
}

struct __half {
  unsigned short __x;

  __half() = default;
  template <class Number, class = typename std::enable_if<std::is_arithmetic<Number>::value>::type>
  WARPWALK_MEMBER __half(Number value) : __x(__warpwalk_to_half(value)) {}
  WARPWALK_MEMBER operator float() const { return __warpwalk_from_half(__x); }
};

struct __align__(4) __half2 {
  __half x, y;

  __half2() = default;
  WARPWALK_MEMBER __half2(__half low, __half high) : x(low), y(high) {}
};

typedef __half half;
typedef __half2 half2;
#undef WARPWALK_MEMBER

WARPWALK_HOST_DEVICE unsigned short __half_as_ushort(half a) { return a.__x; }
WARPWALK_HOST_DEVICE short __half_as_short(half a) { return a.__x; }
WARPWALK_HOST_DEVICE half __ushort_as_half(unsigned short bits) {
  half result;
  result.__x = bits;
  return result;
}
WARPWALK_HOST_DEVICE half __short_as_half(short bits) { return __ushort_as_half(bits); }
WARPWALK_HOST_DEVICE half __float2half(float a) { return a; }
WARPWALK_HOST_DEVICE half __float2half_rn(float a) { return a; }
WARPWALK_HOST_DEVICE half __double2half(double a) { return a; }
WARPWALK_HOST_DEVICE half __int2half_rn(int a) { return a; }
WARPWALK_HOST_DEVICE half __uint2half_rn(unsigned a) { return a; }
WARPWALK_HOST_DEVICE float __half2float(half a) { return a; }
WARPWALK_HOST_DEVICE int __half2int_rz(half a) { return (float)a; }
WARPWALK_HOST_DEVICE int __half2int_rn(half a) { return rintf(a); }
WARPWALK_HOST_DEVICE half2 make_half2(half low, half high) { return {low, high}; }
WARPWALK_HOST_DEVICE half2 __halves2half2(half low, half high) { return {low, high}; }
WARPWALK_HOST_DEVICE half2 __half2half2(half a) { return {a, a}; }
WARPWALK_HOST_DEVICE half2 __float2half2_rn(float a) { return {a, a}; }
WARPWALK_HOST_DEVICE half2 __floats2half2_rn(float low, float high) { return {low, high}; }
WARPWALK_HOST_DEVICE half2 __float22half2_rn(float2 a) { return {a.x, a.y}; }
WARPWALK_HOST_DEVICE half2 __lowhigh2highlow(half2 a) { return {a.y, a.x}; }
WARPWALK_HOST_DEVICE float2 __half22float2(half2 a) { return {a.x, a.y}; }
WARPWALK_HOST_DEVICE half __low2half(half2 a) { return a.x; }
WARPWALK_HOST_DEVICE half __high2half(half2 a) { return a.y; }
WARPWALK_HOST_DEVICE float __low2float(half2 a) { return a.x; }
WARPWALK_HOST_DEVICE float __high2float(half2 a) { return a.y; }

// A float has over twice a half's bits, so rounding its result again gives the half's own.
#define WARPWALK_HALF_OPERATOR(name, pair_name, symbol)                                     \
  WARPWALK_HOST_DEVICE half name(half a, half b) { return (float)a symbol(float) b; }       \
  WARPWALK_HOST_DEVICE half2 pair_name(half2 a, half2 b) {                                  \
    return {name(a.x, b.x), name(a.y, b.y)};                                                \
  }                                                                                         \
  WARPWALK_HOST_DEVICE half operator symbol(half a, half b) { return name(a, b); }          \
  WARPWALK_HOST_DEVICE half2 operator symbol(half2 a, half2 b) { return pair_name(a, b); }  \
  WARPWALK_HOST_DEVICE half& operator symbol##=(half& a, half b) { return a = name(a, b); } \
  WARPWALK_HOST_DEVICE half2& operator symbol##=(half2& a, half2 b) { return a = pair_name(a, b); }
WARPWALK_HALF_OPERATOR(__hadd, __hadd2, +)
WARPWALK_HALF_OPERATOR(__hsub, __hsub2, -)
WARPWALK_HALF_OPERATOR(__hmul, __hmul2, *)
WARPWALK_HALF_OPERATOR(__hdiv, __h2div, /)
#undef WARPWALK_HALF_OPERATOR

#define WARPWALK_HALF_FUNCTION(qualifiers, name, pair_name, function) \
  qualifiers half name(half a) { return function((float)a); }         \
  qualifiers half2 pair_name(half2 a) { return {name(a.x), name(a.y)}; }
WARPWALK_HALF_FUNCTION(WARPWALK_HOST_DEVICE, __hneg, __hneg2, -)
WARPWALK_HALF_FUNCTION(WARPWALK_HOST_DEVICE, __habs, __habs2, fabsf)

WARPWALK_HOST_DEVICE half operator-(half a) { return __hneg(a); }
WARPWALK_HOST_DEVICE half2 operator-(half2 a) { return __hneg2(a); }
WARPWALK_HOST_DEVICE half __hmin(half a, half b) { return fminf(a, b); }
WARPWALK_HOST_DEVICE half __hmax(half a, half b) { return fmaxf(a, b); }
WARPWALK_HOST_DEVICE half2 __hmin2(half2 a, half2 b) {
  return {__hmin(a.x, b.x), __hmin(a.y, b.y)};
}
WARPWALK_HOST_DEVICE half2 __hmax2(half2 a, half2 b) {
  return {__hmax(a.x, b.x), __hmax(a.y, b.y)};
}
WARPWALK_HOST_DEVICE bool __heq(half a, half b) { return a == b; }
WARPWALK_HOST_DEVICE bool __hne(half a, half b) { return a < b || a > b; }
WARPWALK_HOST_DEVICE bool __hlt(half a, half b) { return a < b; }
WARPWALK_HOST_DEVICE bool __hle(half a, half b) { return a <= b; }
WARPWALK_HOST_DEVICE bool __hgt(half a, half b) { return a > b; }
WARPWALK_HOST_DEVICE bool __hge(half a, half b) { return a >= b; }
WARPWALK_HOST_DEVICE bool __hisnan(half a) { return (a.__x & 0x7FFF) > 0x7C00; }
WARPWALK_HOST_DEVICE int __hisinf(half a) { return (a.__x == 0x7C00) - (a.__x == 0xFC00); }

#ifdef __CUDA__

WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hsqrt, h2sqrt, sqrtf)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hrsqrt, h2rsqrt, rsqrtf)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hrcp, h2rcp, __frcp_rn)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hexp, h2exp, expf)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hexp2, h2exp2, exp2f)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hlog, h2log, logf)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hlog2, h2log2, log2f)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hsin, h2sin, sinf)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hcos, h2cos, cosf)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hfloor, h2floor, floorf)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hceil, h2ceil, ceilf)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, htrunc, h2trunc, truncf)
WARPWALK_HALF_FUNCTION(WARPWALK_DEVICE, hrint, h2rint, rintf)

WARPWALK_DEVICE half __hfma(half a, half b, half c) {
  half result;
  asm("fma.rn.f16 %0, %1, %2, %3;" : "=h"(result.__x) : "h"(a.__x), "h"(b.__x), "h"(c.__x));
  return result;
}
WARPWALK_DEVICE half2 __hfma2(half2 a, half2 b, half2 c) {
  return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
}

WARPWALK_DEVICE half atomicAdd(half* address, half value) {
  half old;
  asm volatile("atom.add.noftz.f16 %0, [%1], %2;"
               : "=h"(old.__x)
               : "l"(address), "h"(value.__x)
               : "memory");
  return old;
}
/// CUDA promises only that each half is added atomically.
WARPWALK_DEVICE half2 atomicAdd(half2* address, half2 value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}

#define WARPWALK_HALF_SHUFFLE(name, Source)                                                     \
  WARPWALK_DEVICE half name(unsigned mask, half value, Source source, int width = 32) {         \
    return __ushort_as_half(name(mask, (unsigned)value.__x, source, width));                    \
  }                                                                                             \
  WARPWALK_DEVICE half2 name(unsigned mask, half2 value, Source source, int width = 32) {       \
    const unsigned bits = name(mask, (unsigned)value.y.__x << 16 | value.x.__x, source, width); \
    return {__ushort_as_half(bits), __ushort_as_half(bits >> 16)};                              \
  }
WARPWALK_HALF_SHUFFLE(__shfl_sync, int)
WARPWALK_HALF_SHUFFLE(__shfl_up_sync, unsigned)
WARPWALK_HALF_SHUFFLE(__shfl_down_sync, unsigned)
WARPWALK_HALF_SHUFFLE(__shfl_xor_sync, int)
#undef WARPWALK_HALF_SHUFFLE

#endif
#undef WARPWALK_HALF_FUNCTION
