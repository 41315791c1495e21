// A dot product of two inputs, in plain CUDA. Give it
// your own with --input a=FILE --input b=FILE.
//
// warpwalk: input f32 a
// warpwalk: input f32 b
// warpwalk: default size=48 block=16
#include <warpwalk/lab.hpp>

__global__ void clear(float* sum) {
  *sum = 0;
}

__global__ void dot(const float* a, const float* b,
                    float* sum, int n) {
  extern __shared__ float terms[];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  terms[t] = i < n ? a[i] * b[i] : 0;
  __syncthreads();  // Multiply

  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half) terms[t] += terms[t + half];
    __syncthreads();  // Add
  }
  if (t == 0) atomicAdd(sum, terms[0]);
}

void start(Run& run) {
  Buffer<float> a = run.input<float>("a");
  Buffer<float> b = run.input<float>("b");
  Buffer<float> sum = run.allocate<float>("sum", 1);
  int n = min(a.size(), b.size());
  int block = run.setting("block");
  run.launch<clear>(1, 1, sum);
  run.launch_shared<dot>(blocks_for(n, block), block,
                         block * sizeof(float), a, b,
                         sum, n);
}
