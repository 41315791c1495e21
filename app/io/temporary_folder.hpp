// A temporary folder that is removed however the program ends, even by SIGKILL.
#pragma once

#include <filesystem>
#include <optional>

#include "app/io/child.hpp"

namespace warpwalk {

class TemporaryFolder {
 public:
  /// Throws `Unavailable` if it cannot be made.
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  /// If this program is killed, the disposable child `writer` is killed before the folder is
  /// removed.
  void set_writer(const Child& writer) const;

 private:
  std::filesystem::path path_;
  std::optional<Child> cleaner_;
};

}  // namespace warpwalk
