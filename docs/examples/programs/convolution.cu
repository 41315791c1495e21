// Convolution: a shared tile with a halo.
// Each pixel becomes a weighted mean of those around
// it. Pixels outside the picture count as zero.
// warpwalk: setting SIDE 16 4..256 The side of the picture.
// warpwalk: setting TILE 8 2..16 The side of a block.
// warpwalk: setting RADIUS 1 1..3 How far the filter reaches.
#include <cstdio>
#include <cstdlib>
#include <vector>

#ifndef SIDE
#define SIDE 16
#endif
#ifndef TILE
#define TILE 8
#endif
#ifndef RADIUS
#define RADIUS 1
#endif
constexpr int taps = 2 * RADIUS + 1;
constexpr int wide = TILE + 2 * RADIUS;

// All lanes read the same weight at the same time,
// which is what constant memory is good at.
__constant__ int filter[taps][taps];

__global__ void convolve(const int* in, int* out,
                         int total) {
  __shared__ int tile[wide][wide];
  int top = blockIdx.y * TILE;
  int left = blockIdx.x * TILE;
  int y = threadIdx.y, x = threadIdx.x;

  // The tile has more cells than the block has
  // threads, so some threads load several.
  for (int at = y * TILE + x; at < wide * wide;
       at += TILE * TILE) {
    int row = top + at / wide - RADIUS;
    int column = left + at % wide - RADIUS;
    bool inside = row >= 0 && row < SIDE &&
                  column >= 0 && column < SIDE;
    tile[at / wide][at % wide] =
        inside ? in[row * SIDE + column] : 0;
  }
  __syncthreads();

  if (top + y >= SIDE || left + x >= SIDE) return;
  int sum = 0;
  for (int j = 0; j < taps; ++j)
    for (int i = 0; i < taps; ++i)
      sum += filter[j][i] * tile[y + j][x + i];
  out[(top + y) * SIDE + left + x] = sum / total;
}

int weight(int j, int i) {
  return (RADIUS + 1 - abs(j)) * (RADIUS + 1 - abs(i));
}

// A ring, and zero beyond the picture's edges.
int pixel(int row, int column) {
  if (row < 0 || row >= SIDE || column < 0 ||
      column >= SIDE)
    return 0;
  int y = 2 * row + 1 - SIDE, x = 2 * column + 1 - SIDE;
  int far = 10 * (x * x + y * y) / (SIDE * SIDE);
  return far >= 2 && far < 6 ? 96 : 16;
}

int main() {
  int weights[taps][taps], total = 0;
  for (int j = 0; j < taps; ++j)
    for (int i = 0; i < taps; ++i)
      total += weights[j][i] =
          weight(j - RADIUS, i - RADIUS);
  std::vector<int> picture(SIDE * SIDE);
  for (int at = 0; at < SIDE * SIDE; ++at)
    picture[at] = pixel(at / SIDE, at % SIDE);

  size_t bytes = picture.size() * sizeof(int);
  int *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemcpy(in, picture.data(), bytes,
             cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(filter, weights, sizeof weights);
  int blocks = (SIDE + TILE - 1) / TILE;
  convolve<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(
      in, out, total);
  cudaMemcpy(picture.data(), out, bytes,
             cudaMemcpyDeviceToHost);

  int wrong = 0;
  for (int at = 0; at < SIDE * SIDE; ++at) {
    int sum = 0;
    for (int j = -RADIUS; j <= RADIUS; ++j)
      for (int i = -RADIUS; i <= RADIUS; ++i)
        sum += weight(j, i) *
               pixel(at / SIDE + j, at % SIDE + i);
    wrong += picture[at] != sum / total;
  }
  printf("%d pixels, %d wrong\n", SIDE * SIDE, wrong);
  return wrong > 0;
}
