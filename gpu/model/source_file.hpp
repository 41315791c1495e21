// The text of one file of a run's code.
#pragma once

#include <string_view>
#include <vector>

#include "gpu/base/place.hpp"

namespace warpwalk {

struct SourceFile {
  /// A line as the source panel shows it. A line that a fault has removed has the number 0.
  struct Row {
    std::string_view text;
    int number;
    bool added;
  };

  /// Relative to gpu/labs/, such as "bitonic/global.cu", or a user's full path.
  std::string_view path;
  unsigned id = 0;  ///< Unique among the files of a run. The source chooses it.
  std::vector<std::string_view> lines;
  std::vector<Row> rows;

  std::string_view name() const { return path.substr(path.rfind('/') + 1); }
  bool is_on_disk() const { return path.starts_with('/'); }
  /// For a user's file, only its name.
  std::string_view short_path() const { return is_on_disk() ? name() : path; }
  std::string_view line(int number) const {
    return number >= 1 && number <= std::ssize(lines) ? lines[number - 1] : "";
  }
  Place place(int number) const { return {id, number}; }
};

}  // namespace warpwalk
