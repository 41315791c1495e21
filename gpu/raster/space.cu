// The kernels that find the nearest point or triangle at each pixel of the space view.
#include "gpu/kernel/job_kernel.hpp"
#include "gpu/raster/space_scene.cuh"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

/// A CPU takes items in batches, so that it projects several at once and waits for the memory of
/// many together. A GPU does both across its threads.
constexpr int space_batch = this_backend == Backend::cpu ? 64 : 1;

__device__ inline unsigned long long depth_key(int depth_bits, int item) {
  return static_cast<unsigned long long>(depth_bits) << 32 | static_cast<unsigned>(item);
}

__device__ __forceinline__ void keep_nearest(unsigned long long& pixel, unsigned long long key) {
  if (key < pixel) atomicMin(&pixel, key);
}

/// A loop that is always unrolled.
template <int count, class Use>
__device__ __forceinline__ void for_each_slot(Use use) {
  if constexpr (count > 1) for_each_slot<count - 1>(use);
  use(count - 1);
}

/// The last shift that begins at or before `place`, or else the first.
__device__ inline int shift_at(const SplatPoints& job, int place) {
  int low = 0;
  for (int high = job.shift_count; high - low > 1;) {
    const int middle = (low + high) / 2;
    (job.shifts[middle].begin <= place ? low : high) = middle;
  }
  return low;
}

/// The pixels of [0, size) whose centres lie in [low, high]; none if either is NaN. It uses no
/// function of the C library, since a CPU would call each one.
struct PixelRange {
  int first;
  int last;

  PixelRange() = default;
  __device__ __forceinline__ PixelRange(float low, float high, int size) {
    const float from = min(static_cast<float>(size), max(0.0F, low - 0.5F));
    const float to = min(static_cast<float>(size - 1), max(-1.0F, high - 0.5F));
    first = static_cast<int>(from);
    first += static_cast<float>(first) < from ? 1 : 0;
    last = static_cast<int>(to);
    last -= static_cast<float>(last) > to ? 1 : 0;
  }
};

__device__ inline void splat(const SplatPoints& job, Vector3 at, int place, bool as_cross) {
  const float radius = as_cross ? job.cross_radius : job.radius;
  const PixelRange columns(at.x - radius, at.x + radius, job.scene.width);
  const PixelRange rows(at.y - radius, at.y + radius, job.scene.height);
  for (int y = rows.first; y <= rows.last; ++y) {
    for (int x = columns.first; x <= columns.last; ++x) {
      const float across = static_cast<float>(x) + 0.5F - at.x;
      const float down = static_cast<float>(y) + 0.5F - at.y;
      if (radius < 1 || (as_cross ? fabsf(fabsf(across) - fabsf(down)) <= 0.3F * radius
                                  : across * across + down * down <= radius * radius)) {
        keep_nearest(job.scene.nearest[y * job.scene.width + x],
                     depth_key(__float_as_int(at.z), place));
      }
    }
  }
}

/// For each point, the one pixel that it covers, or -1 if it needs `splat`.
__device__ inline void find_single_pixels(const SplatPoints& job,
                                          const PositionBatch<space_batch>& at, int* pixels) {
  const float radius = job.radius;
  const int width = job.scene.width;
  const int height = job.scene.height;
  WARPWALK_SIMD
  for (int slot = 0; slot < space_batch; ++slot) {
    const PixelRange columns(at.x[slot] - radius, at.x[slot] + radius, width);
    const PixelRange rows(at.y[slot] - radius, at.y[slot] + radius, height);
    const int spread = (columns.last - columns.first) | (rows.last - rows.first);
    pixels[slot] = (rows.first * width + columns.first) | (spread != 0 ? -1 : 0);
  }
}

__device__ inline float edge(Vector3 from, Vector3 to, float x, float y) {
  return (from.x - x) * (to.y - y) - (from.y - y) * (to.x - x);
}

/// A projected triangle.
class ScreenTriangle {
 public:
  /// A CPU tests this many pixels of a row at once.
  static constexpr int group = space_batch > 1 ? 4 : 1;

  __device__ __forceinline__ ScreenTriangle(const SpaceScene& scene, int number, Vector3 a,
                                            Vector3 b, Vector3 c)
      : columns_(min(a.x, min(b.x, c.x)), max(a.x, max(b.x, c.x)), scene.width),
        number_(number),
        a_(a),
        b_(b),
        c_(c),
        area_(edge(b, c, a.x, a.y)) {}

  __device__ bool is_empty() const { return !(fabsf(area_) > 0) || columns_.first > columns_.last; }

  /// With `is_alone`, no other thread writes to these rows.
  template <bool is_alone>
  __device__ __forceinline__ void fill(const SpaceScene& scene, int top, int last, int step) const {
    const float side = area_ > 0 ? 1.0F : -1.0F;
    const float further = area_ > 0 ? behind_everything : 0;
    const Vector3 per_depth{1 / a_.z, 1 / b_.z, 1 / c_.z};
    const int width = scene.width;
    unsigned long long* const nearest = scene.nearest;
    for (int y = top; y <= last && group > 1; ++y) {
      prefetch(nearest + y * width + columns_.first);
      prefetch(nearest + y * width + columns_.last);
    }
    for (int y = top; y <= last; y += step) {
      const float down = static_cast<float>(y) + 0.5F;
      for (int first = columns_.first; first <= columns_.last; first += group) {
        int depths[group];  // Their bits, or -1 outside.
        WARPWALK_SIMD
        for (int slot = 0; slot < group; ++slot) {
          const float across = static_cast<float>(first + slot) + 0.5F;
          const float u = edge(b_, c_, across, down) * side;
          const float v = edge(c_, a_, across, down) * side;
          const float w = edge(a_, b_, across, down) * side;
          const float depth = (u + v + w) / (u * per_depth.x + v * per_depth.y + w * per_depth.z);
          const int bits = __float_as_int(depth + further);
          depths[slot] = bits | (bits | (columns_.last - first - slot)) >> 31 |
                         (min(u, min(v, w)) < 0 ? -1 : 0);
        }
        write<is_alone>(nearest + y * width + first, depths, first + group <= width);
      }
    }
  }

 private:
  template <bool is_alone>
  __device__ __forceinline__ void write(unsigned long long* pixels, const int* depths,
                                        bool fits) const {
    const auto key = [&](int slot) {
      return depth_key(depths[slot], number_ | depths[slot] >> 31);
    };
    if (is_alone && fits) {
      for_each_slot<group>([&](int slot) { pixels[slot] = min(pixels[slot], key(slot)); });
      return;
    }
    unsigned inside = 0;
    for_each_slot<group>([&](int slot) { inside |= (depths[slot] >= 0 ? 1U : 0U) << slot; });
    for (; inside != 0; inside &= inside - 1) {
      const int slot = group > 1 ? __ffs(static_cast<int>(inside)) - 1 : 0;
      keep_nearest(pixels[slot], key(slot));
    }
  }

  PixelRange columns_;
  int number_;
  Vector3 a_;
  Vector3 b_;
  Vector3 c_;
  float area_;
};

/// Calls `use(triangle, rows, lane)` for each of `share` that may cover a pixel.
template <class Use>
__device__ void for_each_triangle(const SpaceScene& scene, Share share, int lanes, Use use) {
  PositionBatch<space_batch> corners[3]{};
  for (int first = share.begin; first < share.end; first += space_batch * share.stride) {
    const int count = min(space_batch, share.end - first);
    for (int which = 0; which < 3; ++which) {
      for (int slot = 0; slot < count; ++slot)
        corners[which].set(slot, corner(scene, (first + slot) / lanes, which));
      corners[which].project(scene.projection);
    }
    for (int slot = 0; slot < count; ++slot) {
      const Vector3 a = corners[0][slot];
      const Vector3 b = corners[1][slot];
      const Vector3 c = corners[2][slot];
      const PixelRange rows(min(a.y, min(b.y, c.y)), max(a.y, max(b.y, c.y)), scene.height);
      const ScreenTriangle triangle(scene, (first + slot) / lanes, a, b, c);
      if (rows.first <= rows.last && !triangle.is_empty())
        use(triangle, rows, (first + slot) % lanes);
    }
  }
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(MarkKept) {
  const Share share = share_of(job.listed_count);
  for (int at = share.begin; at < share.end; at += share.stride) {
    const int point = job.listed[at];
    if (point >= 0 && point < job.count) job.kept[point] = 1;
  }
}

WARPWALK_JOB(SplatPoints) {
  const SpaceScene& scene = job.scene;
  const Share share = share_of(scene.count);
  int shift = shift_at(job, share.begin);
  int points[space_batch];
  int pixels[space_batch];
  PositionBatch<space_batch> at{};
  for (int first = share.begin; first < share.end; first += space_batch * share.stride) {
    const int count = min(space_batch, share.end - first);
    for (int slot = 0; slot < count; ++slot) {
      points[slot] = point_at(scene, first + slot);
      const float* from = coordinates_of(scene, max(points[slot], 0));
      at.set(slot, {from[0], from[1], scene.floats_per_item == 3 ? from[2] : 0});
    }
    for (int slot = 0; slot < count && job.shift_count > 0; ++slot) {
      while (shift + 1 < job.shift_count && job.shifts[shift + 1].begin <= first + slot) ++shift;
      at.set(slot, at[slot] + job.shifts[shift].offset);
    }
    at.project(scene.projection);
    find_single_pixels(job, at, pixels);
    for (int slot = 0; slot < count; ++slot) prefetch(scene.nearest + max(pixels[slot], 0));
    for (int slot = 0; slot < count; ++slot) {
      if (const int later = first + slot + 2 * space_batch; space_batch > 1 && later < share.end) {
        const float* from = coordinates_of(scene, max(point_at(scene, later), 0));
        prefetch(from);
        prefetch(from + 2);
      }
      if (points[slot] < 0 || !(at.z[slot] > 0)) continue;
      const bool as_cross = is_dropped(scene, points[slot]);
      if (pixels[slot] >= 0 && job.radius < 1 && !as_cross) {
        keep_nearest(scene.nearest[pixels[slot]],
                     depth_key(__float_as_int(at.z[slot]), first + slot));
      } else {
        splat(job, at[slot], first + slot, as_cross);
      }
    }
  }
}

WARPWALK_JOB(FillTriangles) {
  const int lanes = this_backend == Backend::cpu ? 1 : job.lanes;
  for_each_triangle(job.scene, share_of(job.scene.count * lanes), lanes,
                    [&](const ScreenTriangle& triangle, PixelRange rows, int lane) {
                      triangle.fill<false>(job.scene, rows.first + lane, rows.last, lanes);
                    });
}

WARPWALK_JOB(FillBands) {
  constexpr int band_rows = 32;
  const unsigned owners = gridDim.x;
  const unsigned owner = blockIdx.x;
  for_each_triangle(job.scene, {0, job.scene.count, 1}, 1,
                    [&](const ScreenTriangle& triangle, PixelRange rows, int /*lane*/) {
                      for (int band = rows.first / band_rows; band <= rows.last / band_rows;
                           ++band) {
                        if (band % owners != owner) continue;
                        triangle.fill<true>(job.scene, max(rows.first, band * band_rows),
                                            min(rows.last, (band + 1) * band_rows - 1), 1);
                      }
                    });
}

}  // namespace warpwalk
