// The text of a user's file and of the headers beside it.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpu/labs/catalogue.hpp"

namespace warpwalk {

/// The file, and then the files that it includes with quotes. They are never freed, and the same
/// text at the same path is always the same object.
std::vector<const SourceFile*> read_sources(const std::filesystem::path& path);

/// The same for several files, whose includes are also searched for in `folders`. A header that
/// cannot be shown is left out, since the compiler reads the files themselves.
std::vector<const SourceFile*> read_sources_leniently(
    const std::vector<std::filesystem::path>& paths, const std::vector<std::string>& folders);

/// The name that a line includes, with its opening quote or `<`. `nullopt` if it is not an
/// #include.
std::optional<std::string_view> included_by(std::string_view line);

/// Joins files into one text. Each replaces its first #include.
class Joiner {
 public:
  using Find = std::function<const SourceFile*(const std::filesystem::path&)>;

  /// With `numbered`, #line directives tell the compiler where each line came from.
  Joiner(Find find, bool numbered) : find_(std::move(find)), numbered_(numbered) {}
  void add(const SourceFile& file);
  const std::string& text() const { return text_; }

 private:
  void mark(const SourceFile& file, int line);

  Find find_;
  bool numbered_;
  std::vector<const SourceFile*> joined_;
  std::string text_;
};

}  // namespace warpwalk
