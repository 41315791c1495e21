// A user's data, as a file reader passes it to a lab.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpu/model/element.hpp"

namespace warpwalk {

/// The kind of data that a lab needs.
enum class InputKind : std::uint8_t { numbers, numbers_or_image, matrix, text, points, triangles };

struct Input {
  std::string name;  ///< For messages: a file's name, or "the typed values".

  /// Rows of `columns`: 1 for numbers, 2 or 3 for points, and 9 for triangles.
  std::vector<double> numbers;
  int columns = 1;
  /// Set where the file itself has a type, as a .npy does.
  std::optional<Scalar> scalar;

  std::string bytes;    ///< A text, or a picture's RGBA pixels.
  int image_width = 0;  ///< Above 0 for a picture.

  std::vector<std::string> available_columns;  ///< All the numeric columns of a table.
  std::vector<std::string> chosen_columns;     ///< The columns that were read.
  std::vector<std::string> notes;  ///< Messages for the user about how the file was read.

  /// The file as it was read, so that an export can use the same data. Empty if it is `bytes`.
  std::string file_bytes;
  std::string path;  ///< Empty for typed values.

  std::size_t count() const {
    return numbers.empty() ? bytes.size() / (image_width > 0 ? 4 : 1) : numbers.size() / columns;
  }
};

}  // namespace warpwalk
