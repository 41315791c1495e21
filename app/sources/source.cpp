// Finds the kind of source that an argument names. No other file distinguishes the kinds.
#include "app/sources/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>

#include "app/io/array_file.hpp"
#include "app/io/files.hpp"
#include "app/sources/arrays/array_source.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/lab_source.hpp"
#include "app/sources/own/own_lab.hpp"
#include "app/sources/own/own_source.hpp"
#include "app/sources/programs/examples.hpp"
#include "app/sources/programs/program_source.hpp"
#include "app/sources/recordings/recording_source.hpp"
#include "gpu/labs/catalogue.hpp"

namespace warpwalk {
namespace {

/// Returns the cached `Kind` for `key`, and constructs it from `what` the first time.
template <class Kind, class Key, class What>
const Source& source_for(const Key& key, const What& what) {
  static std::mutex mutex;
  static std::map<Key, Kind> sources;
  const std::lock_guard lock(mutex);
  return sources.try_emplace(key, what).first->second;
}

}  // namespace

const Setting* Source::find_setting(std::string_view setting) const {
  const auto found = std::ranges::find(settings(), setting, &Setting::name);
  return found == settings().end() ? nullptr : &*found;
}

const Fault& Source::require_fault(std::string_view fault) const {
  return find_fault(name, faults(), fault);
}

bool is_source_file(const std::string& path) {
  return extension_of(path) == ".cu" || extension_of(path) == ".wwk" || is_array_file(path);
}

const Source& open_source(const std::string& argument) {
  if (extension_of(argument) == ".wwk") {
    const std::filesystem::path path = std::filesystem::absolute(argument).lexically_normal();
    return source_for<RecordingSource>(path, path);
  }
  if (is_array_file(argument)) {
    const std::filesystem::path path = std::filesystem::absolute(argument).lexically_normal();
    return source_for<ArraySource>(path, path);
  }
  if (extension_of(argument) == ".cu") {
    if (const auto code = read_sources_leniently({argument}, {}); !is_own_lab(code))
      return source_for<ProgramSource>(code, code);
    const Lab& lab = own_lab(argument);
    return source_for<OwnSource>(&lab, lab);
  }
  if (extension_of(argument) == ".cpp" || extension_of(argument) == ".c")
    throw BadInput(
        "A program is opened by a .cu file, and main() may be in any of its files: "
        "warpwalk KERNELS.cu --with " +
        argument);
  if (const Example* example = find_example(argument)) return open_source(unpack_example(*example));
  const Lab& lab = find_lab(argument);
  return source_for<LabSource>(&lab, lab);
}

const std::vector<const Source*>& built_in_sources() {
  static const std::vector<const Source*> sources = [] {
    std::vector<const Source*> all;
    for (const Lab& lab : all_labs()) all.push_back(&open_source(lab.name));
    return all;
  }();
  return sources;
}

}  // namespace warpwalk
