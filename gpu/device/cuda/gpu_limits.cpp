// Asks the CUDA runtime for the GPU's limits and a kernel's attributes.
#include "gpu/device/gpu_limits.hpp"

#include "gpu/device/cuda/check.hpp"
#include "gpu/device/launch.hpp"

namespace warpwalk {
namespace {

int device_attribute(cudaDeviceAttr which) {
  int value = 0;
  cuda::check(cudaDeviceGetAttribute(&value, which, 0), "querying the GPU");
  return value;
}

Gpu query_gpu() {
  cudaDeviceProp about{};
  cuda::check(cudaGetDeviceProperties(&about, 0), "querying the GPU");
  // The clocks are in kHz, and the memory transfers twice in each cycle.
  return {.title = about.name,
          .name = about.name,
          .capability = 10 * about.major + about.minor,
          .multiprocessors = about.multiProcessorCount,
          .sm = {about.maxThreadsPerMultiProcessor / warp_size, about.maxBlocksPerMultiProcessor,
                 about.regsPerMultiprocessor, static_cast<int>(about.sharedMemPerMultiprocessor),
                 static_cast<int>(about.reservedSharedMemPerBlock)},
          .hertz = 1e3 * device_attribute(cudaDevAttrClockRate),
          .bytes_per_second =
              2e3 * device_attribute(cudaDevAttrMemoryClockRate) * about.memoryBusWidth / 8};
}

}  // namespace

const Gpu& cuda_gpu() {
  static const Gpu gpu = query_gpu();
  return gpu;
}

KernelUsage cuda_kernel_usage(const void* kernel) {
  cudaFuncAttributes about{};
  cuda::check(cudaFuncGetAttributes(&about, kernel), "querying a kernel");
  return {about.numRegs, static_cast<int>(about.sharedSizeBytes), cuda_gpu().capability};
}

int cuda_resident_blocks(const void* kernel, int threads, int dynamic_shared_bytes) {
  int blocks = 0;
  cuda::check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, dynamic_shared_bytes),
      "querying a kernel's occupancy");
  return blocks;
}

}  // namespace warpwalk
