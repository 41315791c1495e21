// Records a run of one of the kernels in kernels.cu.
#pragma once

#include <numeric>

#include "gpu/base/embedded.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {

inline namespace on_cpu {
namespace test_kernels {
void host(Recorder& recorder);
}
}  // namespace on_cpu

inline namespace on_cuda {
namespace test_kernels {
void host(Recorder& recorder);
}
}  // namespace on_cuda

std::span<const EmbeddedFile> embedded_test_ptx();

/// Its input is 0, 1, 2, ...
inline std::unique_ptr<RunSource> run_kernel(Device& device, int size, const Settings& settings,
                                             const ExecutionPolicy& policy = {}) {
  static Progress unwatched;
  std::vector<int> values(size);
  std::iota(values.begin(), values.end(), 0);
  std::vector<InputBuffer> inputs;
  inputs.push_back({{"input", element_type<int>}, Memory::holding(device, values)});
  HostFunction host = on_cpu::test_kernels::host;
#ifdef WARPWALK_HAS_CUDA
  if (device.backend() == Backend::cuda) host = on_cuda::test_kernels::host;
#endif
  return std::make_unique<Replay>(device, unwatched, std::move(inputs),
                                  Code(host, embedded_test_ptx()[0].text), settings, 1 << 20,
                                  policy);
}

}  // namespace warpwalk
