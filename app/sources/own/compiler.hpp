// Builds a user's file with the machine's compilers, into a shared library in the cache.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "app/io/temporary_folder.hpp"
#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// What a built library exports: a `HostFunction`, and for CUDA a `CudaLauncher`.
constexpr const char* host_symbol = "warpwalk_host";
constexpr const char* launcher_symbol = "warpwalk_launcher";

std::optional<std::string> find_host_compiler();
std::optional<std::string> find_nvcc();
constexpr const char* no_host_compiler =
    "Your own kernels need a C++20 compiler, and there is none: sudo apt install g++, or name one "
    "in CXX.";
constexpr const char* no_nvcc =
    "Your own kernels need nvcc to run on the GPU, and there is none: install the CUDA Toolkit 12 "
    "or 13, and put its bin folder on the PATH.";

/// The flag that has nvcc compile for a GPU: machine code if nvcc knows the GPU, and otherwise PTX
/// for the driver to compile. `known` is the output of `nvcc --list-gpu-arch`. Throws `Unavailable`
/// if the GPU is older than all of those.
std::string gencode_flag(int capability, std::string_view known);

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
  std::optional<Child> child_;  ///< After `folder_`, so that it is stopped first.
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace warpwalk
