// The example programs that are built in, and can be opened by name.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace warpwalk {

struct Example {
  std::string name;  ///< Its file's, without the .cu.
  /// The two halves of its first line, which has a colon between them.
  std::string_view title;
  std::string_view summary;
  std::string_view text;
};

/// In the order of a course.
std::span<const Example> all_examples();
/// Each returns null if there is none.
const Example* find_example(std::string_view name);
const Example* example_in(const std::filesystem::path& file);

/// Writes its file to the cache, for a compiler to read.
std::filesystem::path unpack_example(const Example& example);

}  // namespace warpwalk
