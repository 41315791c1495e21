// Each kernel keeps so many values live across a loop, and so needs about that many registers.
#include "tests/support/occupancy_kernels.hpp"

namespace warpwalk {

namespace {

template <int values, int shared_cells>
__global__ void keep_live(float* cells, int rounds) {
  __shared__ float tile[shared_cells];
  float live[values];
#pragma unroll
  for (int at = 0; at < values; ++at) live[at] = cells[at * blockDim.x + threadIdx.x];
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x % shared_cells] = live[0];
    __syncthreads();
#pragma unroll
    for (int at = 0; at < values; ++at) live[at] *= live[(at + 1) % values] + tile[0];
  }
#pragma unroll
  for (int at = 0; at < values; ++at) cells[at * blockDim.x + threadIdx.x] = live[at];
}

}  // namespace

std::vector<const void*> occupancy_kernels() {
  return {reinterpret_cast<const void*>(keep_live<2, 1>),
          reinterpret_cast<const void*>(keep_live<11, 1000>),
          reinterpret_cast<const void*>(keep_live<19, 33>),
          reinterpret_cast<const void*>(keep_live<40, 1>)};
}

}  // namespace warpwalk
