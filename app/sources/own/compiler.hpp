// Builds a user's file with the machine's compilers, into a shared library in the cache.
#pragma once

#include <filesystem>
#include <optional>

#include "app/sources/code/toolchain.hpp"
#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// What a built library exports: a `HostFunction`, and for CUDA a `CudaLauncher`.
constexpr const char* host_symbol = "warpwalk_host";
constexpr const char* launcher_symbol = "warpwalk_launcher";

/// Whether the file includes untraced.cuh, as a tuned variant does, and so runs only on a GPU.
bool is_untraced(const Lab& lab);

/// The constructor starts the compiler, unless the cache has the result, and the destructor stops
/// it. The compiler works in a temporary folder, so only a finished library reaches the cache.
class Compilation {
 public:
  /// `capability` is that of the GPU to build for, or 0 for the CPU.
  Compilation(const Lab& lab, int capability);

  /// The file exists once `finish` has returned.
  const std::filesystem::path& library() const { return library_; }
  /// Throws `CompileError` for a mistake in the file, and `Unavailable` if the compiler itself
  /// fails.
  void finish(Progress& progress);

 private:
  const Lab& lab_;
  std::string compiler_;
  std::filesystem::path library_;
  std::optional<TemporaryFolder> folder_;
  std::optional<CompilerRun> run_;  ///< After `folder_`, so that it is stopped first.
};

}  // namespace warpwalk
