// Wraps the file like a built-in variant, compiles it, and caches the result by its text.
#include "app/sources/own/compiler.hpp"

#include <fmt/core.h>

#include "app/io/files.hpp"
#include "app/sources/code/build_cache.hpp"
#include "app/sources/code/diagnostics.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/own/porting.hpp"

namespace warpwalk {

/// The runtime's headers, by their paths from the project's root.
std::span<const EmbeddedFile> embedded_headers();

namespace {

namespace fs = std::filesystem;

bool is_provided(std::string_view header) {
  constexpr std::array<std::string_view, 5> provided = {"warpwalk/lab.hpp", "cuda.h",
                                                        "cuda_runtime.h", "cuda_runtime_api.h",
                                                        "device_launch_parameters.h"};
  return std::ranges::count(provided, header.substr(1)) > 0;
}

/// The file goes inside the runtime's namespace, where its `__syncthreads` hides CUDA's. So its
/// system headers are included before that, and their guards make the second include empty.
std::string unit_of(const Lab& lab) {
  Joiner joiner(
      [&](const fs::path& path) {
        const auto found = std::ranges::find(lab.files, path.string(), &SourceFile::path);
        return found != lab.files.end() ? *found : nullptr;
      },
      true);
  joiner.add(*lab.files.front());
  std::string headers;
  std::string body;
  for (const std::string_view line : read_source("", joiner.text()).lines) {
    const std::optional<std::string_view> header = included_by(line);
    if (header && header->starts_with('<') && !is_provided(*header))
      headers += fmt::format("#if __has_include({0}>)\n#include {0}>\n#endif\n", *header);
    body.append(header && is_provided(*header) ? "" : line) += '\n';
  }
  return fmt::format(R"({}#include "gpu/kernel/loaded.hpp"
namespace warpwalk::inline WARPWALK_BACKEND::own {{
{}WARPWALK_END_OF_FILE
)",
                     headers, body);
}

std::vector<std::string> flags_for(const std::string& compiler, int capability) {
  if (capability > 0) {
    return {
        "-std=c++20",   gencode_flag_of(compiler, capability),
        "--fmad=false", "-w",
        "-shared",      "-Xcompiler=-fPIC,-fvisibility=hidden,-fwrapv,-fno-strict-aliasing,-pipe"};
  }
  // An endless loop must not be optimized away, a large stack frame must hit the guard page, and a
  // division by zero must be reported with its line.
  return {"-std=c++20",
          "-O1",
          "-pipe",
          "-shared",
          "-fPIC",
          "-fvisibility=hidden",
          "-ftls-model=initial-exec",
          "-ffp-contract=off",
          "-fwrapv",
          "-fno-strict-aliasing",
          "-fno-finite-loops",
          "-fstack-clash-protection",
          "-fsanitize=integer-divide-by-zero",
          "-Werror=return-type",
          "-x",
          "c++"};
}

}  // namespace

bool is_untraced(const Lab& lab) {
  return std::ranges::any_of(lab.files, [](const SourceFile* file) {
    return std::ranges::any_of(file->lines, [](std::string_view line) {
      return included_by(line) == "\"gpu/runtime/cuda/untraced.cuh";
    });
  });
}

Compilation::Compilation(const Lab& lab, int capability) : lab_(lab) {
  const std::optional<std::string> compiler = capability > 0 ? find_nvcc() : find_host_compiler();
  if (!compiler) throw Unavailable(capability > 0 ? no_nvcc : no_host_compiler);
  compiler_ = *compiler;
  const std::string unit = unit_of(lab);
  std::vector<std::string> words = flags_for(compiler_, capability);

  library_ =
      BuildKey().add_tool(compiler_).add(unit).add(words).add(embedded_headers()).entry(".so");
  if (use_cache_entry(library_)) return;

  const fs::path& folder = folder_.emplace().path();
  unpack(embedded_headers(), folder);
  write_file(folder / "unit.cu", unit);
  words.insert(words.begin(), compiler_);
  words.insert(words.end(), {"-I", folder, folder / "unit.cu", "-o", folder / "unit.so"});
  run_.emplace(*folder_, std::move(words));
}

void Compilation::finish(Progress& progress) {
  if (!run_) return;
  if (run_->finish(lab_.name, std::chrono::seconds(120), progress))
    return store_cache_entry(library_, read_file(folder_->path() / "unit.so", progress));
  throw_build_failure(compiler_, run_->log(), lab_.files, with_porting_advice);
}

}  // namespace warpwalk
