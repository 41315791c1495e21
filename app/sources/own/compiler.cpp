// Joins the user's files into one unit, between lab.hpp and main().
#include "app/sources/own/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/sources/code/compile_error.hpp"
#include "app/sources/code/source_files.hpp"

namespace warpwalk {
namespace {

constexpr std::string_view untraced_header = "\"gpu/runtime/cuda/untraced.cuh";

/// The names that a file may overload, as it could outside a namespace.
constexpr std::array overloaded_names = {"atomicAdd", "atomicSub",  "atomicMin",
                                         "atomicMax", "atomicExch", "atomicCAS"};

/// The file goes in a namespace, so that its names may be those of Warpwalk or the C library. So
/// its other headers are included before that, and their guards make the second include empty.
std::string unit_of_lab(const Lab& lab, bool on_gpu) {
  Joiner joiner(
      [&](const std::filesystem::path& path) {
        const auto found = std::ranges::find(lab.files, path.string(), &SourceFile::path);
        return found != lab.files.end() ? *found : nullptr;
      },
      true);
  joiner.add(*lab.files.front());
  std::string head = "#define WARPWALK_WRAPS_FILE\n";
  if (on_gpu) head += "#define WARPWALK_CHECKED\n";
  if (is_untraced(lab)) head += "#define WARPWALK_TUNED\n#include <cuda_pipeline_primitives.h>\n";
  std::string body;
  for (const std::string_view line : read_source("", joiner.text()).lines) {
    const std::optional<std::string_view> header = included_by(line);
    const bool is_provided =
        header && (header->substr(1) == "warpwalk/lab.hpp" || header == untraced_header);
    if (header && !is_provided) {
      head += fmt::format("#if __has_include({0}{1})\n#include {0}{1}\n#endif\n", *header,
                          header->starts_with('<') ? '>' : '"');
    }
    body.append(is_provided ? "" : line) += '\n';
  }
  head += "#include \"gpu/capture/warpwalk/lab.hpp\"\nnamespace warpwalk::inline on_ptx::own {\n";
  for (const char* name : overloaded_names) head += fmt::format("using ::{};\n", name);
  return head + body +
         "void run_start(Recorder& recorder) { Run run(recorder); start(run); } }\n"
         "#include \"gpu/capture/lab/main.cuh\"\n";
}

std::string without_namespaces(std::string text) {
  for (const std::string_view space : {"warpwalk::", "on_ptx::", "own::", "machine::"}) {
    for (std::size_t at = 0; (at = text.find(space, at)) != std::string::npos;)
      text.erase(at, space.size());
  }
  return text;
}

}  // namespace

bool is_untraced(const Lab& lab) {
  return std::ranges::any_of(lab.files, [](const SourceFile* file) {
    return std::ranges::any_of(
        file->lines, [](std::string_view line) { return included_by(line) == untraced_header; });
  });
}

std::string report_lab_usage(const Lab& lab, int capability, Progress& progress) {
  return report_usage({.main_file = lab.files.front()->path,
                       .capability = capability,
                       .lab_unit = unit_of_lab(lab, true)},
                      progress);
}

Executable build_lab(const Lab& lab, CompilerChoice compiler, int capability, Progress& progress) {
  const SourceFile& main_file = *lab.files.front();
  try {
    return build_program({.main_file = main_file.path,
                          .options = {.compiler = compiler},
                          .capability = capability,
                          .lab_unit = unit_of_lab(lab, capability > 0)},
                         progress);
  } catch (const CompileError& error) {
    std::vector<Diagnostic> found = error.diagnostics;
    for (Diagnostic& each : found) {
      const bool names_start = each.message.find("'start'") != std::string::npos ||
                               each.message.find("\"start\"") != std::string::npos;
      each.message =
          names_start && each.file == &main_file && each.line == std::ssize(main_file.lines)
              ? "The file needs a function void start(Run& run), which launches its kernels."
              : without_namespaces(each.message);
    }
    throw CompileError(error.files, std::move(found));
  }
}

}  // namespace warpwalk
