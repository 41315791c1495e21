// Histogram: private bins for each block.
// Atomics on one address take turns. Each block counts
// in shared memory first, so that few reach global
// memory.
// warpwalk: setting N 200 1..4096 How many values.
// warpwalk: setting BINS 8 1..4096 How many bins.
#include <cstdio>
#include <vector>

#ifndef N
#define N 200
#endif
#ifndef BINS
#define BINS 8
#endif

__global__ void count(const int* values, int* bins) {
  __shared__ int own[BINS];
  int t = threadIdx.x;
  for (int bin = t; bin < BINS; bin += blockDim.x)
    own[bin] = 0;
  __syncthreads();

  // A few blocks stride over all the values.
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + t; i < N;
       i += stride)
    atomicAdd(&own[values[i] * BINS / 100], 1);
  __syncthreads();

  for (int bin = t; bin < BINS; bin += blockDim.x)
    if (own[bin] > 0) atomicAdd(&bins[bin], own[bin]);
}

int main() {
  // Sums of two draws, so the middle is the fullest.
  std::vector<int> drawn(N), expected(BINS),
      result(BINS);
  for (int i = 0; i < N; ++i) {
    drawn[i] = i * 37 % 50 + i * i % 47;
    ++expected[drawn[i] * BINS / 100];
  }
  int *values, *bins;
  cudaMalloc(&values, N * sizeof(int));
  cudaMalloc(&bins, BINS * sizeof(int));
  cudaMemcpy(values, drawn.data(), N * sizeof(int),
             cudaMemcpyHostToDevice);
  cudaMemset(bins, 0, BINS * sizeof(int));
  count<<<3, 32>>>(values, bins);
  cudaMemcpy(result.data(), bins, BINS * sizeof(int),
             cudaMemcpyDeviceToHost);

  for (int number : result) printf("%d ", number);
  printf("\n%s\n",
         result == expected ? "right" : "wrong");
  return result != expected;
}
