// Reads the points of a LAS file, versions 1.0 to 1.4, in any of the point formats 0 to 10.
#include <fmt/core.h>

#include <array>

#include "app/io/column_choice.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

struct LasHeader {
  std::size_t first_point;
  std::size_t point_format;
  std::size_t point_bytes;
  std::size_t count;
  std::array<double, 3> scale;
  std::array<double, 3> offset;
};

LasHeader read_las_header(const ReadRequest& request) {
  const std::string_view bytes = request.bytes;
  if (!bytes.starts_with("LASF")) request.refuse("it is not a LAS file");
  const auto number_at = [&](std::size_t at, char kind, int size) {
    if (at + size > bytes.size()) request.refuse("it ends inside its header");
    return decode_number(&bytes[at], kind, size, false);
  };
  const auto whole_at = [&](std::size_t at, int size) {
    return static_cast<std::size_t>(number_at(at, 'u', size));
  };
  LasHeader header{.first_point = whole_at(96, 4),
                   .point_format = whole_at(104, 1),
                   .point_bytes = whole_at(105, 2)};
  for (int axis = 0; axis < 3; ++axis) {
    header.scale[axis] = number_at(131 + 8 * axis, 'f', 8);
    header.offset[axis] = number_at(155 + 8 * axis, 'f', 8);
    if (header.scale[axis] == 0) request.refuse("its header has a scale factor of 0");
  }
  // LASzip marks compressed points in the two highest bits of the format.
  if (header.point_format >= 64)
    request.refuse(
        "its points are compressed (LAZ), which is not read. Convert it with: pdal translate "
        "FILE.laz FILE.las");
  constexpr std::array<std::size_t, 11> least_bytes = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
  if (header.point_format >= least_bytes.size() ||
      header.point_bytes < least_bytes[header.point_format])
    request.refuse(fmt::format("its header has point format {} with {} bytes, which is not valid",
                               header.point_format, header.point_bytes));
  if (header.first_point < 227) request.refuse("its points begin inside its header");

  // Version 1.4 adds a 64-bit count, and may leave the older one at 0.
  double count = number_at(107, 'u', 4);
  if (whole_at(25, 1) >= 4 && count == 0) count = number_at(247, 'u', 8);
  if (static_cast<double>(header.first_point) + count * static_cast<double>(header.point_bytes) >
      static_cast<double>(bytes.size()))
    request.refuse(fmt::format(
        "its header declares {:.0f} points, which is more than it holds. It may be cut short",
        count));
  header.count = static_cast<std::size_t>(count);
  return header;
}

/// `field` counts x, y, z, intensity and classification.
double las_field(const LasHeader& header, const char* point, int field) {
  if (field < 3)
    return decode_number(point + 4 * field, 'i', 4, false) * header.scale[field] +
           header.offset[field];
  if (field == 3) return decode_number(point + 12, 'u', 2, false);
  return header.point_format < 6 ? point[15] & 0x1F : point[16] & 0xFF;
}

}  // namespace

Input read_las(const ReadRequest& request) {
  const LasHeader header = read_las_header(request);
  Input input;
  const std::vector<int> fields =
      choose_cloud_fields(request, {"x", "y", "z", "intensity", "classification"}, input);
  input.numbers.reserve(header.count * fields.size());
  for (std::size_t index = 0; index < header.count; ++index) {
    const char* point = &request.bytes[header.first_point + index * header.point_bytes];
    request.report_progress(index, point);
    for (const int field : fields) input.numbers.push_back(las_field(header, point, field));
  }
  return input;
}

}  // namespace warpwalk
