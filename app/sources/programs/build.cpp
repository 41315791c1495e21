// Compiles each file to a cached object, and links those.
#include "app/sources/programs/build.hpp"

#include <fmt/core.h>

#include "app/io/files.hpp"
#include "app/sources/code/diagnostics.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/sources/programs/advice.hpp"
#include "app/sources/programs/commands.hpp"

namespace warpwalk {
namespace {

namespace fs = std::filesystem;

bool is_code(const fs::path& file) {
  constexpr std::array<std::string_view, 5> kinds = {".cu", ".cpp", ".cc", ".cxx", ".c"};
  return std::ranges::count(kinds, extension_of(file)) > 0;
}

void check_other_file(const fs::path& file) {
  const std::string kind = extension_of(file);
  if (!is_code(file) && kind != ".o" && kind != ".a" && kind != ".so")
    throw BadInput(fmt::format(
        "--with takes a .cu, .cpp or .c file, an object or a library, and got '{}'. For a header, "
        "name its folder with -I.",
        file.string()));
  if (std::error_code absent; !fs::exists(file, absent))
    throw BadInput(fmt::format("--with names {}, which does not exist.", file.string()));
}

/// The prerequisites in a compiler's rule for make.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> paths(1);
  for (std::size_t at = rule.find(": ") + 1; at < rule.size(); ++at) {
    const std::string_view pair = rule.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      paths.back() += rule[++at];
    } else if (pair == "\\\n" || rule[at] == ' ' || rule[at] == '\n') {
      paths.emplace_back();
    } else {
      paths.back() += rule[at];
    }
  }
  std::erase(paths, "");
  return paths;
}

class Builder {
 public:
  Builder(const BuildRequest& request, Progress& progress)
      : request_(request),
        progress_(progress),
        files_(program_files(request.main_file, request.options)),
        commands_(request) {}

  Executable build() {
    std::vector<std::string> inputs = {object_of(request_.main_file)};
    BuildKey key = commands_.key();
    for (const std::string& file : request_.options.other_files) {
      if (fs::path(file) == request_.main_file) continue;
      inputs.emplace_back(is_code(file) ? object_of(file).string() : file);
      if (!is_code(file)) key.add_tool(file);
    }
    if (request_.capability > 0)
      std::ranges::copy(toolkit_libraries(files_), std::back_inserter(inputs));
    const fs::path entry = key.add(commands_.link(inputs, "")).entry(".run");
    if (!use_cache_entry(entry)) {
      const TemporaryFolder folder;
      run(folder, commands_.link(inputs, folder.path() / "program"));
      store_cache_entry(entry, read_file(folder.path() / "program", progress_));
    }
    std::error_code reported_by_run;
    fs::permissions(entry, fs::perms::owner_exec, fs::perm_options::add, reported_by_run);
    return {entry, commands_.uses_clang() ? "clang" : "nvcc"};
  }

 private:
  /// An object is found in two steps. The user's files and the commands give a list of the other
  /// headers that the compiler read, and the state of those gives the object.
  fs::path object_of(const fs::path& file) {
    for (;;) {
      const BuildKey key = key_of(file);
      if (const fs::path list = key.entry(".headers"); use_cache_entry(list)) {
        const fs::path object = object_entry(key, read_file(list, progress_));
        if (use_cache_entry(object)) return object;
      }
      const auto started = fs::file_time_type::clock::now();
      const TemporaryFolder folder;
      const std::string unit = folder.path() / unit_name(file);
      write_file(unit, commands_.unit_of(file));
      for (const BuildCommands::Words& words : commands_.compile(file, unit)) run(folder, words);
      const std::string headers = headers_read(folder.path(), file);
      // If a file was saved meanwhile, it is not known which version the compiler read.
      if (key_of(file).text() != key.text() || any_changed(headers, started)) continue;
      const fs::path object = object_entry(key, headers);
      store_cache_entry(object, read_file(unit + ".o", progress_));
      store_cache_entry(key.entry(".headers"), headers);
      return object;
    }
  }

  static std::string unit_name(const fs::path& file) { return "unit" + extension_of(file); }

  std::vector<const SourceFile*> sources_of(const fs::path& file) const {
    return read_sources_leniently({file}, request_.options.include_folders);
  }

  BuildKey key_of(const fs::path& file) const {
    BuildKey key = commands_.key().add(commands_.unit_of(file));
    for (const BuildCommands::Words& words : commands_.compile(file, unit_name(file)))
      key.add(words);
    Progress unwatched;
    for (const SourceFile* source : sources_of(file))
      key.add(source->path).add(read_file(source->path, unwatched));
    return key;
  }

  /// A path a line, without those that `key_of` has read.
  std::string headers_read(const fs::path& folder, const fs::path& file) const {
    const std::vector<const SourceFile*> known = sources_of(file);
    std::string headers;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (entry.path().extension() != ".d") continue;
      for (const fs::path path : prerequisites(read_file(entry, progress_))) {
        if (path.parent_path() != folder &&
            std::ranges::count(known, path.lexically_normal().string(), &SourceFile::path) == 0)
          headers += path.string() + '\n';
      }
    }
    return headers;
  }

  static fs::path object_entry(BuildKey key, std::string_view headers) {
    for (const std::string_view header : split(headers, '\n')) key.add_tool(header);
    return key.entry(".o");
  }

  static bool any_changed(std::string_view headers, fs::file_time_type since) {
    return std::ranges::any_of(split(headers, '\n'), [&](std::string_view header) {
      std::error_code absent;
      const fs::file_time_type changed = fs::last_write_time(header, absent);
      return changed >= since && changed <= fs::file_time_type::clock::now();
    });
  }

  void run(const TemporaryFolder& folder, const BuildCommands::Words& words) const {
    CompilerRun compiler(folder, words);
    if (compiler.finish(files_.front()->name(), std::chrono::minutes(10), progress_)) return;
    const std::string log = compiler.log();
    if (log.find("undefined reference to `main'") != std::string::npos) throw missing_main(files_);
    if (commands_.uses_clang()) reject_toolkit_headers(files_);
    throw_build_failure(commands_.compiler(), log, files_,
                        [&](std::string_view message, std::string_view /*line*/) {
                          return with_program_advice(message, request_.capability > 0);
                        });
  }

  const BuildRequest& request_;
  Progress& progress_;
  std::vector<const SourceFile*> files_;
  BuildCommands commands_;
};

}  // namespace

std::vector<const SourceFile*> program_files(const fs::path& main_file,
                                             const ProgramOptions& options) {
  std::vector<fs::path> units = {main_file};
  for (const std::string& file : options.other_files) {
    check_other_file(file);
    if (is_code(file)) units.emplace_back(file);
  }
  return read_sources_leniently(units, options.include_folders);
}

Executable build_program(const BuildRequest& request, Progress& progress) {
  return Builder(request, progress).build();
}

}  // namespace warpwalk
