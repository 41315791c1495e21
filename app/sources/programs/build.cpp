// Compiles each file to a cached object, and links those.
#include "app/sources/programs/build.hpp"

#include <fmt/core.h>

#include <cstring>
#include <optional>

#include "app/io/files.hpp"
#include "app/sources/code/diagnostics.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/sources/programs/advice.hpp"
#include "app/sources/programs/commands.hpp"
#include "app/sources/programs/device_code.hpp"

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

/// The main file is first.
std::vector<fs::path> code_files(const fs::path& main_file, const ProgramOptions& options) {
  std::vector<fs::path> files = {main_file};
  for (const std::string& file : options.other_files) {
    check_other_file(file);
    if (is_code(file) && std::ranges::count(files, fs::path(file)) == 0) files.emplace_back(file);
  }
  return files;
}

constexpr const char* joined_clash_advice =
    ". Files that share device code are compiled as one, so give their static names different "
    "spellings, and their headers #pragma once.";

bool is_clash(std::string_view message) {
  return message.find("redefinition") != std::string::npos ||
         message.find("already been de") != std::string::npos ||
         message.find("redeclaration") != std::string::npos;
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
        commands_(request, files_) {}

  Executable build() {
    std::vector<std::string> inputs = objects();
    BuildKey key = commands_.key();
    for (const std::string& file : request_.options.other_files) {
      if (is_code(file)) continue;
      inputs.push_back(file);
      key.add_tool(file);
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

  std::string report_usage() const {
    std::string report;
    for (const fs::path& file : code_files(request_.main_file, request_.options)) {
      const BuildUnit unit{{file}, ".cu"};
      if (extension_of(file) != ".cu" && !is_written_in_cuda(*sources_of(unit).front())) continue;
      const fs::path entry =
          key_of(unit).add(commands_.report_usage(unit, unit_name(unit))).entry(".usage");
      if (!use_cache_entry(entry)) {
        const TemporaryFolder folder;
        const std::string path = folder.path() / unit_name(unit);
        write_file(path, commands_.text_of(unit));
        CompilerRun compiler(folder, commands_.report_usage(unit, path));
        if (!compiler.finish(files_.front()->name(), std::chrono::minutes(10), progress_)) continue;
        store_cache_entry(entry, compiler.log());
      }
      report += read_file(entry, progress_);
    }
    return report;
  }

 private:
  /// With the flags that they need. The interpreter takes one module at a time, so files that use
  /// each other's device code are compiled as one.
  std::vector<std::string> objects() {
    std::vector<std::string> inputs;
    BuildUnit cuda{.extension = ".cu"};
    for (const fs::path& file : code_files(request_.main_file, request_.options)) {
      const BuildUnit alone{{file}, extension_of(file)};
      if (alone.extension == ".cu" || is_written_in_cuda(*sources_of(alone).front())) {
        cuda.files.push_back(file);
      } else {
        inputs.push_back(object_of(alone));
      }
    }
    if (const auto apart = objects_apart(cuda)) {
      inputs.insert(inputs.begin(), apart->begin(), apart->end());
      return inputs;
    }
    inputs.insert(inputs.begin(), object_of(cuda));
    std::ranges::copy(commands_.joined_link_flags(read_file(inputs.front(), progress_)),
                      std::back_inserter(inputs));
    return inputs;
  }

  /// An object for each file, unless one needs the device code of another.
  std::optional<std::vector<std::string>> objects_apart(const BuildUnit& cuda) {
    if (cuda.is_joined() && declares_extern_device_variable(sources_of(cuda))) return std::nullopt;
    std::vector<std::string> made;
    for (const fs::path& file : cuda.files) {
      try {
        made.push_back(object_of({{file}, cuda.extension}));
      } catch (const Error& error) {
        // For a GPU, nvcc finds this itself.
        if (cuda.is_joined() && std::strstr(error.what(), "Unresolved extern") != nullptr)
          return std::nullopt;
        throw;
      }
      if (cuda.is_joined() && calls_undefined_function(read_file(made.back(), progress_)))
        return std::nullopt;
    }
    return made;
  }

  /// An object is found in two steps. The user's files and the commands give a list of the other
  /// headers that the compiler read, and the state of those gives the object.
  fs::path object_of(const BuildUnit& unit) {
    for (;;) {
      const BuildKey key = key_of(unit);
      if (const fs::path list = key.entry(".headers"); use_cache_entry(list)) {
        fs::path object = object_entry(key, read_file(list, progress_));
        if (use_cache_entry(object)) return object;
      }
      const auto started = fs::file_time_type::clock::now();
      const TemporaryFolder folder;
      const std::string path = folder.path() / unit_name(unit);
      write_file(path, commands_.text_of(unit));
      for (const BuildCommands::Words& words : commands_.compile(unit, path))
        run(folder, words, unit.is_joined());
      const std::string headers = headers_read(folder.path(), unit);
      // If a file was saved meanwhile, it is not known which version the compiler read.
      if (key_of(unit).text() != key.text() || any_changed(headers, started)) continue;
      fs::path object = object_entry(key, headers);
      store_cache_entry(object, read_file(path + ".o", progress_));
      store_cache_entry(key.entry(".headers"), headers);
      return object;
    }
  }

  static std::string unit_name(const BuildUnit& unit) { return "unit" + unit.extension; }

  std::vector<const SourceFile*> sources_of(const BuildUnit& unit) const {
    return read_sources_leniently(unit.files, request_.options.include_folders);
  }

  BuildKey key_of(const BuildUnit& unit) const {
    BuildKey key = commands_.key().add(commands_.text_of(unit));
    for (const BuildCommands::Words& words : commands_.compile(unit, unit_name(unit)))
      key.add(words);
    Progress unwatched;
    for (const SourceFile* source : sources_of(unit))
      key.add(source->path).add(read_file(source->path, unwatched));
    return key;
  }

  /// A path a line, without those that `key_of` has read.
  std::string headers_read(const fs::path& folder, const BuildUnit& unit) const {
    const std::vector<const SourceFile*> known = sources_of(unit);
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

  void run(const TemporaryFolder& folder, const BuildCommands::Words& words,
           bool is_joined = false) const {
    CompilerRun compiler(folder, words);
    if (compiler.finish(files_.front()->name(), std::chrono::minutes(10), progress_)) return;
    const std::string log = compiler.log();
    if (log.find("undefined reference to `main'") != std::string::npos) throw missing_main(files_);
    if (commands_.uses_clang()) reject_toolkit_headers(files_);
    throw_build_failure(commands_.compiler(), log, files_,
                        [&](std::string_view message, std::string_view /*line*/) {
                          return is_joined && is_clash(message)
                                     ? shortened(message) + joined_clash_advice
                                     : with_program_advice(message, request_.capability > 0);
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
  return read_sources_leniently(code_files(main_file, options), options.include_folders);
}

std::string report_usage(BuildRequest request, Progress& progress) {
  request.options.compiler = CompilerChoice::nvcc;
  return Builder(request, progress).report_usage();
}

Executable build_program(const BuildRequest& request, Progress& progress) {
  try {
    return Builder(request, progress).build();
  } catch (const CompileError& error) {
    if (request.options.compiler != CompilerChoice::automatic || request.capability > 0 ||
        !error.diagnostics.front().message.ends_with(changed_in_13) || !find_clang())
      throw;
    BuildRequest older = request;
    older.options.compiler = CompilerChoice::clang;
    try {
      return Builder(older, progress).build();
    } catch (const CompileError& other) {
      // A mistake of the user's matters more, but not a library that only nvcc has.
      if (other.diagnostics.front().message.ends_with(how_to_get_nvcc)) throw CompileError(error);
      throw;
    }
  }
}

}  // namespace warpwalk
