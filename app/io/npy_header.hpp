// Parses the header of a NumPy array of any type and shape. It knows nothing about labs.
#pragma once

#include <string>
#include <vector>

#include "app/io/readers.hpp"

namespace warpwalk {

struct NpyHeader {
  std::string dtype;  ///< As the file writes it: "<f4", or a list of fields in brackets.
  char kind = 0;      ///< 'f', 'i' or 'u' (also for bool), and 0 for any other type.
  int size = 0;       ///< Of one element in bytes, if `kind` is not 0.
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::size_t> shape;  ///< Empty for a single value.
  std::size_t data_offset = 0;

  /// "(4, 3)"
  std::string shape_text() const;
};

/// `file` may end after the header.
NpyHeader parse_npy_header(const FileContents& file);

/// The elements, of `size` bytes each. Refuses a file that is too short.
std::string_view npy_elements(const FileContents& file, const NpyHeader& header, int size);

/// The elements of an array of numbers. Refuses any other type, and a file that is too short.
std::string_view npy_numbers(const FileContents& file, const NpyHeader& header);

}  // namespace warpwalk
