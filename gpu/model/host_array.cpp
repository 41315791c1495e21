// Lays out structs, and describes shapes and the places in them.
#include "gpu/model/host_array.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/format.hpp"

namespace warpwalk {

CellType aligned_struct(std::vector<Field> fields) {
  CellType type;
  type.name = "struct";
  int alignment = 1;
  for (Field& field : fields) {
    const int size = scalar_size(field.scalar);
    field.offset = (type.size + size - 1) / size * size;
    type.size = field.offset + size;
    alignment = std::max(alignment, size);
  }
  type.size = (type.size + alignment - 1) / alignment * alignment;
  type.fields = std::move(fields);
  return type;
}

std::string shape_text(const std::vector<std::int64_t>& shape) {
  std::string text;
  for (const std::int64_t side : shape) text += (text.empty() ? "" : " × ") + format_count(side);
  return text.empty() ? "1" : text;
}

std::vector<std::int64_t> coordinates_of(const std::vector<std::int64_t>& shape,
                                         std::int64_t cell) {
  std::vector<std::int64_t> coordinates(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    const std::int64_t side = std::max<std::int64_t>(shape[axis], 1);
    coordinates[axis] = axis == 0 ? cell : cell % side;
    cell /= side;
  }
  return coordinates;
}

std::string coordinates_text(const std::vector<std::int64_t>& shape, std::int64_t cell) {
  if (shape.size() < 2) return "";
  const std::vector<std::int64_t> coordinates = coordinates_of(shape, cell);
  if (shape.size() == 2) return fmt::format("row {}, column {}", coordinates[0], coordinates[1]);
  std::string text;
  for (const std::int64_t index : coordinates)
    text += fmt::format("{} {}", text.empty() ? "at" : ",", index);
  return text;
}

int picture_width(const std::vector<std::int64_t>& shape) {
  constexpr double most_elongated = 128;
  if (shape.size() < 2) return 0;
  const auto columns = static_cast<double>(shape.back());
  double rows = 1;
  for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis)
    rows *= static_cast<double>(shape[axis]);
  const auto [shorter, longer] = std::minmax(rows, columns);
  return shorter >= 2 && longer <= most_elongated * shorter ? static_cast<int>(columns) : 0;
}

}  // namespace warpwalk
