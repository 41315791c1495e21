// Stencil: heat spreads over a plate.
// Each inner cell becomes the mean of its four
// neighbours. A sweep reads one grid and writes the
// other, so no thread reads what another is writing.
// warpwalk: setting SIDE 16 4..256 The side of the plate.
// warpwalk: setting SWEEPS 12 1..64 How often the kernel runs.
#include <cstdio>
#include <utility>
#include <vector>

#ifndef SIDE
#define SIDE 16
#endif
#ifndef SWEEPS
#define SWEEPS 12
#endif

__global__ void sweep(const float* from, float* to) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  // The edges keep their temperature.
  if (x < 1 || x >= SIDE - 1) return;
  if (y < 1 || y >= SIDE - 1) return;
  int at = y * SIDE + x;
  float across = from[at - 1] + from[at + 1];
  float along = from[at - SIDE] + from[at + SIDE];
  to[at] = (across + along) / 4;
}

int main() {
  // The top edge is hot, and the left one warm.
  std::vector<float> plate(SIDE * SIDE);
  for (int i = 0; i < SIDE; ++i) {
    plate[i * SIDE] = 60;
    plate[i] = 100;
  }
  size_t bytes = plate.size() * sizeof(float);
  float *ping, *pong;
  cudaMalloc(&ping, bytes);
  cudaMalloc(&pong, bytes);
  cudaMemcpy(ping, plate.data(), bytes,
             cudaMemcpyHostToDevice);
  cudaMemcpy(pong, ping, bytes,
             cudaMemcpyDeviceToDevice);
  dim3 grid((SIDE + 7) / 8, (SIDE + 7) / 8);
  for (int done = 0; done < SWEEPS; ++done) {
    sweep<<<grid, dim3(8, 8)>>>(ping, pong);
    std::swap(ping, pong);
  }
  std::vector<float> result(plate.size());
  cudaMemcpy(result.data(), ping, bytes,
             cudaMemcpyDeviceToHost);

  for (int done = 0; done < SWEEPS; ++done) {
    std::vector<float> old = plate;
    for (int y = 1; y < SIDE - 1; ++y)
      for (int at = y * SIDE + 1;
           at < (y + 1) * SIDE - 1; ++at)
        plate[at] =
            ((old[at - 1] + old[at + 1]) +
             (old[at - SIDE] + old[at + SIDE])) /
            4;
  }
  printf("%d sweeps: %s\n", SWEEPS,
         result == plate ? "right" : "wrong");
  return result != plate;
}
