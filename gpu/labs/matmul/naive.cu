// A matrix product with a thread for each cell of c.
// Every cell of a and b is read n times from global
// memory, and each read feeds half a multiply-add.
#include "operands.cuh"

__global__ void multiply(Span<const float> a,
                         Span<const float> b,
                         Span<float> c, int n) {
  // Neighbouring lanes take neighbouring columns, so
  // their reads of b and writes of c are coalesced.
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= n || column >= n) return;

  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

inline void product(Run& run, Operands of) {
  run.launch<multiply>(of.grid, of.block, of.a, of.b,
                       of.c, of.n);
}
