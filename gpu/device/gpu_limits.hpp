// What limits a GPU's occupancy and speed, and what the driver says of a kernel.
#pragma once

#include <string>

namespace warpwalk {

/// What one SM can hold.
struct SmLimits {
  int warps = 0;
  int blocks = 0;
  int registers = 0;
  int shared_bytes = 0;
  int reserved_shared_bytes = 0;  ///< What CUDA itself takes for each block.
};

struct Gpu {
  std::string model;  ///< As `--gpu` takes it. Empty if the figures are the device's own.
  std::string title;  ///< "H100"
  std::string name;   ///< As the driver gives it.
  int capability = 0;
  int multiprocessors = 0;
  SmLimits sm;
  double hertz = 0;  ///< The boost clock.
  double bytes_per_second = 0;
};

/// What the compiler has allotted to a kernel's machine code.
struct KernelUsage {
  int registers = 0;  ///< For each thread.
  int static_shared_bytes = 0;
  int capability = 0;  ///< That of the GPU that the code is for.
};

// These ask the driver, so a CUDA device must be open. `kernel` is a `__global__` function.

const Gpu& cuda_gpu();
KernelUsage cuda_kernel_usage(const void* kernel);
/// By cudaOccupancyMaxActiveBlocksPerMultiprocessor.
int cuda_resident_blocks(const void* kernel, int threads, int dynamic_shared_bytes);

}  // namespace warpwalk
