// Names, stores and prunes the cache's entries.
#include "app/sources/code/build_cache.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <map>

#include "app/io/files.hpp"
#include "app/sources/code/toolchain.hpp"
#include "gpu/base/error.hpp"
#include "gpu/capture/warpwalk/capture.hpp"

namespace warpwalk {
namespace {

namespace fs = std::filesystem;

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

/// What was used in the last minutes stays, since a build or a run may be about to read it.
void prune_cache(const fs::path& folder) {
  constexpr std::size_t most_entries = 512;
  constexpr std::uintmax_t most_bytes = std::uintmax_t{1} << 30;
  std::error_code gone;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone))
    entries.emplace(entry.last_write_time(gone), entry.path());
  std::size_t count = 0;
  std::uintmax_t bytes = 0;
  for (const auto& [used, path] : entries) {
    if (const std::uintmax_t size = fs::file_size(path, gone); !gone) bytes += size;
    if ((++count > most_entries || bytes > most_bytes) &&
        fs::file_time_type::clock::now() - used > std::chrono::minutes(10))
      fs::remove_all(path, gone);
  }
}

}  // namespace

BuildKey& BuildKey::add(std::string_view text) {
  hash_ = wwk::fingerprint(hash_ + text.size() + 1, text.data(), text.size());
  return *this;
}

BuildKey& BuildKey::add(std::span<const std::string> words) {
  for (const std::string& word : words) add(word);
  return *this;
}

BuildKey& BuildKey::add_tool(const fs::path& path) {
  std::error_code absent;
  return add(fmt::format("{} {}", path.string(),
                         fs::last_write_time(path, absent).time_since_epoch().count()));
}

std::string BuildKey::text() const { return fmt::format("{:016x}", hash_); }

fs::path BuildKey::entry(std::string_view extension) const {
  return cache_folder() / text().append(extension);
}

bool use_cache_entry(const fs::path& entry) {
  std::error_code absent;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), absent);
  return fs::exists(entry, absent);
}

void store_cache_entry(const fs::path& entry, std::string_view bytes) {
  prune_cache(entry.parent_path());
  write_file(entry, bytes);
}

}  // namespace warpwalk
