// Captures a freed pointer, and then a kernel that writes to an illegal address.
#include <warpwalk/capture.hpp>

__global__ void stray(int* values) { values[1LL << 40] = 1; }

int main() {
  int* kept = nullptr;
  int* freed = nullptr;
  cudaMalloc(&kept, 64);
  cudaMalloc(&freed, 64 << 20);
  warpwalk::Capture capture("stray.wwk");
  capture.watch("kept", kept, 16);
  capture.watch("freed", freed, 16);
  capture.step("input");
  cudaFree(freed);
  capture.step("freed");
  stray<<<1, 1>>>(kept);
  capture.step("strayed");
}
