// The text of a user's file and of the headers beside it.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gpu/labs/catalogue.hpp"

namespace warpwalk {

/// The file, and then those that it includes by a quoted name. A text is kept for good, and the
/// same text at the same path is always the same object.
std::vector<const SourceFile*> read_sources(const std::filesystem::path& path);

/// What a line includes, with its opening quote or angle bracket; nothing if it is no #include.
std::optional<std::string_view> included_by(std::string_view line);

/// Joins files into one text, each in the place where it is first included.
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
