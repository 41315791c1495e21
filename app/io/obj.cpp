// Reads the vertices and faces of a Wavefront OBJ file. Materials are ignored.
#include <fmt/core.h>

#include <cmath>

#include "app/io/mesh.hpp"
#include "app/io/number_format.hpp"

namespace warpwalk {
namespace {

class ObjReader {
 public:
  explicit ObjReader(const ReadRequest& request) : request_(request), rest_(request.bytes) {}

  Mesh read() {
    while (!rest_.empty()) {
      request_.report_progress(line_, rest_.data());
      words_ = next_statement();
      const std::string_view keyword = word();
      if (keyword == "v") read_vertex();
      if (keyword == "f" && request_.kind == InputKind::triangles) read_face();
    }
    return std::move(mesh_);
  }

 private:
  std::string_view next_statement() {
    const std::string_view line = next_line(rest_);
    ++line_;
    return line.substr(0, line.find('#'));
  }

  /// A backslash continues a statement on the next line.
  std::string_view word() {
    std::string_view found = next_word(words_);
    while (found == "\\") found = next_word(words_ = next_statement());
    return found;
  }

  void read_vertex() {
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view text = word();
      const std::optional<double> number = axis == 2 && text.empty() ? 0 : parse_any_number(text);
      if (!number || !std::isfinite(*number))
        request_.refuse(fmt::format(
            "line {} has the coordinate '{:.40}', and points must be finite numbers", line_, text));
      mesh_.vertices.push_back(*number);
    }
  }

  void read_face() {
    mesh_.face_sizes.push_back(0);
    for (std::string_view text; !(text = word()).empty();) {
      const double index = parse_any_number(text.substr(0, text.find('/'))).value_or(0);
      if (index == 0 || index != std::trunc(index) || std::abs(index) > 1e15)
        request_.refuse(fmt::format("on line {}, '{:.40}' is not a vertex number", line_, text));
      // Counted from 1, or back from the latest vertex.
      mesh_.corners.push_back(std::llround(index) +
                              (index < 0 ? std::ssize(mesh_.vertices) / 3 : -1));
      ++mesh_.face_sizes.back();
    }
  }

  const ReadRequest& request_;
  std::string_view rest_;
  std::string_view words_;
  std::size_t line_ = 0;
  Mesh mesh_;
};

}  // namespace

Input read_obj(const ReadRequest& request) {
  std::string storage;
  return mesh_to_input(request, ObjReader(request.as_text(storage)).read());
}

}  // namespace warpwalk
