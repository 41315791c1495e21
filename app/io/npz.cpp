// Chooses the array of a .npz file that a lab reads, or several 1D arrays as its columns.
#include <fmt/core.h>

#include <algorithm>

#include "app/io/column_choice.hpp"
#include "app/io/npz_archive.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

using NpzArray = NpzArchive::Array;

/// Whether it is an array of points, an array of triangles, or a square matrix, as `kind` needs.
bool has_shape_for(InputKind kind, const NpyHeader& header) {
  const std::vector<std::size_t>& shape = header.shape;
  if (header.kind == 0 || shape.size() < 2) return false;
  if (kind == InputKind::triangles)
    return shape.size() == 2 ? shape[1] == 9 : shape.size() == 3 && shape[1] == 3 && shape[2] == 3;
  if (shape.size() > 2) return false;
  if (kind == InputKind::points) return shape[1] == 2 || shape[1] == 3;
  return kind == InputKind::matrix && shape[0] == shape[1];
}

std::string list_of_arrays(const NpzArchive& archive) {
  std::vector<std::string> entries;
  for (const NpzArray& array : archive.arrays()) {
    if (entries.size() == 12) return listed(entries) + ", among others";
    entries.push_back(array.name + " " + array.header.shape_text());
  }
  return listed(entries);
}

Input read_npz_array(ReadRequest request, const NpzArchive& archive, const NpzArray& array) {
  const std::string bytes = archive.unpack(array);
  request.name = array.label;
  request.bytes = bytes;
  return read_npy(request);
}

Input read_arrays_as_columns(const ReadRequest& request, const NpzArchive& archive,
                             const std::vector<const NpzArray*>& arrays) {
  std::vector<std::string> names;
  names.reserve(arrays.size());
  for (const NpzArray* array : arrays) names.push_back(array->name);
  Input input;
  const std::vector<int> columns =
      choose_columns(request, names, std::vector<bool>(names.size(), true), input);
  ReadRequest one_column = request;
  one_column.kind = InputKind::numbers;
  one_column.columns = {};
  const NpzArray& first = *arrays[columns[0]];
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const NpzArray& array = *arrays[columns[at]];
    if (array.header.shape != first.header.shape)
      request.refuse(
          fmt::format("its arrays {} and {} differ in length. Choose others with --columns",
                      first.name, array.name));
    const Input column = read_npz_array(one_column, archive, array);
    input.scalar = column.scalar;
    input.numbers.resize(column.numbers.size() * columns.size());
    for (std::size_t row = 0; row < column.numbers.size(); ++row)
      input.numbers[row * columns.size() + at] = column.numbers[row];
  }
  return input;
}

}  // namespace

Input read_npz(const ReadRequest& request) {
  const NpzArchive archive(request);
  const std::vector<NpzArray>& arrays = archive.arrays();
  if (arrays.empty()) request.refuse("it holds no arrays");
  if (const std::string_view name = request.flags["array"]; !name.empty()) {
    const auto named = std::ranges::find(arrays, name, &NpzArray::name);
    if (named == arrays.end())
      request.refuse(fmt::format("it has no array '{}'. It has {}", name, list_of_arrays(archive)));
    return read_npz_array(request, archive, *named);
  }
  if (arrays.size() == 1 && arrays[0].header.shape.size() != 1)
    return read_npz_array(request, archive, arrays[0]);

  std::vector<const NpzArray*> suitable;
  std::vector<const NpzArray*> one_dimensional;
  for (const NpzArray& array : arrays) {
    if (has_shape_for(request.kind, array.header)) suitable.push_back(&array);
    if (array.header.kind != 0 && array.header.shape.size() == 1) one_dimensional.push_back(&array);
  }
  if (!one_dimensional.empty() && (suitable.empty() || !request.columns.empty()))
    return read_arrays_as_columns(request, archive, one_dimensional);
  if (suitable.empty())
    request.refuse(
        fmt::format("it has the arrays {}. Choose one with --array NAME", list_of_arrays(archive)));
  // Beside an array of floats, one of integers usually holds faces or colours.
  std::stable_partition(suitable.begin(), suitable.end(),
                        [](const NpzArray* one) { return one->header.kind == 'f'; });
  Input input = read_npz_array(request, archive, *suitable[0]);
  request.add_note(input, fmt::format("using the array {}, of {}. --array NAME chooses another",
                                      suitable[0]->name, list_of_arrays(archive)));
  return input;
}

}  // namespace warpwalk
