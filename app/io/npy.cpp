// Reads a NumPy array of any numeric type, byte order and memory order.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/io/readers.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

struct Header {
  char kind;
  int size;
  bool big_endian;
  bool fortran_order;
  std::vector<std::size_t> shape;
  std::string_view data;
};

/// What follows `key` and its colon in the header's dictionary.
std::string_view entry(const Reading& reading, std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) reading.refuse(fmt::format("its header has no '{}'", key));
  return trim(dictionary.substr(colon + 1));
}

void read_type(const Reading& reading, std::string_view description, Header& header) {
  const std::string_view type = description.substr(0, description.find(','));
  const bool is_long = type.substr(std::min<std::size_t>(type.size(), 2)).starts_with("f16");
  const bool simple = type.size() == (is_long ? 6 : 5) && type.front() == type.back();
  header.kind = simple ? (type[2] == 'b' ? 'u' : type[2]) : '?';
  header.size = !simple ? 0 : is_long ? 16 : type[3] - '0';
  header.big_endian = simple && type[1] == '>';
  const bool sized = header.size == 2 || header.size == 4 || header.size == 8 || is_long ||
                     (header.size == 1 && header.kind != 'f');
  if (!sized || std::string_view("fiu").find(header.kind) == std::string_view::npos) {
    reading.refuse(
        fmt::format("its type is {:.40}. Save an array of plain integers or floats", type));
  }
}

Header read_header(const Reading& reading) {
  const std::string_view bytes = reading.bytes;
  if (bytes.size() < 12 || !bytes.starts_with("\x93NUMPY")) reading.refuse("it is not a .npy file");
  const int length_size = bytes[6] == 1 ? 2 : 4;
  const auto length = static_cast<std::size_t>(decode_number(&bytes[8], 'u', length_size, false));
  if (8 + length_size + length > bytes.size()) reading.refuse("it ends inside its header");
  const std::string_view dictionary = bytes.substr(8 + length_size, length);

  Header header{.fortran_order = entry(reading, dictionary, "fortran_order").starts_with("True"),
                .data = bytes.substr(8 + length_size + length)};
  read_type(reading, entry(reading, dictionary, "descr"), header);
  const std::string_view shape = entry(reading, dictionary, "shape");
  if (!shape.starts_with('(')) reading.refuse("its shape is damaged");
  double needed = header.size;
  for (const std::string_view part : split(shape.substr(1, shape.find(')') - 1), ',')) {
    if (part.empty()) continue;
    const double extent = parse_number(part).value_or(-1);
    if (!(extent >= 0) || extent != std::trunc(extent)) reading.refuse("its shape is damaged");
    if (extent == 0) reading.refuse("it is empty");
    if (header.shape.size() == 64) reading.refuse("its shape is damaged");
    needed *= extent;
    if (needed > static_cast<double>(header.data.size())) {
      reading.refuse(
          fmt::format("its header promises more than the {} that follow. It may be cut short",
                      format_bytes(header.data.size())));
    }
    header.shape.push_back(static_cast<std::size_t>(extent));
  }
  if (header.data.size() < static_cast<std::size_t>(header.size)) reading.refuse("it is empty");
  return header;
}

/// How far into a row each column is, in elements, with all the axes after the first flattened.
std::vector<std::size_t> column_offsets(const Header& header) {
  std::vector<std::size_t> offsets = {0};
  std::size_t fortran_stride = header.shape[0];
  for (std::size_t axis = 1; axis < header.shape.size(); fortran_stride *= header.shape[axis++]) {
    std::vector<std::size_t> finer;
    for (const std::size_t offset : offsets) {
      for (std::size_t at = 0; at < header.shape[axis]; ++at) {
        finer.push_back(header.fortran_order ? offset + at * fortran_stride : finer.size());
      }
    }
    offsets = std::move(finer);
  }
  return offsets;
}

}  // namespace

Input read_npy(const Reading& reading) {
  Header header = read_header(reading);
  if (reading.kind < InputKind::points && reading.columns.empty()) std::erase(header.shape, 1);
  if (header.shape.empty()) header.shape = {1};
  Input input;
  if (reading.kind == InputKind::points && header.shape.size() == 2 && header.shape[0] <= 3 &&
      header.shape[1] > 16) {
    std::swap(header.shape[0], header.shape[1]);
    header.fortran_order = !header.fortran_order;
    input.notes.push_back(fmt::format("{}: reading each of its rows as an axis.", reading.name));
  }
  reading.check_width(
      std::reduce(header.shape.begin() + 1, header.shape.end(), std::size_t{1}, std::multiplies()));
  const std::vector<std::size_t> offsets = column_offsets(header);

  const std::vector<int> columns =
      choose_columns(reading, {}, std::vector<bool>(offsets.size(), true), input);
  const std::size_t row_stride = header.fortran_order ? 1 : offsets.size();
  input.numbers.reserve(header.shape[0] * columns.size());
  for (std::size_t row = 0; row < header.shape[0]; ++row) {
    const char* first = &header.data[row * row_stride * header.size];
    reading.pace(row, first);
    for (const int column : columns) {
      input.numbers.push_back(decode_number(first + offsets[column] * header.size, header.kind,
                                            header.size, header.big_endian));
    }
  }
  input.scalar = header.kind == 'f'                       ? Scalar::f32
                 : header.kind == 'u' && header.size >= 4 ? Scalar::u32
                                                          : Scalar::i32;
  return input;
}

}  // namespace warpwalk
