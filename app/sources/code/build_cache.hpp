// The folder in which built code is kept, under a hash of what it was built from.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace warpwalk {

/// A hash of a build's inputs.
class BuildKey {
 public:
  BuildKey& add(std::string_view text);
  BuildKey& add(std::span<const std::string> words);
  /// A compiler or a library, by its path and the time of its last change.
  BuildKey& add_tool(const std::filesystem::path& path);

  std::string text() const;
  /// Its file in the cache, which may not exist. Throws `Unavailable` if there is no cache.
  std::filesystem::path entry(std::string_view extension) const;

 private:
  std::uint64_t hash_ = 0;
};

/// Returns whether the entry exists, and marks it as used now.
bool use_cache_entry(const std::filesystem::path& entry);

/// Copies a finished file into the cache, and removes the least recently used if there are too many
/// bytes or files. Another process sees all of the entry or none.
void store_cache_entry(const std::filesystem::path& entry, std::string_view bytes);

}  // namespace warpwalk
