// A program with two silent bugs, which its capture shows.
//
//   nvcc -I gpu/capture docs/examples/capture_bug.cu -o squares
//   ./squares && warpwalk squares.wwk
//
// At "squared", the last 232 values have not changed: the number of blocks is rounded down.
// At "halved", no value has changed, and the timeline shows an error: a block cannot have 2,000
// threads.
#include <numeric>
#include <vector>
#include <warpwalk/capture.hpp>

__global__ void square(float* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= values[i];
}

__global__ void halve(float* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] /= 2;
}

int main() {
  constexpr int count = 1000;
  std::vector<float> host(count);
  std::iota(host.begin(), host.end(), 0.0F);
  float* values = nullptr;
  cudaMalloc(&values, count * sizeof(float));
  cudaMemcpy(values, host.data(), count * sizeof(float), cudaMemcpyHostToDevice);

  warpwalk::Capture capture("squares.wwk");
  capture.watch("values", values, count);
  capture.step("input");

  square<<<count / 256, 256>>>(values, count);
  capture.step("squared");

  halve<<<1, 2 * count>>>(values, count);
  capture.step("halved");

  // The capture has not cleared the error.
  std::printf("The last error is %s.\n", cudaGetErrorName(cudaGetLastError()));
  cudaFree(values);
}
