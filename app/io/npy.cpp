// Turns a NumPy array of any numeric type, byte order and memory order into a lab's input.
#include <algorithm>
#include <numeric>

#include "app/io/column_choice.hpp"
#include "app/io/npy_header.hpp"

namespace warpwalk {
namespace {

/// The offset of each column within a row, in elements. All axes after the first are flattened.
std::vector<std::size_t> column_offsets(const NpyHeader& header) {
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

Input read_npy(const ReadRequest& request) {
  NpyHeader header = parse_npy_header(request);
  const std::string_view data = npy_numbers(request, header);
  if (data.empty()) request.refuse("it is empty");
  if (!request.wants_geometry() && request.columns.empty()) std::erase(header.shape, 1);
  if (header.shape.empty()) header.shape = {1};
  Input input;
  if (request.kind == InputKind::points && header.shape.size() == 2 && header.shape[0] <= 3 &&
      header.shape[1] > 16) {
    std::swap(header.shape[0], header.shape[1]);
    header.fortran_order = !header.fortran_order;
    request.add_note(input, "reading each of its rows as an axis");
  }
  request.check_width(
      std::reduce(header.shape.begin() + 1, header.shape.end(), std::size_t{1}, std::multiplies()));
  const std::vector<std::size_t> offsets = column_offsets(header);

  const std::vector<int> columns =
      choose_columns(request, {}, std::vector<bool>(offsets.size(), true), input);
  const std::size_t row_stride = header.fortran_order ? 1 : offsets.size();
  input.numbers.reserve(header.shape[0] * columns.size());
  for (std::size_t row = 0; row < header.shape[0]; ++row) {
    const char* first = &data[row * row_stride * header.size];
    request.report_progress(row, first);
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
