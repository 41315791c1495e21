// What docs/figures.md measures the recorder with. Each part prints its own time.
#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

constexpr std::size_t words = std::size_t{1} << 28;

__global__ void idle(unsigned* /*out*/) {}

__global__ void scramble(unsigned* out, unsigned seed) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = (at + (seed << 28)) * 2654435761U;
}

template <class Work>
double seconds_of(Work work) {
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  work();
  cudaDeviceSynchronize();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

__global__ void scale_and_add(float scale, const float* x, float* y) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  y[at] += scale * x[at];
}

/// The last cell is written by the first block, far from where `why` begins its search.
__global__ void mirror(const float* from, float* to) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  to[gridDim.x * blockDim.x - 1 - at] = from[at];
}

void launch_large_kernels() {
  constexpr int n = 1 << 24;
  std::vector<float> host(n);
  std::iota(host.begin(), host.end(), 0.0F);
  float *x, *y, *mirrored;
  cudaMalloc(&x, 4 * n);
  cudaMalloc(&y, 4 * n);
  cudaMalloc(&mirrored, 4 * n);
  cudaMemcpy(x, host.data(), 4 * n, cudaMemcpyHostToDevice);
  cudaMemcpy(y, host.data(), 4 * n, cudaMemcpyHostToDevice);
  scale_and_add<<<n / 256, 256>>>(2, x, y);
  mirror<<<n / 256, 256>>>(x, mirrored);
  cudaDeviceSynchronize();
}

int main(int /*count*/, char** arguments) {
  const std::string part = arguments[1];
  if (part == "why") {
    launch_large_kernels();
    return 0;
  }
  unsigned* values = nullptr;
  cudaMalloc(&values, part == "launches" ? 4 : 4 * words);
  if (part == "launches") {
    constexpr int launches = 100000;
    idle<<<1, 32>>>(values);
    const double seconds = seconds_of([&] {
      for (int launch = 0; launch < launches; ++launch) idle<<<1, 32>>>(values);
    });
    std::printf("%.2f us a launch\n", seconds / launches * 1e6);
    return 0;
  }
  // Four launches, each with 1 GiB of new bytes. With "copy", the program saves them itself.
  char* pinned = nullptr;
  const int file = part == "copy" ? open("copy.bin", O_WRONLY | O_CREAT | O_TRUNC, 0644) : -1;
  if (file >= 0) cudaMallocHost(&pinned, 4 * words);
  const double seconds = seconds_of([&] {
    for (unsigned round = 0; round < 4; ++round) {
      scramble<<<words / 256, 256>>>(values, round);
      if (file < 0) continue;
      cudaMemcpy(pinned, values, 4 * words, cudaMemcpyDeviceToHost);
      if (write(file, pinned, 4 * words) != 4 * words) std::perror("copy.bin");
    }
  });
  std::printf("%.2f GB/s\n", 16 * words / seconds / 1e9);
}
