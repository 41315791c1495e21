// A right answer to the reduce exercise, as it would be written for nvcc.
// warpwalk: exercise reduce
#include <warpwalk/lab.hpp>

__global__ void clear(Span<long long> result) { *result = 0; }

__global__ void __launch_bounds__(1024)
    add_up(Span<const int> __restrict__ input, Span<long long> result, int n) {
  long long sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    sum += input[i];
#pragma unroll
  for (int offset = warpSize / 2; offset > 0; offset >>= 1)
    sum += __shfl_down_sync(0xffffffff, sum, offset);
  if (threadIdx.x % warpSize == 0) atomicAdd(result, sum);
}

void start(Run& run) {
  Buffer<int> input = run.input<int>("input");
  Buffer<long long> result = run.allocate<long long>("result", 1);
  run.launch<clear>(1, 1, result);
  run.launch<add_up>(dim3(3), dim3(run.setting("block")), input, result, input.size());
}
