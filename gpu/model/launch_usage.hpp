// What a launch takes of a GPU: registers and shared memory, operations and bytes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "gpu/device/gpu_limits.hpp"

namespace warpwalk {

/// What a source knows of a launch's resources without compiling anything.
struct LaunchResources {
  int dynamic_shared_bytes = 0;
  /// As the code declares it. `nullopt` if the code is not known.
  std::optional<int> static_shared_bytes;
  /// What the driver said of the kernel that ran.
  std::optional<KernelUsage> reported;
  bool is_debug_build = false;  ///< The kernel that ran was compiled with -G.
  /// Its mangled name, or for a built-in lab its `KernelCode::type_name`. It may be empty.
  std::string kernel;
  bool is_built_in = false;
  /// Has ptxas compile the optimized kernel for a compute capability. It may be empty.
  std::function<std::optional<KernelUsage>(int capability)> compile;
};

/// What the threads of a launch did, counted by the interpreter. A multiply-add is two operations.
struct LaunchWork {
  double single_operations = 0;  ///< Floating-point arithmetic of up to 32 bits.
  double double_operations = 0;
  /// Integer arithmetic and comparisons on values that come from memory, and integer atomics.
  double integer_operations = 0;
  double loaded_bytes = 0;  ///< Of global memory, as the threads asked for them.
  double stored_bytes = 0;
  /// If it is less than the grid, the counts have been scaled up from that many blocks.
  std::int64_t counted_blocks = 0;
  std::string obstacle;  ///< Why nothing was counted, as a sentence. Empty if something was.

  bool is_floating() const { return single_operations + double_operations > 0; }
  /// The floating-point ones, or if there are none the others.
  double operations() const {
    return is_floating() ? single_operations + double_operations : integer_operations;
  }
  /// Operations for each byte. 0 if there are none of either.
  double intensity() const { return bytes() > 0 ? operations() / bytes() : 0; }
  double bytes() const { return loaded_bytes + stored_bytes; }
};

}  // namespace warpwalk
