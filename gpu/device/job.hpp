// Jobs: the app's own kernels (generators, rasterizers, searches), which are not steps of any run.
#pragma once

#include <algorithm>
#include <cstdint>

#include "gpu/device/device.hpp"

namespace warpwalk {

/// A job is a struct of arguments. A `.cu` file gives it a kernel with `WARPWALK_JOB`, which
/// defines this function for each back end.
template <class Job, Backend backend>
const void* job_code();

template <class Job>
void run_job(Device& device, Extent grid, Extent block, Job job) {
  const void* code = job_code<Job, Backend::cpu>();
#ifdef WARPWALK_HAS_CUDA
  if (device.backend() == Backend::cuda) code = job_code<Job, Backend::cuda>();
#endif
  void* arguments[] = {&job};
  device.launch({code, grid, block, arguments}, Progress());
}

/// The block size for jobs. On the CPU, one thread with a plain loop is fastest.
inline int job_threads(const Device& device) { return device.backend() == Backend::cuda ? 256 : 1; }

/// Runs a job whose kernel loops over `share_of(count)`.
template <class Job>
void run_job_over(Device& device, std::int64_t count, Job job) {
  const bool on_gpu = device.backend() == Backend::cuda;
  const std::int64_t per_block = on_gpu ? 1024 : 16384;
  const std::int64_t blocks = std::min<std::int64_t>((count + per_block - 1) / per_block, 4096);
  if (blocks > 0) run_job(device, blocks, job_threads(device), job);
}

}  // namespace warpwalk
