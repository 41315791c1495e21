// Turns a file, or typed text, into a lab's input.
#pragma once

#include <optional>
#include <string>

#include "gpu/base/progress.hpp"
#include "gpu/labs/input.hpp"

namespace warpwalk {

struct InputSource {
  std::string path;
  std::optional<std::string> values;
  std::string columns;

  bool is_generated() const { return path.empty() && !values; }
  bool operator==(const InputSource&) const = default;
};

/// A file's format is told by its extension; any other than those known is read as a table.
Input load_input(const InputSource& source, InputKind kind, Progress& progress);
/// Likewise, with its bytes in hand.
Input parse_input(std::string bytes, const InputSource& source, InputKind kind, Progress& progress);

/// What a file of this name can only be; nothing for a table, which can be anything.
std::optional<InputKind> evident_kind(const std::string& path);

}  // namespace warpwalk
