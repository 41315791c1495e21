// Turns a file, or typed text, into a lab's input.
#pragma once

#include <optional>
#include <string>

#include "app/io/read_flags.hpp"
#include "gpu/base/progress.hpp"
#include "gpu/labs/input.hpp"

namespace warpwalk {

struct InputSource {
  std::string path;
  std::optional<std::string> values;
  std::string columns;
  ReadFlags flags;

  bool is_generated() const { return path.empty() && !values; }
  bool operator==(const InputSource&) const = default;
};

/// The extension or the first bytes give the format. A file of no known format is read as a table.
Input load_input(const InputSource& source, InputKind kind, Progress& progress);
/// The same, for bytes that are already in memory.
Input parse_input(std::string bytes, const InputSource& source, InputKind kind, Progress& progress);

/// The kind of data that the extension implies. Tables and arrays can hold any kind, and give none.
std::optional<InputKind> evident_kind(const std::string& path);

}  // namespace warpwalk
