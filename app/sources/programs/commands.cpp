// Chooses a compiler, and lists its flags.
#include "app/sources/programs/commands.hpp"

#include <fmt/core.h>

#include "app/io/files.hpp"
#include "app/io/own_files.hpp"
#include "app/io/text.hpp"
#include "app/sources/code/bare_code.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/sources/programs/advice.hpp"
#include "app/sources/programs/device_code.hpp"

namespace warpwalk {
namespace {

namespace fs = std::filesystem;
using Words = BuildCommands::Words;

constexpr const char* runtime_library = "libwarpwalk_runtime.so";
/// With 64 registers, any block size can run.
constexpr const char* lab_register_limit = "--maxrregcount=64";

/// nvcc needs -rdc for an `extern` device variable, and then expects its device linker to define
/// the function that registers the unit. The linker is told to use this one.
constexpr const char* joined_registration = R"(
extern "C" void __warpwalkRegisterLinkedBinary(void*, void*);
extern "C" void __warpwalk_register_unit(void* names, void* image) {
  __warpwalkRegisterLinkedBinary(names, image);
}
)";

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

fs::path find_runtime_folder() {
  if (const auto library = find_own_library(runtime_library)) return library->parent_path();
  throw Unavailable(
      fmt::format("{} is missing. Install Warpwalk again, or keep that file beside the program.",
                  runtime_library));
}

/// See gpu/capture/lab/main.cuh.
Words gpu_lab_flags() {
  const std::string folder = find_runtime_folder();
  Words words = {"-L", folder, "-lwarpwalk_lab_cuda", "-Xlinker", "-rpath=" + folder};
  for (const char* call : {"cudaMalloc", "cudaFree", "cudaLaunchKernel", "__cudaLaunchKernel",
                           "__cudaGetKernel", "__cudaRegisterFunction", "__cudaRegisterVar"})
    words.push_back(fmt::format("-Xlinker=--wrap={}", call));
  return words;
}

/// Such a definition is a flag, so that the runtime's header sees it too, as with NDEBUG.
bool is_plain_definition(std::string_view definition) {
  return std::ranges::all_of(definition,
                             [](char letter) { return is_name_letter(letter) || letter == '='; });
}

std::string inclusion_of(const fs::path& file, bool for_clang) {
  if (file.string().find_first_of("\"\n") != std::string::npos)
    throw BadInput(fmt::format(
        "A compiler cannot include {}. Rename it without quotes or line breaks.", file.string()));
  Progress unwatched;
  const std::string bytes = read_file(file, unwatched);
  std::string text = to_utf8(bytes);
  const bool is_respelled = for_clang && close_up_launches(text);
  // No compiler here reads UTF-16, in which Visual Studio may save a file.
  if (is_respelled || bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return fmt::format("#line 1 \"{}\"\n{}\n", file.string(), text);
  return fmt::format("#include \"{}\"\n", file.string());
}

}  // namespace

BuildCommands::BuildCommands(const BuildRequest& request,
                             const std::vector<const SourceFile*>& files)
    : request_(request) {
  const CompilerChoice choice = request.options.compiler;
  const std::optional<std::string> nvcc = find_nvcc();
  uses_openmp_ = includes_header(files, "omp.h");
  if (request.capability > 0) {
    if (choice == CompilerChoice::clang)
      throw BadInput("Only nvcc builds for the GPU. Leave out --compiler clang or --device cuda.");
    if (!nvcc) throw Unavailable(no_nvcc);
    linker_ = compiler_ = *nvcc;
    // The GPU's code, and also the PTX, which the interpreter reads.
    architecture_ = {gencode_flag_of(compiler_, request.capability)};
    if (const std::size_t at = architecture_[0].find("sm_"); at != std::string::npos)
      architecture_.push_back(std::string(architecture_[0]).replace(at, 2, "compute"));
    return;
  }
  uses_clang_ = choice == CompilerChoice::clang || (choice == CompilerChoice::automatic && !nvcc);
  // clang's OpenMP is a package of its own.
  uses_openmp_ = uses_openmp_ && !uses_clang_;
  const std::optional<std::string> compiler = uses_clang_ ? find_clang() : nvcc;
  if (!compiler && !uses_clang_)
    throw Unavailable(fmt::format("There is no nvcc. Use --compiler clang. {}", how_to_get_nvcc));
  if (!compiler) throw Unavailable(no_clang);
  const std::optional<std::string> linker = uses_clang_ ? compiler : find_host_compiler();
  if (!linker) throw Unavailable(no_host_compiler);
  compiler_ = *compiler;
  linker_ = *linker;
  runtime_folder_ = find_runtime_folder();
}

BuildKey BuildCommands::key() const {
  BuildKey key;
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",
                           "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"})
    key.add(environment(name));
  return key.add_tool(compiler_).add_tool(linker_);
}

std::string BuildCommands::text_of(const BuildUnit& unit) const {
  if (is_lab()) return request_.lab_unit;
  std::string text;
  for (const std::string& definition : request_.options.definitions) {
    if (is_plain_definition(definition)) continue;
    const std::size_t equals = definition.find('=');
    text += fmt::format("#define {} {}\n", definition.substr(0, equals),
                        equals == std::string::npos ? "1" : definition.substr(equals + 1));
  }
  for (const auto& [name, value] : request_.macros.all())
    text += fmt::format("#define {} {}\n", name, value);
  for (const fs::path& file : unit.files) text += inclusion_of(file, uses_clang_);
  if (unit.is_joined() && !uses_clang_ && request_.capability == 0) text += joined_registration;
  return text;
}

Words BuildCommands::compiler_words(const BuildUnit& unit) const {
  std::string search = "CPATH=";
  for (const std::string& folder : request_.options.include_folders) search += folder + ":";
  if (is_lab()) search += (find_runtime_folder() / "lab-include").string() + ":";
  if (!environment("CPATH").empty()) search += environment("CPATH") + ":";
  Words words = {search + unit.files.front().parent_path().string(), compiler_, "-g"};
  if (unit.extension != ".c") words.emplace_back(is_lab() ? "-std=c++20" : "-std=c++17");
  // As in a built-in lab, both devices give the same bytes, and signed overflow wraps.
  if (is_lab()) {
    words =
        words + (uses_clang_ ? Words{"-w", "-ffp-contract=off", "-fwrapv", "-Werror=return-type"}
                             : Words{"-w", "--fmad=false", "-Xcompiler=-fwrapv"});
  }
  if (uses_openmp_) words.emplace_back("-Xcompiler=-fopenmp");
  if (unit.is_joined() && !uses_clang_) words.emplace_back("-rdc=true");
  for (const std::string& definition : request_.options.definitions) {
    if (is_plain_definition(definition)) words.push_back("-D" + definition);
  }
  return words;
}

std::vector<Words> BuildCommands::compile(const BuildUnit& unit, const std::string& path) const {
  const Words to_object = {"-MD", "-MF", path + ".d", "-c", path, "-o", path + ".o"};
  // A lab has another build for the interpreter.
  if (is_lab() && request_.capability > 0)
    return {compiler_words(unit) +
            Words{architecture_[0], lab_register_limit, "--extended-lambda",
                  "--expt-relaxed-constexpr"} +
            to_object};
  if (!uses_clang_)
    return {compiler_words(unit) + architecture_ +
            Words{"-G", "--extended-lambda", "--expt-relaxed-constexpr", "--no-compress"} +
            to_object};
  // nvcc and GCC only warn of these.
  const Words lenient = {"-Wno-register", "-Wno-c++11-narrowing",
                         "-Wno-reserved-user-defined-literal"};
  const Words clang =
      compiler_words(unit) + lenient +
      Words{"-O0", "-fstandalone-debug", "-isystem", runtime_folder_ / "clang-include"};
  if (unit.extension != ".cu")
    return {clang + Words{"-x", unit.extension == ".c" ? "c" : "c++"} + to_object};
  const Words cuda =
      clang + Words{"-x",         "cuda",     "--cuda-gpu-arch=sm_80", "-nocudainc",
                    "-nocudalib", "-include", "cuda_runtime.h",        "--cuda-path=/nonexistent"};
  return {cuda + Words{"--cuda-device-only", "-Xclang", "-target-feature", "-Xclang", "+ptx70",
                       "-MD", "-MF", path + ".device.d", "-S", path, "-o", path + ".ptx"},
          cuda +
              Words{"--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang",
                    path + ".ptx"} +
              to_object};
}

Words BuildCommands::report_usage(const BuildUnit& unit, const std::string& path) const {
  return compiler_words(unit) + (is_lab() ? Words{lab_register_limit} : Words()) +
         Words{fmt::format("-arch=sm_{}", request_.capability),
               "-cubin",
               "-Xptxas=-v",
               "--extended-lambda",
               "--expt-relaxed-constexpr",
               path,
               "-o",
               path + ".cubin"};
}

Words BuildCommands::joined_link_flags(std::string_view object) const {
  const std::size_t at = object.find("__cudaRegisterLinkedBinary_");
  if (runtime_folder_.empty() || at == std::string_view::npos) return {};
  return {fmt::format("-Wl,--defsym={}=__warpwalk_register_unit",
                      object.substr(at, object.find('\0', at) - at))};
}

Words BuildCommands::link(const Words& inputs, const std::string& executable) const {
  Words words = Words{linker_, "-o", executable} + inputs;
  if (uses_openmp_) words.emplace_back("-lgomp");
  if (runtime_folder_.empty())
    return words + architecture_ + (is_lab() ? gpu_lab_flags() : Words());
  // A program that makes no CUDA call needs the runtime too, which reports its crash.
  return words + Words{"-Wl,--no-as-needed", "-L",     runtime_folder_, "-lwarpwalk_runtime",
                       "-Xlinker",           "-rpath", "-Xlinker",      runtime_folder_,
                       "-pthread",           "-ldl"};
}

}  // namespace warpwalk
