// The kernels that generate triangles and pictures.
#include "gpu/labs/inputs/random.cuh"
#include "gpu/labs/inputs/scenes.hpp"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

/// A point of the unit square.
struct Spot {
  float u;
  float v;
};

/// One of `count` triangles that tile the unit square: a leaf of a tree that halves the square, and
/// then each triangle across its longest side.
__device__ inline void tile_square(int index, int count, Spot (&corners)[3]) {
  const int leaf = max(count, 2) + index;
  int bit = 1;
  while (leaf / bit >= 4) bit *= 2;
  const float first = (leaf & bit) != 0 ? 1 : 0;
  corners[0] = {first, first};
  corners[1] = {1 - first, first};
  corners[2] = {first, 1 - first};
  for (bit /= 2; bit > 0; bit /= 2) {
    const Spot apex = corners[0];
    corners[0] = {(corners[1].u + corners[2].u) / 2, (corners[1].v + corners[2].v) / 2};
    const bool second = (leaf & bit) != 0;
    const Spot kept = corners[second ? 2 : 1];
    corners[1] = second ? kept : apex;
    corners[2] = second ? apex : kept;
  }
}

/// A point on one of the six faces of a box. Normals point outwards; the last is +z.
__device__ inline Position on_box(Position centre, Position half, int face, Spot spot) {
  const float side = face % 2 == 0 ? -1 : 1;
  const float first = (2 * spot.u - 1) * side;
  const float second = 2 * spot.v - 1;
  const Position unit = face < 2   ? Position{side, first, second}
                        : face < 4 ? Position{second, side, first}
                                   : Position{first, second, side};
  return {centre.x + half.x * unit.x, centre.y + half.y * unit.y, centre.z + half.z * unit.z};
}

__device__ inline Position on_sphere_face(int face, Spot spot) {
  const Position at = on_box({}, {1, 1, 1}, face, spot);
  const float length = sqrtf(at.x * at.x + at.y * at.y + at.z * at.z);
  return {at.x / length, at.y / length, at.z / length};
}

/// Five walls with inward normals, a block on the floor, and a ball.
__device__ inline Position in_room(unsigned seed, int patch, Spot spot) {
  if (patch < 5) return on_box({}, {1.3F, 1, 1}, patch, {spot.v, spot.u});
  Random random(seed, -1);
  const float height = random.between(0.4F, 0.6F);
  const Position block{random.between(-0.8F, -0.5F), height - 1, random.between(-0.5F, -0.1F)};
  if (patch < 11) return on_box(block, {0.3F, height, 0.3F}, patch - 5, spot);
  const Position ball = on_sphere_face(patch - 11, spot);
  return {0.55F + 0.45F * ball.x, 0.45F * ball.y - 0.55F,
          random.between(0.1F, 0.4F) + 0.45F * ball.z};
}

__device__ inline Position on_tube(float turns, float around) {
  const Position centre = knot_at(turns);
  const Position ahead = knot_at(turns + 0.002F);
  const Position along{ahead.x - centre.x, ahead.y - centre.y, ahead.z - centre.z};
  const float level = sqrtf(along.x * along.x + along.y * along.y);
  const float whole = sqrtf(level * level + along.z * along.z);
  const float sideways = 0.38F * cosine(around) / level;
  const float upwards = 0.38F * sine(around) / (level * whole);
  return {centre.x + sideways * along.y - upwards * along.x * along.z,
          centre.y - sideways * along.x - upwards * along.y * along.z,
          centre.z + upwards * level * level};
}

__device__ inline int patches_of(SceneShape shape) {
  return shape == SceneShape::room         ? 17
         : shape == SceneShape::torus_knot ? 16
         : shape == SceneShape::sphere     ? 6
                                           : 1;
}

__device__ inline Position on_surface(const GenerateTriangles& job, int patch, Spot spot) {
  switch (job.shape) {
    case SceneShape::room:
      return in_room(job.seed, patch, spot);
    case SceneShape::torus_knot:
      return on_tube((static_cast<float>(patch) + spot.u) / 16, spot.v);
    case SceneShape::sphere:
      return on_sphere_face(patch, spot);
    default: {
      const float shift = Random(job.seed, -1).uniform();
      const float hills = sine(1.5F * spot.u + shift) * sine(1.2F * spot.v + 3 * shift);
      return {2 * spot.v - 1, 0.22F * hills + 0.05F * sine(4 * spot.u + 3 * spot.v),
              2 * spot.u - 1};
    }
  }
}

/// Random triangles. A larger count makes them smaller, so that each overlaps only a few others.
__device__ inline Triangle loose_triangle(const GenerateTriangles& job, int item) {
  Random random(job.seed, job.shape == SceneShape::all_equal ? 0 : item);
  int side = 1;
  while (side * side * side < job.count) ++side;
  const float reach = 0.7F / static_cast<float>(side);
  const Point<3> centre{{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)}};
  Triangle triangle;
  for (Point<3>& corner : triangle.corners) {
    for (int axis = 0; axis < 3; ++axis)
      corner.coordinates[axis] = centre[axis] + random.between(-reach, reach);
  }
  return triangle;
}

__device__ inline Triangle triangle_at(const GenerateTriangles& job, int item) {
  if (job.shape == SceneShape::uniform || job.shape == SceneShape::all_equal)
    return loose_triangle(job, item);
  const int patches = patches_of(job.shape);
  const int patch = item % patches;
  Spot spots[3];
  tile_square(item / patches, (job.count - patch + patches - 1) / patches, spots);
  Triangle triangle;
  for (int corner = 0; corner < 3; ++corner) {
    const Position at = on_surface(job, patch, spots[corner]);
    triangle.corners[corner] = {{at.x, at.y, at.z}};
  }
  return triangle;
}

/// A sun over hills, whose blue and green differ most in the sky.
__device__ inline uchar4 pixel_at(const GeneratePicture& job, float across, float down) {
  Random random(job.seed, -1);
  const auto colour = [](float red, float green, float blue) {
    return uchar4{static_cast<unsigned char>(red), static_cast<unsigned char>(green),
                  static_cast<unsigned char>(blue), 255};
  };
  const float shift = random.uniform();
  for (int hill = 2; hill >= 0; --hill) {
    const auto near = static_cast<float>(hill);
    const float crest =
        0.52F + 0.15F * near + 0.07F * sine((0.9F + 0.3F * near) * across + shift + 0.37F * near);
    if (down > crest)
      return colour(70 - 15 * near, 120 + 12 * near - 70 * (down - crest), 135 - 42 * near);
  }
  const float x = 1.5F * (across - random.between(0.2F, 0.8F));
  const float y = down - 0.24F;
  if (x * x + y * y < 0.016F) return colour(255, 214, 92);
  return colour(50 + 280 * down, 100 + 190 * down, 225);
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(GenerateTriangles) {
  const Share share = share_of(job.count);
  for (int item = share.begin; item < share.end; item += share.stride)
    job.triangles[item] = triangle_at(job, item);
}

WARPWALK_JOB(GeneratePicture) {
  const Share share = share_of(job.width * job.height);
  for (int pixel = share.begin; pixel < share.end; pixel += share.stride) {
    const int row = pixel / job.width;
    job.pixels[pixel] = pixel_at(
        job, (static_cast<float>(pixel % job.width) + 0.5F) / static_cast<float>(job.width),
        (static_cast<float>(row) + 0.5F) / static_cast<float>(job.height));
  }
}

}  // namespace warpwalk
