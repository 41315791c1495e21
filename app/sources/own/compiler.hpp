// Builds a user's file with the machine's compilers, into a shared library in the cache.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>

#include "app/io/child.hpp"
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

/// Whether the file takes CUDA's words back, as a tuned variant does, and so is for a GPU alone.
bool is_untraced(const Lab& lab);

/// It starts the compiler at once, unless the cache has its result, and stops it when it is
/// dropped.
class Compilation {
 public:
  /// `capability` is that of the GPU to build for, or 0 for the CPU.
  Compilation(const Lab& lab, int capability);
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation();

  /// It is there once `finish` has returned.
  const std::filesystem::path& library() const { return library_; }
  /// Throws `CompileError` for a mistake in the file, and `Unavailable` if the compiler is at
  /// fault.
  void finish(Progress& progress);

 private:
  const Lab& lab_;
  std::string compiler_;
  std::filesystem::path library_;
  std::filesystem::path build_folder_;
  std::optional<Child> child_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace warpwalk
