// Wraps the file like a built-in variant, compiles it, and caches the result by its text.
#include "app/sources/own/compiler.hpp"

#include <fmt/core.h>

#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "app/io/files.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/own/porting.hpp"
#include "gpu/base/embedded.hpp"
#include "gpu/capture/warpwalk/capture.hpp"

namespace warpwalk {

/// The runtime's headers, by their paths from the project's root.
std::span<const EmbeddedFile> embedded_headers();

namespace {

namespace fs = std::filesystem;

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// If the home folder is not writable, this is a private folder in the temporary folder.
fs::path cache_folder() {
  std::error_code failure;
  for (const fs::path& home :
       {fs::path(environment("XDG_CACHE_HOME")), fs::path(environment("HOME")) / ".cache"}) {
    if (!home.is_absolute()) continue;
    fs::create_directories(home / "warpwalk", failure);
    if (!failure && access((home / "warpwalk").c_str(), W_OK) == 0) return home / "warpwalk";
  }
  fs::path spare = fs::temp_directory_path(failure) / fmt::format("warpwalk-{}", getuid());
  mkdir(spare.c_str(), 0700);
  struct stat facts {};
  if (lstat(spare.c_str(), &facts) == 0 && facts.st_uid == getuid() &&
      facts.st_mode == (S_IFDIR | 0700))
    return spare;
  throw Unavailable(
      "There is no folder to compile in. Set XDG_CACHE_HOME to one that you can write.");
}

/// Keeps the most recently used entries, and all that are less than a day old.
void prune_cache(const fs::path& folder) {
  constexpr std::size_t kept = 64;
  std::error_code gone;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone))
    entries.emplace(entry.last_write_time(gone), entry.path());
  std::size_t rank = 0;
  for (const auto& [used, path] : entries) {
    if (++rank > kept && fs::file_time_type::clock::now() - used > std::chrono::hours(24))
      fs::remove_all(path, gone);
  }
}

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
    Child lister({compiler, "--list-gpu-arch"});
    if (lister.finish() != 0)
      throw Unavailable(fmt::format("{} does not work: {:.600}", compiler, trim(lister.log())));
    return {
        "-std=c++20",   gencode_flag(capability, lister.log()),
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

  std::error_code ignored;
  std::string all =
      fmt::format("{} {} {}", compiler_,
                  fs::last_write_time(compiler_, ignored).time_since_epoch().count(), unit);
  for (const std::string& flag : words) all += flag;
  for (const EmbeddedFile& header : embedded_headers()) all += header.text;
  const fs::path cache = cache_folder();
  library_ =
      cache / fmt::format("{:016x}.so", wwk::fingerprint(all.size(), all.data(), all.size()));
  fs::last_write_time(library_, fs::file_time_type::clock::now(), ignored);
  if (fs::exists(library_, ignored)) return;

  prune_cache(cache);
  const fs::path& folder = folder_.emplace().path();
  for (const EmbeddedFile& header : embedded_headers()) {
    fs::create_directories((folder / header.path).parent_path(), ignored);
    write_file(folder / header.path, header.text);
  }
  write_file(folder / "unit.cu", unit);
  // Its messages are parsed, so they must be in English. Its temporary files go in our folder.
  words.insert(words.begin(), {"env", "LC_ALL=C", "TMPDIR=" + folder.string(), compiler_});
  words.insert(words.end(), {"-I", folder, folder / "unit.cu", "-o", folder / "unit.so"});
  child_.emplace(words, Child::Wiring{.disposable = true});
  folder_->set_writer(*child_);
}

void Compilation::finish(Progress& progress) {
  constexpr std::chrono::seconds limit(120);
  if (!child_) return;
  while (!child_->status()) {
    progress.report("Compiling", -1);
    if (std::chrono::steady_clock::now() - started_ > limit)
      throw BadInput(fmt::format("Compiling {} took more than {} s, and was stopped.", lab_.name,
                                 limit.count()));
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  if (child_->status() == 0)
    return write_file(library_, read_file(folder_->path() / "unit.so", progress));
  const std::string log = child_->log(true);
  const auto is_named = [&](const SourceFile* file) {
    return log.find(file->name()) != std::string::npos;
  };
  if (std::ranges::any_of(lab_.files, is_named) && log.find("No space left") == std::string::npos) {
    if (std::vector<Diagnostic> diagnostics = compiler_diagnostics(log, lab_.files);
        !diagnostics.empty())
      throw CompileError(lab_.files, std::move(diagnostics));
  }
  throw Unavailable(fmt::format("{} cannot build {}: {:.600}", compiler_, lab_.name, trim(log)));
}

}  // namespace warpwalk
