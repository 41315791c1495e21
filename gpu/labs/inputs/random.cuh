// Random numbers and waves that use only + - × ÷, so that every device gives the same result.
#pragma once

#include "gpu/kernel/job_kernel.hpp"

namespace warpwalk::inline WARPWALK_BACKEND {

/// SplitMix64, seeded with the seed and the item index, so that items are independent.
class Random {
 public:
  __device__ Random(unsigned seed, int item)
      : state_(std::uint64_t{seed} << 32 | static_cast<unsigned>(item)) {
    state_ = bits();
  }

  /// In [0, 1).
  __device__ float uniform() { return static_cast<float>(bits() >> 40) / 16777216.0F; }
  __device__ double fine_uniform() {
    return static_cast<double>(bits() >> 11) / 9007199254740992.0;
  }
  __device__ float between(float low, float high) { return low + (high - low) * uniform(); }

  /// Close to a standard normal: the sum of twelve uniforms.
  __device__ float normal() {
    unsigned sum = 0;
    for (int word = 0; word < 4; ++word) {
      const std::uint64_t three = bits();
      for (int part = 0; part < 3; ++part)
        sum += static_cast<unsigned>(three >> (21 * part)) & 0x1FFFFFU;
    }
    return static_cast<float>(sum) / 2097152.0F - 6;
  }

 private:
  __device__ std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15ULL;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9ULL;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBULL;
    return mixed ^ mixed >> 31;
  }

  std::uint64_t state_;
};

/// The sine of an angle in whole turns, to about 4e-6.
__device__ inline float sine(float turns) {
  float quarter = turns - floorf(turns + 0.5F);
  if (quarter > 0.25F) quarter = 0.5F - quarter;
  if (quarter < -0.25F) quarter = -0.5F - quarter;
  const float x = quarter * 6.2831853F;
  const float square = x * x;
  return x * (1 - square / 6 * (1 - square / 20 * (1 - square / 42 * (1 - square / 72))));
}

__device__ inline float cosine(float turns) { return sine(turns + 0.25F); }

struct Position {
  float x;
  float y;
  float z;
};

/// A point on the (2, 3) torus knot. `turns` goes from 0 to 1 along it.
__device__ inline Position knot_at(float turns) {
  const float reach = 2 + cosine(3 * turns);
  return {reach * cosine(2 * turns), reach * sine(2 * turns), -1.3F * sine(3 * turns)};
}

}  // namespace warpwalk::inline WARPWALK_BACKEND
