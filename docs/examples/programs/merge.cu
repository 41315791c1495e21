// Merge: each thread finds where it starts.
// Two sorted arrays become one. A thread takes a
// stretch of the output, and a binary search tells it
// how much of each input comes before that.
// warpwalk: setting N 16 1..1024 The length of each input.
// warpwalk: setting EACH 4 1..32 The outputs of a thread.
#include <algorithm>
#include <cstdio>
#include <vector>

#ifndef N
#define N 16
#endif
#ifndef EACH
#define EACH 4
#endif

// How many of the first k outputs come from a.
__device__ int co_rank(int k, const int* a,
                       const int* b) {
  int low = max(k - N, 0), high = min(k, N);
  while (low < high) {
    int middle = (low + high) / 2;
    if (a[middle] <= b[k - middle - 1])
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

__global__ void merge(const int* a, const int* b,
                      int* merged) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int first = t * EACH;
  if (first >= 2 * N) return;
  int i = co_rank(first, a, b);
  int j = first - i;
  int end = min(first + EACH, 2 * N);
  for (int k = first; k < end; ++k) {
    // Of two equal keys, a's goes first.
    if (j == N || (i < N && a[i] <= b[j]))
      merged[k] = a[i++];
    else
      merged[k] = b[j++];
  }
}

int main() {
  std::vector<int> left(N), right(N);
  for (int i = 1; i < N; ++i) {
    left[i] = left[i - 1] + 1 + i * i % 11;
    right[i] = right[i - 1] + 1 + i * 5 % 9;
  }
  size_t bytes = N * sizeof(int);
  int *a, *b, *merged;
  cudaMalloc(&a, bytes);
  cudaMalloc(&b, bytes);
  cudaMalloc(&merged, 2 * bytes);
  cudaMemcpy(a, left.data(), bytes,
             cudaMemcpyHostToDevice);
  cudaMemcpy(b, right.data(), bytes,
             cudaMemcpyHostToDevice);
  int threads = (2 * N + EACH - 1) / EACH;
  merge<<<(threads + 31) / 32, 32>>>(a, b, merged);
  std::vector<int> result(2 * N), expected(2 * N);
  cudaMemcpy(result.data(), merged, 2 * bytes,
             cudaMemcpyDeviceToHost);

  std::merge(left.begin(), left.end(), right.begin(),
             right.end(), expected.begin());
  printf("%d keys: %s\n", 2 * N,
         result == expected ? "right" : "wrong");
  return result != expected;
}
