// A matrix product in tiles. A block loads each cell
// once, and a whole row or column of it uses that.
#include "operands.cuh"

__global__ void multiply(Span<const float> a,
                         Span<const float> b,
                         Span<float> c,
                         Shared<float> a_tile,
                         Shared<float> b_tile, int n) {
  int side = blockDim.x;
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * side + y;
  int column = blockIdx.x * side + x;
  float sum = 0;

  for (int base = 0; base < n; base += side) {
    // A thread past an edge loads a zero. It must
    // stay, since the others need its cells.
    bool in_a = row < n && base + x < n;
    bool in_b = base + y < n && column < n;
    a_tile[y * side + x] =
        in_a ? a[row * n + base + x] : 0;
    b_tile[y * side + x] =
        in_b ? b[(base + y) * n + column] : 0;
    __syncthreads();  // Load

    for (int k = 0; k < side; ++k) {
      float left = a_tile[y * side + k];
      sum += left * b_tile[k * side + x];
    }
    // No thread may load the next tiles while
    // another still reads these.
    __syncthreads();  // Multiply
  }

  if (row < n && column < n) c[row * n + column] = sum;
}

inline void product(Run& run, Operands of) {
  int cells = of.block.count();
  auto a_tile = run.shared<float>("a_tile", cells);
  auto b_tile = run.shared<float>("b_tile", cells);
  run.launch<multiply>(of.grid, of.block, of.a, of.b,
                       of.c, a_tile, b_tile, of.n);
}
