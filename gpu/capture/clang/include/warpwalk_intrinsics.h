// The intrinsics that are one PTX instruction each: bits, products, conversions and rounding.
#pragma once

#include <type_traits>

// The C++ type and the asm constraint of each PTX type.
#define WARPWALK_TYPE_s32 int
#define WARPWALK_TYPE_u32 unsigned
#define WARPWALK_TYPE_s64 long long
#define WARPWALK_TYPE_u64 unsigned long long
#define WARPWALK_TYPE_f32 float
#define WARPWALK_TYPE_f64 double
#define WARPWALK_ROW_s32 "r"
#define WARPWALK_ROW_u32 "r"
#define WARPWALK_ROW_s64 "l"
#define WARPWALK_ROW_u64 "l"
#define WARPWALK_ROW_f32 "f"
#define WARPWALK_ROW_f64 "d"

// Each defines the function `name` as `opcode`, with a result of type `to`.
#define WARPWALK_UNARY(name, opcode, to, from)                                       \
  WARPWALK_DEVICE WARPWALK_TYPE_##to name(WARPWALK_TYPE_##from a) {                  \
    WARPWALK_TYPE_##to result;                                                       \
    asm(opcode " %0, %1;" : "=" WARPWALK_ROW_##to(result) : WARPWALK_ROW_##from(a)); \
    return result;                                                                   \
  }
#define WARPWALK_BINARY(name, opcode, to)                                               \
  WARPWALK_DEVICE WARPWALK_TYPE_##to name(WARPWALK_TYPE_##to a, WARPWALK_TYPE_##to b) { \
    WARPWALK_TYPE_##to result;                                                          \
    asm(opcode " %0, %1, %2;"                                                           \
        : "=" WARPWALK_ROW_##to(result)                                                 \
        : WARPWALK_ROW_##to(a), WARPWALK_ROW_##to(b));                                  \
    return result;                                                                      \
  }
#define WARPWALK_TERNARY(name, opcode, to, from)                                          \
  WARPWALK_DEVICE WARPWALK_TYPE_##to name(WARPWALK_TYPE_##from a, WARPWALK_TYPE_##from b, \
                                          WARPWALK_TYPE_##to c) {                         \
    WARPWALK_TYPE_##to result;                                                            \
    asm(opcode " %0, %1, %2, %3;"                                                         \
        : "=" WARPWALK_ROW_##to(result)                                                   \
        : WARPWALK_ROW_##from(a), WARPWALK_ROW_##from(b), WARPWALK_ROW_##to(c));          \
    return result;                                                                        \
  }

WARPWALK_UNARY(__popc, "popc.b32", s32, u32)
WARPWALK_UNARY(__popcll, "popc.b64", s32, u64)
WARPWALK_UNARY(__clz, "clz.b32", s32, s32)
WARPWALK_UNARY(__clzll, "clz.b64", s32, s64)
WARPWALK_UNARY(__brev, "brev.b32", u32, u32)
WARPWALK_UNARY(__brevll, "brev.b64", u64, u64)
WARPWALK_BINARY(__mul24, "mul24.lo.s32", s32)
WARPWALK_BINARY(__umul24, "mul24.lo.u32", u32)
WARPWALK_BINARY(__mulhi, "mul.hi.s32", s32)
WARPWALK_BINARY(__umulhi, "mul.hi.u32", u32)
WARPWALK_BINARY(__mul64hi, "mul.hi.s64", s64)
WARPWALK_BINARY(__umul64hi, "mul.hi.u64", u64)
WARPWALK_TERNARY(__sad, "sad.s32", u32, s32)
WARPWALK_TERNARY(__usad, "sad.u32", u32, u32)
WARPWALK_TERNARY(__fns, "fns.b32", u32, u32)
WARPWALK_TERNARY(__funnelshift_l, "shf.l.wrap.b32", u32, u32)
WARPWALK_TERNARY(__funnelshift_lc, "shf.l.clamp.b32", u32, u32)
WARPWALK_TERNARY(__funnelshift_r, "shf.r.wrap.b32", u32, u32)
WARPWALK_TERNARY(__funnelshift_rc, "shf.r.clamp.b32", u32, u32)
WARPWALK_TERNARY(__dp4a, "dp4a.s32.s32", s32, s32)
WARPWALK_TERNARY(__dp4a, "dp4a.u32.u32", u32, u32)
WARPWALK_TERNARY(__dp2a_lo, "dp2a.lo.s32.s32", s32, s32)
WARPWALK_TERNARY(__dp2a_lo, "dp2a.lo.u32.u32", u32, u32)
WARPWALK_TERNARY(__dp2a_hi, "dp2a.hi.s32.s32", s32, s32)
WARPWALK_TERNARY(__dp2a_hi, "dp2a.hi.u32.u32", u32, u32)
WARPWALK_TERNARY(__warpwalk_permute, "prmt.b32", u32, u32)

WARPWALK_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
  return __warpwalk_permute(low, high, selectors & 0x7777);
}
WARPWALK_DEVICE int __ffs(int a) { return 32 - __clz(a & (0U - a)); }
WARPWALK_DEVICE int __ffsll(long long a) { return 64 - __clzll(a & (0ULL - a)); }
WARPWALK_DEVICE int __hadd(int a, int b) { return ((long long)a + b) >> 1; }
WARPWALK_DEVICE int __rhadd(int a, int b) { return ((long long)a + b + 1) >> 1; }
WARPWALK_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return ((long long)a + b) >> 1; }
WARPWALK_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return ((long long)a + b + 1) >> 1; }

WARPWALK_UNARY(__float_as_int, "mov.b32", s32, f32)
WARPWALK_UNARY(__float_as_uint, "mov.b32", u32, f32)
WARPWALK_UNARY(__int_as_float, "mov.b32", f32, s32)
WARPWALK_UNARY(__uint_as_float, "mov.b32", f32, u32)
WARPWALK_UNARY(__double_as_longlong, "mov.b64", s64, f64)
WARPWALK_UNARY(__longlong_as_double, "mov.b64", f64, s64)
WARPWALK_UNARY(__int2double_rn, "cvt.rn.f64.s32", f64, s32)
WARPWALK_UNARY(__uint2double_rn, "cvt.rn.f64.u32", f64, u32)
WARPWALK_DEVICE int __double2hiint(double a) { return __double_as_longlong(a) >> 32; }
WARPWALK_DEVICE int __double2loint(double a) { return __double_as_longlong(a); }
WARPWALK_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

#define WARPWALK_ROUNDED_ARITHMETIC(prefix, suffix, rounding, type)         \
  WARPWALK_BINARY(prefix##add##suffix, "add" rounding "." #type, type)      \
  WARPWALK_BINARY(prefix##sub##suffix, "sub" rounding "." #type, type)      \
  WARPWALK_BINARY(prefix##mul##suffix, "mul" rounding "." #type, type)      \
  WARPWALK_BINARY(prefix##div##suffix, "div" rounding "." #type, type)      \
  WARPWALK_UNARY(prefix##rcp##suffix, "rcp" rounding "." #type, type, type) \
  WARPWALK_UNARY(prefix##sqrt##suffix, "sqrt" rounding "." #type, type, type)

#define WARPWALK_TO_INTEGERS(prefix, suffix, rounding, type)                      \
  WARPWALK_UNARY(prefix##2int##suffix, "cvt" rounding "i.s32." #type, s32, type)  \
  WARPWALK_UNARY(prefix##2uint##suffix, "cvt" rounding "i.u32." #type, u32, type) \
  WARPWALK_UNARY(prefix##2ll##suffix, "cvt" rounding "i.s64." #type, s64, type)   \
  WARPWALK_UNARY(prefix##2ull##suffix, "cvt" rounding "i.u64." #type, u64, type)

#define WARPWALK_ROUNDED(suffix, rounding)                                    \
  WARPWALK_ROUNDED_ARITHMETIC(__f, suffix, rounding, f32)                     \
  WARPWALK_ROUNDED_ARITHMETIC(__d, suffix, rounding, f64)                     \
  WARPWALK_TERNARY(__fmaf##suffix, "fma" rounding ".f32", f32, f32)           \
  WARPWALK_TERNARY(__fma##suffix, "fma" rounding ".f64", f64, f64)            \
  WARPWALK_TO_INTEGERS(__float, suffix, rounding, f32)                        \
  WARPWALK_TO_INTEGERS(__double, suffix, rounding, f64)                       \
  WARPWALK_UNARY(__int2float##suffix, "cvt" rounding ".f32.s32", f32, s32)    \
  WARPWALK_UNARY(__uint2float##suffix, "cvt" rounding ".f32.u32", f32, u32)   \
  WARPWALK_UNARY(__ll2float##suffix, "cvt" rounding ".f32.s64", f32, s64)     \
  WARPWALK_UNARY(__ull2float##suffix, "cvt" rounding ".f32.u64", f32, u64)    \
  WARPWALK_UNARY(__double2float##suffix, "cvt" rounding ".f32.f64", f32, f64) \
  WARPWALK_UNARY(__ll2double##suffix, "cvt" rounding ".f64.s64", f64, s64)    \
  WARPWALK_UNARY(__ull2double##suffix, "cvt" rounding ".f64.u64", f64, u64)
WARPWALK_ROUNDED(_rn, ".rn")
WARPWALK_ROUNDED(_rz, ".rz")
WARPWALK_ROUNDED(_rd, ".rm")
WARPWALK_ROUNDED(_ru, ".rp")
#undef WARPWALK_ROUNDED
#undef WARPWALK_TO_INTEGERS
#undef WARPWALK_ROUNDED_ARITHMETIC

// A hint about caches does not change the value.
#define WARPWALK_HINTED_LOAD(name)                   \
  template <class Value>                             \
  WARPWALK_DEVICE Value name(const Value* address) { \
    return *address;                                 \
  }
WARPWALK_HINTED_LOAD(__ldg)
WARPWALK_HINTED_LOAD(__ldca)
WARPWALK_HINTED_LOAD(__ldcs)
WARPWALK_HINTED_LOAD(__ldlu)
#undef WARPWALK_HINTED_LOAD

#define WARPWALK_HINTED_STORE(name)                                                        \
  template <class Value>                                                                   \
  WARPWALK_DEVICE void name(Value* address, typename std::common_type<Value>::type value) { \
    *address = value;                                                                      \
  }
WARPWALK_HINTED_STORE(__stwb)
WARPWALK_HINTED_STORE(__stcg)
WARPWALK_HINTED_STORE(__stcs)
WARPWALK_HINTED_STORE(__stwt)
#undef WARPWALK_HINTED_STORE

// These two bypass the cache that a block has to itself, as a volatile load does.
template <class Value>
WARPWALK_DEVICE Value __ldcg(const Value* address) {
  typedef typename std::conditional<std::is_scalar<Value>::value, volatile Value, Value>::type Read;
  return *(const Read*)address;
}
template <class Value>
WARPWALK_DEVICE Value __ldcv(const Value* address) {
  return __ldcg(address);
}

#define WARPWALK_SPACE_TEST(name, space)                                                  \
  WARPWALK_DEVICE unsigned name(const void* address) {                                    \
    unsigned result;                                                                      \
    asm("{ .reg .pred is; isspacep." space " is, %1; selp.u32 %0, 1, 0, is; }"            \
        : "=r"(result)                                                                    \
        : "l"(address));                                                                  \
    return result;                                                                        \
  }
WARPWALK_SPACE_TEST(__isGlobal, "global")
WARPWALK_SPACE_TEST(__isShared, "shared")
WARPWALK_SPACE_TEST(__isLocal, "local")
#undef WARPWALK_SPACE_TEST

WARPWALK_DEVICE size_t __cvta_generic_to_shared(const void* address) {
  size_t offset;
  asm("cvta.to.shared.u64 %0, %1;" : "=l"(offset) : "l"(address));
  return offset;
}

WARPWALK_DEVICE void __trap() { asm volatile("trap;"); }
WARPWALK_DEVICE void __nanosleep(unsigned nanoseconds) {
  asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds));
}
