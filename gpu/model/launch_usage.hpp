// What a launch takes of a GPU: registers and shared memory, operations and bytes.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace warpwalk {

/// What the compiler has allotted to a kernel's machine code.
struct KernelUsage {
  int registers = 0;  ///< For each thread.
  int static_shared_bytes = 0;
  int capability = 0;  ///< That of the GPU that the code is for.
};

/// What a source knows of a launch's resources without compiling anything.
struct LaunchResources {
  int dynamic_shared_bytes = 0;
  /// As the code declares it. `nullopt` if the code is not known.
  std::optional<int> static_shared_bytes;
  /// What the driver said of the kernel that ran.
  std::optional<KernelUsage> reported;
  bool is_debug_build = false;  ///< The kernel that ran was compiled with -G.
  /// The `KernelCode::type_name` of a built-in lab's kernel. Empty for any other.
  std::string built_in_kernel;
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

  double bytes() const { return loaded_bytes + stored_bytes; }
};

}  // namespace warpwalk
