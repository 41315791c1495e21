// Three bugs: a first program to debug.
// It should add up how far each value is from the next
// one in its block. Raise FIXED to fix one bug more.
// warpwalk: setting FIXED 0 0..3 How many of the bugs are fixed.
#include <cstdio>
#include <cstdlib>

#ifndef FIXED
#define FIXED 0
#endif
constexpr int n = 100, block = 64;

__global__ void add_gaps(const int* values,
                         int* total) {
  __shared__ int tile[block];
  int t = threadIdx.x;
  int i = blockIdx.x * block + t;
#if FIXED < 1
  tile[t] = values[i];
#else
  tile[t] = i < n ? values[i] : 0;
#endif
#if FIXED >= 2
  __syncthreads();
#endif
  if (t + 1 < block && i + 1 < n) {
    int gap = abs(tile[t + 1] - tile[t]);
    atomicAdd(total, gap);
  }
}

int main() {
  int host[n], expected = 0, result = 0;
  for (int i = 0; i < n; ++i) host[i] = i * i % 10;
  for (int i = 1; i < n; ++i)
    if (i % block != 0)
      expected += abs(host[i] - host[i - 1]);
  int *values, *total;
  cudaMalloc(&values, sizeof host);
  cudaMalloc(&total, sizeof(int));
  cudaMemcpy(values, host, sizeof host,
             cudaMemcpyHostToDevice);
#if FIXED >= 3
  cudaMemset(total, 0, sizeof(int));
#endif
  add_gaps<<<(n + block - 1) / block, block>>>(values,
                                               total);
  cudaMemcpy(&result, total, sizeof result,
             cudaMemcpyDeviceToHost);
  printf("got %d\nexpected %d\n", result, expected);
  return result != expected;
}
