// Blurs a small picture through a tile in shared
// memory. Usage: blur [PASSES]
// warpwalk: setting TILE 8 2..16 The side of a block, in pixels.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#ifndef TILE
#define TILE 8
#endif
constexpr int side = 16;

__global__ void blur(const int* in, int* out) {
  __shared__ int tile[TILE + 2][TILE + 2];
  int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  for (int y = threadIdx.y; y < TILE + 2; y += TILE) {
    for (int x = threadIdx.x; x < TILE + 2; x += TILE) {
      int row = min(max(top + y - 1, 0), side - 1);
      int column = min(max(left + x - 1, 0), side - 1);
      tile[y][x] = in[row * side + column];
    }
  }
  __syncthreads();
  int x = threadIdx.x, y = threadIdx.y, sum = 0;
  for (int i = 0; i < 9; ++i)
    sum += tile[y + i / 3][x + i % 3];
  if (top + y < side && left + x < side)
    out[(top + y) * side + left + x] = sum / 9;
}

int main(int argc, char** argv) {
  int passes = argc > 1 ? atoi(argv[1]) : 3;
  int picture[side * side];
  for (int i = 0; i < side * side; ++i) {
    int x = 2 * (i % side) - side + 1,
        y = 2 * (i / side) - side + 1;
    picture[i] =
        x * x + y * y > 50 && x * x + y * y < 150 ? 99
                                                  : 0;
  }
  int *ping, *pong;
  cudaMalloc(&ping, sizeof picture);
  cudaMalloc(&pong, sizeof picture);
  cudaMemcpy(ping, picture, sizeof picture,
             cudaMemcpyHostToDevice);
  int blocks = (side + TILE - 1) / TILE;
  for (int pass = 1; pass <= passes; ++pass) {
    printf("pass %d of %d\n", pass, passes);
    blur<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(
        ping, pong);
    std::swap(ping, pong);
  }
  cudaMemcpy(picture, ping, sizeof picture,
             cudaMemcpyDeviceToHost);
  printf("brightest: %d\n",
         *std::max_element(picture,
                           picture + side * side));
  cudaFree(ping);
  cudaFree(pong);
}
