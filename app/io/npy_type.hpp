// NumPy's descriptions of types, as .npy files and recordings hold them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/readers.hpp"

namespace warpwalk {

/// One number in a stored element.
struct NpyNumber {
  std::string name;  ///< Empty if it is the whole element.
  Scalar scalar;     ///< A long double is shown as an f64.
  int size;
  int offset = 0;
  bool big_endian = false;
};

struct NpyType {
  std::vector<NpyNumber> numbers;
  int size = 0;  ///< With any padding.
};

/// Such as "<f4" or "|b1". NumPy has none for bf16, which is "bfloat16", as in ml_dtypes.
std::string npy_name(Scalar scalar);

/// `nullopt` unless it names one real number or a bool.
std::optional<NpyNumber> find_npy_number(std::string_view name);

/// `NpyHeader::dtype`, with each nested struct, subarray and complex number as several numbers.
/// Refuses text, dates and Python objects by name.
NpyType parse_npy_type(const FileContents& file, std::string_view dtype);

}  // namespace warpwalk
