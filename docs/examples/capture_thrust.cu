// Captures a Thrust program, which sorts particles by their distance from the origin.
//
//   nvcc -std=c++17 -I gpu/capture docs/examples/capture_thrust.cu -o particles
//   ./particles && warpwalk particles.wwk
#include <thrust/device_vector.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

#include <warpwalk/capture.hpp>

struct Particle {
  float3 position;
  float mass;
  int id;
};

struct OnSpiral {
  __host__ __device__ Particle operator()(int id) const {
    const float along = static_cast<float>(id * 7919 % 4096) / 4096;
    return {{along * cosf(40 * along), along * sinf(40 * along), along}, 1 + along, id};
  }
};

struct DistanceOf {
  __host__ __device__ float operator()(const Particle& particle) const {
    const float3 at = particle.position;
    return sqrtf(at.x * at.x + at.y * at.y + at.z * at.z);
  }
};

int main() {
  // If Thrust throws, as it does with no GPU, the recording ends with its message.
  warpwalk::Capture capture("particles.wwk");

  thrust::device_vector<Particle> particles(4096);
  thrust::tabulate(particles.begin(), particles.end(), OnSpiral());
  capture.watch("particles", particles)
      .field("position", &Particle::position)
      .field("mass", &Particle::mass)
      .field("id", &Particle::id)
      .as_points();
  capture.step("input");

  thrust::device_vector<float> distances(particles.size());
  capture.watch("distances", distances);
  thrust::transform(particles.begin(), particles.end(), distances.begin(), DistanceOf());
  capture.step("measured");

  thrust::sort_by_key(distances.begin(), distances.end(), particles.begin());
  capture.step("sorted");
}
