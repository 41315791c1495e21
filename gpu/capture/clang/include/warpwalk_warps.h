// What threads do together: barriers, votes, shuffles, matches and reductions. clang itself knows
// __syncthreads.
#pragma once

#define WARPWALK_IF_NONZERO "{ .reg .pred given, all; setp.ne.s32 given, %1, 0; "
#define WARPWALK_AS_INT " selp.s32 %0, 1, 0, all; }"

#define WARPWALK_BARRIER(name, instruction)                                                   \
  WARPWALK_DEVICE int name(int predicate) {                                                   \
    int result;                                                                               \
    asm volatile(WARPWALK_IF_NONZERO instruction : "=r"(result) : "r"(predicate) : "memory"); \
    return result;                                                                            \
  }
WARPWALK_BARRIER(__syncthreads_count, "bar.red.popc.u32 %0, 0, given; }")
WARPWALK_BARRIER(__syncthreads_and, "bar.red.and.pred all, 0, given;" WARPWALK_AS_INT)
WARPWALK_BARRIER(__syncthreads_or, "bar.red.or.pred all, 0, given;" WARPWALK_AS_INT)
#undef WARPWALK_BARRIER

WARPWALK_DEVICE void __syncwarp(unsigned mask = 0xFFFFFFFF) {
  asm volatile("bar.warp.sync %0;" ::"r"(mask) : "memory");
}

WARPWALK_DEVICE unsigned __activemask() {
  unsigned mask;
  asm volatile("activemask.b32 %0;" : "=r"(mask));
  return mask;
}

#define WARPWALK_VOTE(Result, name, instruction)                                              \
  WARPWALK_DEVICE Result name(unsigned mask, int predicate) {                                 \
    Result result;                                                                            \
    asm volatile(WARPWALK_IF_NONZERO instruction : "=r"(result) : "r"(predicate), "r"(mask)); \
    return result;                                                                            \
  }
WARPWALK_VOTE(unsigned, __ballot_sync, "vote.sync.ballot.b32 %0, given, %2; }")
WARPWALK_VOTE(int, __all_sync, "vote.sync.all.pred all, given, %2;" WARPWALK_AS_INT)
WARPWALK_VOTE(int, __any_sync, "vote.sync.any.pred all, given, %2;" WARPWALK_AS_INT)
WARPWALK_VOTE(int, __uni_sync, "vote.sync.uni.pred all, given, %2;" WARPWALK_AS_INT)
#undef WARPWALK_VOTE
#undef WARPWALK_AS_INT
#undef WARPWALK_IF_NONZERO

#define WARPWALK_SHUFFLE_b32(mode) "shfl.sync." mode ".b32 %0, %1, %2, %3, %4;"
#define WARPWALK_SHUFFLE_b64(mode)                                     \
  "{ .reg .b32 low, high, new_low, new_high; mov.b64 {low, high}, %1;" \
  " shfl.sync." mode                                                   \
  ".b32 new_low, low, %2, %3, %4;"                                     \
  " shfl.sync." mode                                                   \
  ".b32 new_high, high, %2, %3, %4;"                                   \
  " mov.b64 %0, {new_low, new_high}; }"

// The third operand holds the bits that number a group of `width` lanes, and the last lane to read.
#define WARPWALK_SHUFFLE(name, instruction, Source, last, Value, row)                     \
  WARPWALK_DEVICE Value name(unsigned mask, Value value, Source source, int width = 32) { \
    Value result;                                                                         \
    asm volatile(instruction                                                              \
                 : "=" row(result)                                                        \
                 : row(value), "r"(source), "r"((32 - width) << 8 | last), "r"(mask));    \
    return result;                                                                        \
  }

#define WARPWALK_EXCHANGES(Value, bits, row)                                                    \
  WARPWALK_SHUFFLE(__shfl_sync, WARPWALK_SHUFFLE_##bits("idx"), int, 31, Value, row)            \
  WARPWALK_SHUFFLE(__shfl_up_sync, WARPWALK_SHUFFLE_##bits("up"), unsigned, 0, Value, row)      \
  WARPWALK_SHUFFLE(__shfl_down_sync, WARPWALK_SHUFFLE_##bits("down"), unsigned, 31, Value, row) \
  WARPWALK_SHUFFLE(__shfl_xor_sync, WARPWALK_SHUFFLE_##bits("bfly"), int, 31, Value, row)       \
  WARPWALK_DEVICE unsigned __match_any_sync(unsigned mask, Value value) {                       \
    unsigned lanes;                                                                             \
    asm volatile("match.any.sync." #bits " %0, %1, %2;" : "=r"(lanes) : row(value), "r"(mask)); \
    return lanes;                                                                               \
  }                                                                                             \
  WARPWALK_DEVICE unsigned __match_all_sync(unsigned mask, Value value, int* all_equal) {       \
    unsigned lanes;                                                                             \
    asm volatile("match.all.sync." #bits " %0, %1, %2;" : "=r"(lanes) : row(value), "r"(mask)); \
    *all_equal = lanes != 0;                                                                    \
    return lanes;                                                                               \
  }
WARPWALK_EXCHANGES(int, b32, "r")
WARPWALK_EXCHANGES(unsigned, b32, "r")
WARPWALK_EXCHANGES(float, b32, "f")
WARPWALK_EXCHANGES(long, b64, "l")
WARPWALK_EXCHANGES(unsigned long, b64, "l")
WARPWALK_EXCHANGES(long long, b64, "l")
WARPWALK_EXCHANGES(unsigned long long, b64, "l")
WARPWALK_EXCHANGES(double, b64, "d")
#undef WARPWALK_EXCHANGES
#undef WARPWALK_SHUFFLE
#undef WARPWALK_SHUFFLE_b64
#undef WARPWALK_SHUFFLE_b32

#define WARPWALK_REDUCTION(name, operation, Value)                                               \
  WARPWALK_DEVICE Value name(unsigned mask, Value value) {                                       \
    Value result;                                                                                \
    asm volatile("redux.sync." operation " %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); \
    return result;                                                                               \
  }
WARPWALK_REDUCTION(__reduce_add_sync, "add.s32", int)
WARPWALK_REDUCTION(__reduce_min_sync, "min.s32", int)
WARPWALK_REDUCTION(__reduce_max_sync, "max.s32", int)
WARPWALK_REDUCTION(__reduce_add_sync, "add.u32", unsigned)
WARPWALK_REDUCTION(__reduce_min_sync, "min.u32", unsigned)
WARPWALK_REDUCTION(__reduce_max_sync, "max.u32", unsigned)
WARPWALK_REDUCTION(__reduce_and_sync, "and.b32", unsigned)
WARPWALK_REDUCTION(__reduce_or_sync, "or.b32", unsigned)
WARPWALK_REDUCTION(__reduce_xor_sync, "xor.b32", unsigned)
#undef WARPWALK_REDUCTION
