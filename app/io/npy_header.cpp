// Reads the Python dictionary at the start of a .npy file.
#include "app/io/npy_header.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/io/number_format.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

/// The rest of the dictionary, from the value of the key that stands at `key_position`.
std::string_view value_after(const FileContents& file, std::string_view dictionary,
                             std::size_t key_position) {
  const std::size_t colon = dictionary.find(':', key_position);
  if (colon == std::string_view::npos)
    file.refuse("its header needs 'descr', 'fortran_order' and 'shape'");
  return trim(dictionary.substr(colon + 1));
}

void parse_dtype(std::string_view value, NpyHeader& header) {
  if (value.empty() || value.starts_with('[')) {
    header.dtype = value.substr(0, value.rfind(']') + 1);
    return;
  }
  header.dtype = value.substr(1, value.find(value[0], 1) - 1);
  if (header.dtype.size() < 3) return;
  const char kind = header.dtype[1] == 'b' ? 'u' : header.dtype[1];
  const int size = parse_whole_number(std::string_view(header.dtype).substr(2)).value_or(0);
  const bool has_valid_size = size == 2 || size == 4 || size == 8 || size == (kind == 'f' ? 16 : 1);
  if (!has_valid_size || (kind != 'f' && kind != 'i' && kind != 'u')) return;
  header.kind = kind;
  header.size = size;
  header.big_endian = header.dtype[0] == '>';
}

std::vector<std::size_t> parse_shape(const FileContents& file, std::string_view value) {
  if (!value.starts_with('(')) file.refuse("the shape in its header is damaged");
  std::vector<std::size_t> shape;
  for (std::string_view part : split(value.substr(1, value.find(')') - 1), ',')) {
    if (part.empty()) continue;
    if (part.ends_with('L')) part.remove_suffix(1);  // Python 2 wrote long integers with an L.
    const double extent = parse_number(part).value_or(-1);
    if (!(extent >= 0 && extent < 1e18) || extent != std::trunc(extent) || shape.size() == 64)
      file.refuse("the shape in its header is damaged");
    shape.push_back(static_cast<std::size_t>(extent));
  }
  return shape;
}

}  // namespace

std::string NpyHeader::shape_text() const {
  std::string text;
  for (const std::size_t extent : shape)
    text += (text.empty() ? "" : ", ") + std::to_string(extent);
  return "(" + text + ")";
}

NpyHeader parse_npy_header(const FileContents& file) {
  const std::string_view bytes = file.bytes;
  if (bytes.size() < 12 || !bytes.starts_with("\x93NUMPY")) file.refuse("it is not a .npy file");
  const int length_size = bytes[6] == 1 ? 2 : 4;
  const auto length = static_cast<std::size_t>(decode_number(&bytes[8], 'u', length_size, false));
  NpyHeader header{.data_offset = 8 + length_size + length};
  if (header.data_offset > bytes.size()) file.refuse("it ends inside its header");
  const std::string_view dictionary = bytes.substr(8 + length_size, length);

  // NumPy writes 'descr' first, and its field names can be any word. Find the others from the end.
  parse_dtype(value_after(file, dictionary, dictionary.find("descr")), header);
  header.fortran_order =
      value_after(file, dictionary, dictionary.rfind("fortran_order")).starts_with("True");
  header.shape = parse_shape(file, value_after(file, dictionary, dictionary.rfind("shape")));
  return header;
}

std::string_view npy_numbers(const FileContents& file, const NpyHeader& header) {
  if (header.kind == 0)
    file.refuse(
        fmt::format("its type is {:.40}. Save an array of plain integers or floats", header.dtype));
  return npy_elements(file, header, header.size);
}

std::string_view npy_elements(const FileContents& file, const NpyHeader& header, int size) {
  const std::string_view data = file.bytes.substr(header.data_offset);
  double needed = size;
  for (const std::size_t extent : header.shape)
    needed = extent == 0 ? 0 : needed * static_cast<double>(extent);
  if (needed > static_cast<double>(data.size()))
    file.refuse(fmt::format("its header declares more than the {} that follow. It may be cut short",
                            format_bytes(data.size())));
  return data.substr(0, static_cast<std::size_t>(needed));
}

}  // namespace warpwalk
