// Vector add: a thread for each element.
// The last block has threads to spare, which must not
// touch memory.
// warpwalk: setting N 50 1..4096 How many elements.
// warpwalk: setting BLOCK 32 1..1024 The threads in a block.
#include <cstdio>
#include <vector>

#ifndef N
#define N 50
#endif
#ifndef BLOCK
#define BLOCK 32
#endif

__global__ void add(const float* a, const float* b,
                    float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sum[i] = a[i] + b[i];
}

int main() {
  std::vector<float> left(N), right(N), result(N);
  for (int i = 0; i < N; ++i) {
    left[i] = i;
    right[i] = 10 * (i % 4);
  }
  size_t bytes = N * sizeof(float);
  float *a, *b, *sum;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&sum, bytes);
  cudaMemcpy(a, left.data(), bytes,
             cudaMemcpyHostToDevice);
  cudaMemcpy(b, right.data(), bytes,
             cudaMemcpyHostToDevice);
  // Round up, so that every element has a thread.
  int blocks = (N + BLOCK - 1) / BLOCK;
  add<<<blocks, BLOCK>>>(a, b, sum, N);
  cudaMemcpy(result.data(), sum, bytes,
             cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int i = 0; i < N; ++i)
    wrong += result[i] != left[i] + right[i];
  printf("%d sums, %d wrong\n", N, wrong);
  return wrong > 0;
}
