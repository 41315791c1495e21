// Searches the PATH and the usual folders, and waits for a compiler without blocking a cancel.
#include "app/sources/code/toolchain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "gpu/base/error.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

std::vector<std::string> in_folder(const TemporaryFolder& folder, std::vector<std::string> words) {
  words.insert(words.begin(), {"env", "LC_ALL=C", "TMPDIR=" + folder.path().string()});
  return words;
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<std::string> find_host_compiler() {
  if (!environment("CXX").empty()) return find_program(environment("CXX"));
  const std::optional<std::string> gnu = find_program("g++");
  return gnu ? gnu : find_program("c++");
}

std::optional<std::string> find_nvcc() {
  for (const std::string& name :
       {std::string("nvcc"), environment("CUDA_HOME") + "/bin/nvcc",
        std::string("/usr/local/cuda/bin/nvcc"), std::string("/opt/cuda/bin/nvcc")}) {
    if (std::optional<std::string> found = find_program(name)) return found;
  }
  return std::nullopt;
}

std::optional<std::string> find_clang() { return find_program("clang++"); }

std::string gencode_flag(int capability, std::string_view known) {
  constexpr std::string_view prefix = "compute_";
  int best = 0;
  for (const std::string_view line : split(known, '\n')) {
    if (!line.starts_with(prefix)) continue;
    const auto listed = static_cast<int>(parse_number(line.substr(prefix.size())).value_or(0));
    if (listed <= capability) best = std::max(best, listed);
  }
  if (best == 0)
    throw Unavailable(
        fmt::format("This nvcc cannot compile for compute capability {}.{}. {}", capability / 10,
                    capability % 10,
                    "Put nvcc of the CUDA Toolkit 12 first on the PATH, or use --device cpu."));
  return fmt::format("-gencode=arch=compute_{0},code={1}_{0}", best,
                     best == capability ? "sm" : "compute");
}

std::string gencode_flag_of(const std::string& nvcc, int capability) {
  Child lister({nvcc, "--list-gpu-arch"});
  if (lister.finish() != 0)
    throw Unavailable(fmt::format("{} does not work: {:.600}", nvcc, trim(lister.log())));
  return gencode_flag(capability, lister.log());
}

CompilerRun::CompilerRun(const TemporaryFolder& folder, std::vector<std::string> words)
    : child_(in_folder(folder, std::move(words)), {.disposable = true}) {
  folder.set_writer(child_);
}

bool CompilerRun::finish(std::string_view what, std::chrono::seconds limit, Progress& progress) {
  while (!child_.status()) {
    progress.report("Compiling", -1);
    if (std::chrono::steady_clock::now() - started_ > limit)
      throw BadInput(
          fmt::format("Compiling {} took more than {} s, and was stopped.", what, limit.count()));
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return child_.status() == 0;
}

}  // namespace warpwalk
