// Kernels that need different numbers of registers and amounts of shared memory. None is run.
#pragma once

#include <vector>

namespace warpwalk {

/// Empty in a build without CUDA.
#ifdef WARPWALK_HAS_CUDA
std::vector<const void*> occupancy_kernels();
#else
inline std::vector<const void*> occupancy_kernels() { return {}; }
#endif

}  // namespace warpwalk
