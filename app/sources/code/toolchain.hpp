// Finds the machine's compilers, and runs them.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/temporary_folder.hpp"
#include "gpu/base/progress.hpp"

namespace warpwalk {

/// Empty if the variable is not set.
std::string environment(const char* name);

std::optional<std::string> find_host_compiler();
std::optional<std::string> find_nvcc();
std::optional<std::string> find_clang();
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
/// The same, after asking this nvcc what it knows.
std::string gencode_flag_of(const std::string& nvcc, int capability);

/// One run of a compiler or a linker, which the destructor stops. Its temporary files go in
/// `folder`, and its messages are in English, because they are parsed.
class CompilerRun {
 public:
  /// `words` may begin with NAME=VALUE, for the environment.
  CompilerRun(const TemporaryFolder& folder, std::vector<std::string> words);

  /// Returns whether it succeeded. Throws `BadInput`, naming `what` it compiles, past `limit`.
  bool finish(std::string_view what, std::chrono::seconds limit, Progress& progress);
  std::string log() const { return child_.log(true); }

 private:
  Child child_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace warpwalk
