// How the kernels of the space view read its points and triangles.
#pragma once

#include "gpu/kernel/job_kernel.hpp"
#include "gpu/raster/space_jobs.hpp"

namespace warpwalk::inline WARPWALK_BACKEND {

/// Added to the depth of a triangle's back, so that a room is seen through its nearest walls.
constexpr float behind_everything = 8;

__device__ inline int point_at(const SpaceScene& scene, int place) {
  const int point = scene.order != nullptr ? scene.order[place] : place;
  return point >= 0 && point < scene.count ? point : -1;
}

__device__ inline const float* coordinates_of(const SpaceScene& scene, int item) {
  return scene.coordinates + std::int64_t{item} * scene.floats_per_item;
}

__device__ inline bool is_dropped(const SpaceScene& scene, int point) {
  return scene.kept != nullptr && scene.kept[point] == 0;
}

__device__ inline Vector3 corner(const SpaceScene& scene, int triangle, int which) {
  const float* at = scene.coordinates + std::int64_t{triangle} * 9 + std::int64_t{which} * 3;
  return {at[0], at[1], at[2]};
}

template <int size>
struct PositionBatch {
  float x[size];
  float y[size];
  float z[size];

  __device__ Vector3 operator[](int slot) const { return {x[slot], y[slot], z[slot]}; }
  __device__ void set(int slot, Vector3 position) {
    x[slot] = position.x;
    y[slot] = position.y;
    z[slot] = position.z;
  }
  __device__ void project(const Projection projection) {
    WARPWALK_SIMD
    for (int slot = 0; slot < size; ++slot) set(slot, projection.project((*this)[slot]));
  }
};

}  // namespace warpwalk::inline WARPWALK_BACKEND
