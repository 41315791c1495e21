// Atomics at each scope, and fences.
#pragma once

#define WARPWALK_ATOMIC(name, opcode, Value, row)                                               \
  WARPWALK_DEVICE Value name(Value* address, Value value) {                                     \
    Value old;                                                                                  \
    asm volatile(opcode " %0, [%1], %2;" : "=" row(old) : "l"(address), row(value) : "memory"); \
    return old;                                                                                 \
  }

#define WARPWALK_COMPARE_AND_SWAP(name, opcode, Value, row)                 \
  WARPWALK_DEVICE Value name(Value* address, Value expected, Value value) { \
    Value old;                                                              \
    asm volatile(opcode " %0, [%1], %2, %3;"                                \
                 : "=" row(old)                                             \
                 : "l"(address), row(expected), row(value)                  \
                 : "memory");                                               \
    return old;                                                             \
  }

#define WARPWALK_BITWISE_ATOMICS(suffix, atom, bits, Value, row)   \
  WARPWALK_ATOMIC(atomicAnd##suffix, atom ".and" bits, Value, row) \
  WARPWALK_ATOMIC(atomicOr##suffix, atom ".or" bits, Value, row)   \
  WARPWALK_ATOMIC(atomicXor##suffix, atom ".xor" bits, Value, row)

#define WARPWALK_EXTREME_ATOMICS(suffix, atom, type, Value, row)   \
  WARPWALK_ATOMIC(atomicMin##suffix, atom ".min" type, Value, row) \
  WARPWALK_ATOMIC(atomicMax##suffix, atom ".max" type, Value, row)

#define WARPWALK_INTEGER_ATOMICS(suffix, atom, type, bits, Value, row) \
  WARPWALK_BITWISE_ATOMICS(suffix, atom, bits, Value, row)             \
  WARPWALK_EXTREME_ATOMICS(suffix, atom, type, Value, row)             \
  WARPWALK_ATOMIC(atomicAdd##suffix, atom ".add" type, Value, row)     \
  WARPWALK_ATOMIC(atomicExch##suffix, atom ".exch" bits, Value, row)   \
  WARPWALK_COMPARE_AND_SWAP(atomicCAS##suffix, atom ".cas" bits, Value, row)

#define WARPWALK_ATOMICS(suffix, atom)                                            \
  WARPWALK_INTEGER_ATOMICS(suffix, atom, ".s32", ".b32", int, "r")                \
  WARPWALK_INTEGER_ATOMICS(suffix, atom, ".u32", ".b32", unsigned, "r")           \
  WARPWALK_INTEGER_ATOMICS(suffix, atom, ".u64", ".b64", unsigned long long, "l") \
  WARPWALK_BITWISE_ATOMICS(suffix, atom, ".b64", long long, "l")                  \
  WARPWALK_EXTREME_ATOMICS(suffix, atom, ".s64", long long, "l")                  \
  WARPWALK_ATOMIC(atomicInc##suffix, atom ".inc.u32", unsigned, "r")              \
  WARPWALK_ATOMIC(atomicDec##suffix, atom ".dec.u32", unsigned, "r")              \
  WARPWALK_ATOMIC(atomicAdd##suffix, atom ".add.f32", float, "f")                 \
  WARPWALK_ATOMIC(atomicAdd##suffix, atom ".add.f64", double, "d")                \
  WARPWALK_ATOMIC(atomicExch##suffix, atom ".exch.b32", float, "f")               \
  WARPWALK_DEVICE int atomicSub##suffix(int* address, int value) {                \
    return atomicAdd##suffix(address, (int)(0U - value));                         \
  }                                                                               \
  WARPWALK_DEVICE unsigned atomicSub##suffix(unsigned* address, unsigned value) { \
    return atomicAdd##suffix(address, 0U - value);                                \
  }

WARPWALK_ATOMICS(, "atom")
WARPWALK_ATOMICS(_block, "atom.cta")
WARPWALK_ATOMICS(_system, "atom.sys")
WARPWALK_COMPARE_AND_SWAP(atomicCAS, "atom.cas.b16", unsigned short, "h")

#undef WARPWALK_ATOMICS
#undef WARPWALK_INTEGER_ATOMICS
#undef WARPWALK_EXTREME_ATOMICS
#undef WARPWALK_BITWISE_ATOMICS
#undef WARPWALK_COMPARE_AND_SWAP
#undef WARPWALK_ATOMIC

WARPWALK_DEVICE void __threadfence_block() { asm volatile("membar.cta;" ::: "memory"); }
WARPWALK_DEVICE void __threadfence() { asm volatile("membar.gl;" ::: "memory"); }
WARPWALK_DEVICE void __threadfence_system() { asm volatile("membar.sys;" ::: "memory"); }
