// The device's maths library, under its C names and as overloads in `std::`. It must come before
// <cmath>, or clang takes that header's constexpr functions for the device's too.
#pragma once
#pragma clang system_header

#include <warpwalk_intrinsics.h>

#include <type_traits>

/// `double`, for numbers that are not all floats. Like <cmath>, we compute those in double.
template <class First, class Second = First>
using __warpwalk_promoted =
    typename std::enable_if<std::is_arithmetic<First>::value && std::is_arithmetic<Second>::value,
                            double>::type;

// Given `name` for double and `name##f` for float, these add C++'s overloads.
#define WARPWALK_OVERLOADS_1(name)                             \
  WARPWALK_DEVICE float name(float a) { return name##f(a); }   \
  template <class Number>                                      \
  WARPWALK_DEVICE __warpwalk_promoted<Number> name(Number a) { \
    return name((double)a);                                    \
  }                                                            \
  namespace std {                                              \
  using ::name;                                                \
  using ::name##f;                                             \
  }
#define WARPWALK_OVERLOADS_2(name)                                             \
  WARPWALK_DEVICE float name(float a, float b) { return name##f(a, b); }       \
  template <class First, class Second>                                         \
  WARPWALK_DEVICE __warpwalk_promoted<First, Second> name(First a, Second b) { \
    return name((double)a, (double)b);                                         \
  }                                                                            \
  namespace std {                                                              \
  using ::name;                                                                \
  using ::name##f;                                                             \
  }

// The interpreter answers calls of `__nv_` functions itself.
#define WARPWALK_CALLS_1(name)                                     \
  extern "C" __device__ double __nv_##name(double);                \
  extern "C" __device__ float __nv_##name##f(float);               \
  WARPWALK_DEVICE double name(double a) { return __nv_##name(a); } \
  WARPWALK_DEVICE float name##f(float a) { return __nv_##name##f(a); }
#define WARPWALK_CALLS_2(name, SecondOfDouble, SecondOfFloat)                           \
  extern "C" __device__ double __nv_##name(double, SecondOfDouble);                     \
  extern "C" __device__ float __nv_##name##f(float, SecondOfFloat);                     \
  WARPWALK_DEVICE double name(double a, SecondOfDouble b) { return __nv_##name(a, b); } \
  WARPWALK_DEVICE float name##f(float a, SecondOfFloat b) { return __nv_##name##f(a, b); }

#define WARPWALK_STANDARD_1(name) WARPWALK_CALLS_1(name) WARPWALK_OVERLOADS_1(name)
#define WARPWALK_STANDARD_2(name) WARPWALK_CALLS_2(name, double, float) WARPWALK_OVERLOADS_2(name)
#define WARPWALK_EXTRA_1(name)                                 \
  WARPWALK_CALLS_1(name)                                       \
  WARPWALK_DEVICE float name(float a) { return name##f(a); }   \
  template <class Number>                                      \
  WARPWALK_DEVICE __warpwalk_promoted<Number> name(Number a) { \
    return name((double)a);                                    \
  }
#define WARPWALK_INSTRUCTION_1(name, opcode_f32, opcode_f64) \
  WARPWALK_UNARY(name##f, opcode_f32, f32, f32)              \
  WARPWALK_UNARY(name, opcode_f64, f64, f64)                 \
  WARPWALK_OVERLOADS_1(name)

// clang-format off
WARPWALK_STANDARD_1(acos) WARPWALK_STANDARD_1(acosh) WARPWALK_STANDARD_1(asin)
WARPWALK_STANDARD_1(asinh) WARPWALK_STANDARD_1(atan) WARPWALK_STANDARD_1(atanh)
WARPWALK_STANDARD_1(cbrt) WARPWALK_STANDARD_1(cos) WARPWALK_STANDARD_1(cosh)
WARPWALK_STANDARD_1(erf) WARPWALK_STANDARD_1(erfc) WARPWALK_STANDARD_1(exp)
WARPWALK_STANDARD_1(exp2) WARPWALK_STANDARD_1(expm1) WARPWALK_STANDARD_1(lgamma)
WARPWALK_STANDARD_1(log) WARPWALK_STANDARD_1(log10) WARPWALK_STANDARD_1(log1p)
WARPWALK_STANDARD_1(log2) WARPWALK_STANDARD_1(logb) WARPWALK_STANDARD_1(round)
WARPWALK_STANDARD_1(sin) WARPWALK_STANDARD_1(sinh) WARPWALK_STANDARD_1(tan)
WARPWALK_STANDARD_1(tanh) WARPWALK_STANDARD_1(tgamma)
WARPWALK_STANDARD_2(atan2) WARPWALK_STANDARD_2(fdim) WARPWALK_STANDARD_2(fmod)
WARPWALK_STANDARD_2(hypot) WARPWALK_STANDARD_2(nextafter) WARPWALK_STANDARD_2(pow)
WARPWALK_STANDARD_2(remainder)
WARPWALK_EXTRA_1(cospi) WARPWALK_EXTRA_1(erfcinv) WARPWALK_EXTRA_1(erfcx) WARPWALK_EXTRA_1(erfinv)
WARPWALK_EXTRA_1(exp10) WARPWALK_EXTRA_1(j0) WARPWALK_EXTRA_1(j1) WARPWALK_EXTRA_1(normcdf)
WARPWALK_EXTRA_1(normcdfinv) WARPWALK_EXTRA_1(rcbrt) WARPWALK_EXTRA_1(rsqrt)
WARPWALK_EXTRA_1(sinpi) WARPWALK_EXTRA_1(y0) WARPWALK_EXTRA_1(y1)
WARPWALK_CALLS_2(rhypot, double, float)
WARPWALK_CALLS_2(ldexp, int, int)
WARPWALK_CALLS_2(scalbn, int, int)
WARPWALK_INSTRUCTION_1(sqrt, "sqrt.rn.f32", "sqrt.rn.f64")
WARPWALK_INSTRUCTION_1(fabs, "abs.f32", "abs.f64")
WARPWALK_INSTRUCTION_1(floor, "cvt.rmi.f32.f32", "cvt.rmi.f64.f64")
WARPWALK_INSTRUCTION_1(ceil, "cvt.rpi.f32.f32", "cvt.rpi.f64.f64")
WARPWALK_INSTRUCTION_1(trunc, "cvt.rzi.f32.f32", "cvt.rzi.f64.f64")
WARPWALK_INSTRUCTION_1(rint, "cvt.rni.f32.f32", "cvt.rni.f64.f64")
WARPWALK_INSTRUCTION_1(nearbyint, "cvt.rni.f32.f32", "cvt.rni.f64.f64")
WARPWALK_BINARY(fminf, "min.f32", f32) WARPWALK_BINARY(fmin, "min.f64", f64)
WARPWALK_BINARY(fmaxf, "max.f32", f32) WARPWALK_BINARY(fmax, "max.f64", f64)
WARPWALK_OVERLOADS_2(fmin) WARPWALK_OVERLOADS_2(fmax)
WARPWALK_TERNARY(fmaf, "fma.rn.f32", f32, f32) WARPWALK_TERNARY(fma, "fma.rn.f64", f64, f64)

WARPWALK_UNARY(__sinf, "sin.approx.f32", f32, f32)
WARPWALK_UNARY(__cosf, "cos.approx.f32", f32, f32)
WARPWALK_UNARY(__tanhf, "tanh.approx.f32", f32, f32)
WARPWALK_UNARY(__log2f, "lg2.approx.f32", f32, f32)
WARPWALK_UNARY(__warpwalk_exp2f, "ex2.approx.f32", f32, f32)
WARPWALK_UNARY(__saturatef, "cvt.sat.f32.f32", f32, f32)
WARPWALK_BINARY(__fdividef, "div.approx.f32", f32)
WARPWALK_BINARY(fdividef, "div.rn.f32", f32)

extern "C" __device__ int __nv_ilogb(double);
extern "C" __device__ int __nv_ilogbf(float);
// clang-format on

WARPWALK_DEVICE float __expf(float a) { return __warpwalk_exp2f(a * 1.44269504f); }
WARPWALK_DEVICE float __exp10f(float a) { return __warpwalk_exp2f(a * 3.32192809f); }
WARPWALK_DEVICE float __logf(float a) { return __log2f(a) * 0.693147181f; }
WARPWALK_DEVICE float __log10f(float a) { return __log2f(a) * 0.301029996f; }
WARPWALK_DEVICE float __powf(float a, float b) { return __warpwalk_exp2f(b * __log2f(a)); }
WARPWALK_DEVICE float __tanf(float a) { return __fdividef(__sinf(a), __cosf(a)); }
WARPWALK_DEVICE float __frsqrt_rn(float a) { return rsqrtf(a); }
WARPWALK_DEVICE void __sincosf(float a, float* sine, float* cosine) {
  *sine = __sinf(a);
  *cosine = __cosf(a);
}

// The functions that are built from others, for `Real` and with the suffix `f` of its C names.
#define WARPWALK_COMPOSED(Real, f)                                                               \
  WARPWALK_DEVICE Real copysign##f(Real a, Real b) { return __builtin_copysign##f(a, b); }       \
  WARPWALK_DEVICE Real nan##f(const char*) { return __builtin_nan##f(""); }                      \
  WARPWALK_DEVICE int ilogb##f(Real a) { return __nv_ilogb##f(a); }                              \
  WARPWALK_DEVICE long lrint##f(Real a) { return rint##f(a); }                                   \
  WARPWALK_DEVICE long lround##f(Real a) { return round##f(a); }                                 \
  WARPWALK_DEVICE long long llrint##f(Real a) { return rint##f(a); }                             \
  WARPWALK_DEVICE long long llround##f(Real a) { return round##f(a); }                           \
  WARPWALK_DEVICE Real norm3d##f(Real a, Real b, Real c) { return hypot##f(hypot##f(a, b), c); } \
  WARPWALK_DEVICE Real rnorm3d##f(Real a, Real b, Real c) { return 1 / norm3d##f(a, b, c); }     \
  WARPWALK_DEVICE Real norm4d##f(Real a, Real b, Real c, Real d) {                               \
    return hypot##f(hypot##f(a, b), hypot##f(c, d));                                             \
  }                                                                                              \
  WARPWALK_DEVICE void sincos##f(Real a, Real* sine, Real* cosine) {                             \
    *sine = sin##f(a);                                                                           \
    *cosine = cos##f(a);                                                                         \
  }                                                                                              \
  WARPWALK_DEVICE void sincospi##f(Real a, Real* sine, Real* cosine) {                           \
    *sine = sinpi##f(a);                                                                         \
    *cosine = cospi##f(a);                                                                       \
  }                                                                                              \
  WARPWALK_DEVICE Real frexp##f(Real a, int* exponent) {                                         \
    *exponent = a == 0 || !__builtin_isfinite(a) ? 0 : ilogb##f(a) + 1;                          \
    return ldexp##f(a, -*exponent);                                                              \
  }                                                                                              \
  WARPWALK_DEVICE Real modf##f(Real a, Real* whole) {                                            \
    *whole = trunc##f(a);                                                                        \
    return copysign##f(__builtin_isinf(a) ? 0 : a - *whole, a);                                  \
  }
WARPWALK_COMPOSED(double, )
WARPWALK_COMPOSED(float, f)
WARPWALK_OVERLOADS_2(copysign)

WARPWALK_DEVICE float fma(float a, float b, float c) { return fmaf(a, b, c); }
WARPWALK_DEVICE float pow(float a, int b) { return powf(a, b); }
WARPWALK_DEVICE float ldexp(float a, int exponent) { return ldexpf(a, exponent); }
WARPWALK_DEVICE float scalbn(float a, int exponent) { return scalbnf(a, exponent); }
WARPWALK_DEVICE float frexp(float a, int* exponent) { return frexpf(a, exponent); }
WARPWALK_DEVICE float modf(float a, float* whole) { return modff(a, whole); }
WARPWALK_DEVICE int ilogb(float a) { return ilogbf(a); }
WARPWALK_DEVICE long lrint(float a) { return lrintf(a); }
WARPWALK_DEVICE long lround(float a) { return lroundf(a); }
WARPWALK_DEVICE long long llrint(float a) { return llrintf(a); }
WARPWALK_DEVICE long long llround(float a) { return llroundf(a); }
WARPWALK_DEVICE void sincos(float a, float* sine, float* cosine) { sincosf(a, sine, cosine); }

WARPWALK_UNARY(abs, "abs.s32", s32, s32)
WARPWALK_UNARY(abs, "abs.s64", s64, s64)
WARPWALK_UNARY(abs, "abs.f32", f32, f32)
WARPWALK_UNARY(abs, "abs.f64", f64, f64)
WARPWALK_UNARY(llabs, "abs.s64", s64, s64)
WARPWALK_DEVICE long labs(long a) { return llabs(a); }
WARPWALK_DEVICE long abs(long a) { return llabs(a); }

namespace std {
using ::abs, ::fma, ::frexp, ::ilogb, ::ldexp, ::llrint, ::llround, ::lrint, ::lround, ::modf,
    ::scalbn;
}

// CUDA gives the host these too. A kernel's are one instruction, so that the result depends on both
// inputs, and no branch does. Mixed signs are compared without sign.
#ifdef __CUDA_ARCH__
#define WARPWALK_EXTREME(name, type, on_host) \
  asm(#name "." #type " %0, %1, %2;"          \
      : "=" WARPWALK_ROW_##type(result)       \
      : WARPWALK_ROW_##type(x), WARPWALK_ROW_##type(y))
#else
#define WARPWALK_EXTREME(name, type, on_host) result = y != y || on_host ? x : y
#endif
#define WARPWALK_EXTREMES(Result, First, Second, type) \
  WARPWALK_HOST_DEVICE Result min(First a, Second b) { \
    Result x = a, y = b, result;                       \
    WARPWALK_EXTREME(min, type, x < y);                \
    return result;                                     \
  }                                                    \
  WARPWALK_HOST_DEVICE Result max(First a, Second b) { \
    Result x = a, y = b, result;                       \
    WARPWALK_EXTREME(max, type, x > y);                \
    return result;                                     \
  }
#define WARPWALK_INTEGER_EXTREMES(Signed, bits)                                 \
  WARPWALK_EXTREMES(Signed, Signed, Signed, s##bits)                            \
  WARPWALK_EXTREMES(unsigned Signed, unsigned Signed, unsigned Signed, u##bits) \
  WARPWALK_EXTREMES(unsigned Signed, Signed, unsigned Signed, u##bits)          \
  WARPWALK_EXTREMES(unsigned Signed, unsigned Signed, Signed, u##bits)
WARPWALK_INTEGER_EXTREMES(int, 32)
WARPWALK_INTEGER_EXTREMES(long, 64)
WARPWALK_INTEGER_EXTREMES(long long, 64)
WARPWALK_EXTREMES(float, float, float, f32)
WARPWALK_EXTREMES(double, double, double, f64)
WARPWALK_EXTREMES(double, float, double, f64)
WARPWALK_EXTREMES(double, double, float, f64)
WARPWALK_BINARY(umin, "min.u32", u32)
WARPWALK_BINARY(umax, "max.u32", u32)
WARPWALK_BINARY(llmin, "min.s64", s64)
WARPWALK_BINARY(llmax, "max.s64", s64)
WARPWALK_BINARY(ullmin, "min.u64", u64)
WARPWALK_BINARY(ullmax, "max.u64", u64)

#undef WARPWALK_INTEGER_EXTREMES
#undef WARPWALK_EXTREMES
#undef WARPWALK_EXTREME
#undef WARPWALK_COMPOSED
#undef WARPWALK_INSTRUCTION_1
#undef WARPWALK_EXTRA_1
#undef WARPWALK_STANDARD_2
#undef WARPWALK_STANDARD_1
#undef WARPWALK_CALLS_2
#undef WARPWALK_CALLS_1
#undef WARPWALK_OVERLOADS_2
#undef WARPWALK_OVERLOADS_1
