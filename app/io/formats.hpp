// The file formats that Warpwalk reads, and those that it knows but does not read.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/io/readers.hpp"

namespace warpwalk {

struct FileFormat {
  std::string_view extensions;  ///< With spaces between them.
  std::string_view signature;   ///< The first bytes, if no table begins with them.
  Input (*read)(const ReadRequest&) = nullptr;
  std::optional<InputKind> kind;  ///< Not set if it can hold any kind of data.

  // For a format that is not read:
  std::string_view description;
  std::string_view how_to_convert;
};

/// By the extension of `path`, or else by the first of `bytes`. Null for a table.
const FileFormat* find_format(const std::string& path, std::string_view bytes);

}  // namespace warpwalk
