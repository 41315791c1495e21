// The kernels that generate numbers and points.
#include "gpu/labs/inputs/generators.hpp"

#include "gpu/labs/inputs/random.cuh"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

/// Five stretches of mostly non-zero values, high and low in turn, with mostly zeros between them.
__device__ inline double in_clusters(unsigned seed, double along, Random& random) {
  const int index = static_cast<int>(along * 5);
  Random cluster(seed, -1 - index);
  const float centre = cluster.between(0.44F, 0.56F);
  const float reach = cluster.between(0.36F, 0.5F);
  const float density = cluster.between(0.75F, 0.97F);
  const float distance = (static_cast<float>(along * 5 - index) - centre) / reach;
  const float nearness = max(1 - distance * distance, 0.0F);
  if (random.uniform() >= 0.02F + density * nearness * nearness) return -1;
  return max(0.5F + (index % 2 == 0 ? 0.27F : -0.22F) * nearness + random.normal() / 15, 0.0F);
}

/// In about [0, 1); negative where the value is to be exactly 0.
__device__ inline double unit_value(const GenerateNumbers& job, int cell) {
  Random random(job.seed, cell);
  const double noise = random.fine_uniform();
  const double along = (cell + noise) / job.count;
  switch (job.shape) {
    case NumberShape::normal:
      return max(0.5 + random.normal() / 7, 0.0);
    case NumberShape::sorted:
      return along;
    case NumberShape::reversed:
      return 1 - along;
    case NumberShape::nearly_sorted:
      return random.uniform() < 0.15F ? max(along + random.between(-0.2F, 0.2F), 0.0) : along;
    case NumberShape::few_values:
      return floor(noise * 4) / 4 + 0.125;
    case NumberShape::sawtooth:
      return along * 4 - floor(along * 4);
    case NumberShape::all_equal:
      return 0.5;
    case NumberShape::noisy_wave: {
      const auto turns = static_cast<float>(along) + Random(job.seed, -1).uniform();
      return 0.5 + 0.12 * sine(5 * turns) + 0.06 * sine(2 * turns) + random.normal() / 15;
    }
    case NumberShape::half_zero:
      return random.uniform() < 0.5F ? -1 : noise;
    case NumberShape::clustered:
      return in_clusters(job.seed, along, random);
    default:
      return noise;
  }
}

__device__ inline Position on_sphere(Random& random, int dimensions) {
  const float height = dimensions == 3 ? random.between(-1, 1) : 0;
  const float radius = sqrtf(1 - height * height);
  const float turns = random.uniform();
  return {radius * cosine(turns), radius * sine(turns), height};
}

__device__ inline Position near(Position centre, Position offset, float scale) {
  return {centre.x + offset.x * scale, centre.y + offset.y * scale, centre.z + offset.z * scale};
}

__device__ inline Position in_cube(Random& random) {
  return {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
}

__device__ inline Position in_cloud(Random& random) {
  return {random.normal(), random.normal(), random.normal()};
}

__device__ inline Position in_galaxy(Random& random, int dimensions) {
  if (random.uniform() < 0.15F) return near({}, in_cloud(random), 0.08F);
  const float radius = random.between(0.08F, 1);
  const float turns = floorf(random.uniform() * 3) / 3 + 0.7F * radius;
  const Position blur = in_cloud(random);
  const float across = radius * cosine(turns) + 0.045F * blur.x;
  const float along = radius * sine(turns) + 0.045F * blur.y;
  if (dimensions == 2) return {across, along, 0};
  return {across, 0.04F * (1.2F - radius) * blur.z, along};
}

__device__ inline Position on_lattice(const GeneratePoints& job, int item) {
  int side = 0;
  for (int bit = 1 << 14; bit > 0; bit /= 2) {
    const std::int64_t more = side + bit;
    if (more * more * (job.dimensions == 3 ? more : 1) < job.count) side += bit;
  }
  ++side;
  const int row = item / side;
  const int layer = row / side;
  return {static_cast<float>(item % side), static_cast<float>(row % side),
          static_cast<float>(layer)};
}

__device__ inline Position position(const GeneratePoints& job, int item) {
  Random random(job.seed, item);
  switch (job.shape) {
    case PointShape::dusty_knot:
    case PointShape::torus_knot: {
      if (job.shape == PointShape::dusty_knot && item % 16 == 15) {
        return {random.between(-3.6F, 3.6F), random.between(-3.6F, 3.6F),
                random.between(-2.4F, 2.4F)};
      }
      const Position centre = knot_at(random.uniform());
      return near(centre, on_sphere(random, 3), 0.38F);
    }
    case PointShape::clusters: {
      Random cluster(job.seed, -1 - static_cast<int>(random.uniform() * 7));
      const Position centre = in_cube(cluster);
      return near(centre, in_cloud(random), cluster.between(0.05F, 0.16F));
    }
    case PointShape::sphere:
      return on_sphere(random, job.dimensions);
    case PointShape::spiral_galaxy:
      return in_galaxy(random, job.dimensions);
    case PointShape::lattice:
      return on_lattice(job, item);
    default:
      return in_cube(random);
  }
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(GenerateNumbers) {
  const Share share = share_of(job.count);
  for (int cell = share.begin; cell < share.end; cell += share.stride) {
    const double unit = min(unit_value(job, cell), 1 - 1e-9);
    double value = job.whole ? 1 + floor(unit * (job.span - 1)) : unit * job.span;
    if (unit < 0) value = 0;
    if (job.scalar == Scalar::u8) {
      Random random(job.seed, -1 - cell);
      value = random.uniform() < 0.2F ? static_cast<unsigned char>(job.delimiter)
              : unit < 0              ? '0' + floorf(random.uniform() * 10)
                                      : 'a' - 1 + value;
    }
    // An unsigned number wraps around.
    if (job.shape == NumberShape::negative && job.scalar != Scalar::u8)
      value = (job.scalar == Scalar::u32 ? 0x1p32 : 0) - value;
    with_scalar(job.scalar, [&](auto zero) {
      static_cast<decltype(zero)*>(job.values)[cell] = static_cast<decltype(zero)>(value);
    });
  }
}

WARPWALK_JOB(GeneratePoints) {
  const Share share = share_of(job.count);
  for (int item = share.begin; item < share.end; item += share.stride) {
    const Position made = position(job, item);
    float* point = job.coordinates + std::int64_t{item} * job.dimensions;
    point[0] = made.x;
    point[1] = made.y;
    if (job.dimensions == 3) point[2] = made.z;
  }
}

WARPWALK_JOB(GenerateIndices) {
  const Share share = share_of(job.count);
  for (int cell = share.begin; cell < share.end; cell += share.stride) job.values[cell] = cell;
}

}  // namespace warpwalk
