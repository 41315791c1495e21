// Reads the triangles of an STL file, text or binary.
#include <fmt/core.h>

#include <numeric>

#include "app/io/files.hpp"
#include "app/io/mesh.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t header_bytes = 84;
constexpr std::size_t triangle_bytes = 50;

std::vector<double> read_binary(const ReadRequest& request) {
  const std::string_view bytes = request.bytes;
  const auto count =
      static_cast<std::size_t>(decode_number(&bytes[header_bytes - 4], 'u', 4, false));
  if (header_bytes + count * triangle_bytes > bytes.size()) {
    request.refuse(fmt::format(
        "its header declares {} triangles, which is more than it holds. It may be cut short",
        count));
  }
  std::vector<double> vertices;
  for (std::size_t triangle = 0; triangle < count; ++triangle) {
    const char* record = &bytes[header_bytes + triangle * triangle_bytes];
    request.report_progress(triangle, record);
    // The first three floats are a normal.
    for (std::size_t at = 12; at < 48; at += 4)
      vertices.push_back(decode_number(record + at, 'f', 4, false));
  }
  return vertices;
}

std::vector<double> read_text(const ReadRequest& request) {
  std::vector<double> vertices;
  std::string_view rest = request.bytes;
  for (std::string_view word; !(word = next_word(rest)).empty();) {
    const std::string keyword = lower_case(word);
    if (keyword.ends_with("solid"))
      rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    if (keyword != "vertex") continue;
    request.report_progress(vertices.size() / 3, rest.data());
    for (int axis = 0; axis < 3; ++axis) {
      const std::optional<double> number = parse_number(next_word(rest));
      if (!number)
        request.refuse(
            fmt::format("vertex {} does not have three numbers", vertices.size() / 3 + 1));
      vertices.push_back(*number);
    }
  }
  if (vertices.size() % 9 != 0) request.refuse("its last triangle is cut short");
  return vertices;
}

}  // namespace

Input read_stl(const ReadRequest& request) {
  std::string storage;
  const ReadRequest text = request.as_text(storage);
  // A binary file may begin with "solid" too, but its count of triangles always has a zero byte.
  const bool binary = request.bytes.size() >= header_bytes &&
                      text.bytes.substr(0, 512).find('\0') != std::string_view::npos;
  Mesh mesh{binary ? read_binary(request) : read_text(text)};
  mesh.corners.resize(mesh.vertices.size() / 3);
  std::iota(mesh.corners.begin(), mesh.corners.end(), 0);
  mesh.face_sizes.assign(mesh.corners.size() / 3, 3);
  return mesh_to_input(request, mesh);
}

}  // namespace warpwalk
