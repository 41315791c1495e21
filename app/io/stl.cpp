// Reads the triangles of an STL file, text or binary.
#include <fmt/core.h>

#include <numeric>

#include "app/io/files.hpp"
#include "app/io/readers.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t triangle_bytes = 50;

std::vector<double> read_binary(const Reading& reading) {
  const std::string_view bytes = reading.bytes;
  const auto count =
      static_cast<std::size_t>(decode_number(&bytes[header_bytes - 4], 'u', 4, false));
  if (header_bytes + count * triangle_bytes > bytes.size()) {
    reading.refuse(fmt::format(
        "its header promises {} triangles, which it does not hold. It may be cut short", count));
  }
  std::vector<double> vertices;
  for (std::size_t triangle = 0; triangle < count; ++triangle) {
    const char* record = &bytes[header_bytes + triangle * triangle_bytes];
    reading.pace(triangle, record);
    // The first three floats are a normal.
    for (std::size_t at = 12; at < 48; at += 4)
      vertices.push_back(decode_number(record + at, 'f', 4, false));
  }
  return vertices;
}

std::vector<double> read_text(const Reading& reading) {
  std::vector<double> vertices;
  std::string_view rest = reading.bytes;
  for (std::string_view word; !(word = next_word(rest)).empty();) {
    const std::string keyword = lower_case(word);
    if (keyword.ends_with("solid"))
      rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    if (keyword != "vertex") continue;
    reading.pace(vertices.size() / 3, rest.data());
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<double> number = parse_number(next_word(rest));
      if (!number)
        reading.refuse(
            fmt::format("vertex {} does not have three numbers", vertices.size() / 3 + 1));
      vertices.push_back(*number);
    }
  }
  if (vertices.size() % 9 != 0) reading.refuse("its last triangle is cut short");
  return vertices;
}

}  // namespace

Mesh read_stl(const Reading& reading) {
  // A binary file may begin with "solid" too, but its count of triangles always has a zero byte.
  const bool binary = reading.bytes.size() >= header_bytes &&
                      reading.bytes.substr(0, 512).find('\0') != std::string_view::npos;
  Mesh mesh{binary ? read_binary(reading) : read_text(reading), {}};
  mesh.corners.resize(mesh.vertices.size() / 3);
  std::iota(mesh.corners.begin(), mesh.corners.end(), 0);
  return mesh;
}

}  // namespace warpwalk
