// PTX's types and state spaces, and sets of lanes.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "gpu/device/launch.hpp"

namespace warpwalk::ptx {

// clang-format off
enum class Type : std::uint8_t {
  pred, b8, u8, s8, b16, u16, s16, f16, bf16, b32, u32, s32, f32, f16x2, bf16x2, b64, u64, s64, f64
};
// clang-format on

/// `name` has no leading dot.
std::optional<Type> type_named(std::string_view name);

/// In bytes; 0 for a predicate.
constexpr int size_of(Type type) {
  return type == Type::pred     ? 0
         : type <= Type::s8     ? 1
         : type <= Type::bf16   ? 2
         : type <= Type::bf16x2 ? 4
                                : 8;
}

constexpr bool is_signed(Type type) {
  return type == Type::s8 || type == Type::s16 || type == Type::s32 || type == Type::s64;
}

constexpr bool is_float(Type type) {
  return type == Type::f16 || type == Type::bf16 || type == Type::f64 ||
         (type >= Type::f32 && type <= Type::bf16x2);
}

enum class Space : std::uint8_t { generic, global, constant, shared, local, parameter };

/// A bit for each lane of a warp.
using Lanes = std::uint32_t;
constexpr Lanes all_lanes = 0xFFFFFFFF;

constexpr Lanes lane_bit(int lane) { return Lanes{1} << lane; }
constexpr bool has_lane(Lanes lanes, int lane) { return (lanes >> lane & 1U) != 0; }
/// Without the instruction for it, counting bits is a call, and most sets are full.
constexpr int lane_count(Lanes lanes) {
  return lanes == all_lanes ? warp_size : std::popcount(lanes);
}
constexpr int first_lane(Lanes lanes) { return std::countr_zero(lanes); }

/// Calls `use(lane)` in ascending order.
template <class Use>
[[gnu::always_inline]] inline void for_lanes(Lanes lanes, Use use) {
  for (; lanes != 0; lanes &= lanes - 1) use(first_lane(lanes));
}

/// The same, with a loop that the compiler can vectorize when all lanes are there.
template <class Use>
[[gnu::always_inline]] inline void for_each_lane(Lanes lanes, Use use) {
  if (lanes != all_lanes) return for_lanes(lanes, use);
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 8
  for (int lane = 0; lane < warp_size; ++lane) use(lane);
}

}  // namespace warpwalk::ptx

/// Compiles a hot function for AVX2 too. The loader chooses the version that the CPU can run.
#if defined(__x86_64__) && !defined(__clang__)
#define WARPWALK_VECTORIZED [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define WARPWALK_VECTORIZED
#endif
