// Buffers that move, a library step, variables, and calls of CUDA's own runtime.
#include <warpwalk/lab.hpp>

__constant__ int factor;
__device__ int total;

namespace {

__global__ void reverse(const int* from, int* to, int n) {
  __shared__ int tile[3];
  tile[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  to[threadIdx.x] = tile[n - 1 - threadIdx.x];
}

}  // namespace

__device__ void scale_first(Span<int> cells) { cells[0] *= factor; }

__global__ void scale(Span<int> values) { scale_first(&values[threadIdx.x]); }

__global__ void add_up(const int* values) { atomicAdd(&total, values[threadIdx.x]); }

void start(Run& run) {
  const Buffer<int> input = run.input<int>("input");
  const Buffer<int> other = run.allocate<int>("other", 3);
  run.launch<reverse>(1, 3, input, other, 3);
  run.swap(input, other);
  run.exclusive_scan(input, other);
  const int ten = 10;
  cudaMemcpyToSymbol(factor, &ten, sizeof ten);
  run.launch<scale>(dim3(1), dim3(3), input);
  add_up<<<1, 3>>>(device_pointer(input));
  run.resize(input, 2);
  run.release(other);
}
