// Reads the vertices and faces of a text OFF file. Colours and normals are ignored.
#include <fmt/core.h>

#include <cmath>

#include "app/io/mesh.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

class OffReader {
 public:
  explicit OffReader(const ReadRequest& request) : request_(request), rest_(request.bytes) {}

  Mesh read() {
    read_keyword();
    const std::size_t vertices = whole_number("a vertex count");
    const std::size_t faces = whole_number("a face count");
    Mesh mesh;
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
      start_line();
      for (int axis = 0; axis < 3; ++axis) mesh.vertices.push_back(number("a finite coordinate"));
    }
    // Faces are read for points too: a missing vertex shows only as a missing last face.
    for (std::size_t face = 0; face < faces; ++face) {
      start_line();
      mesh.face_sizes.push_back(whole_number("a corner count"));
      for (std::size_t corner = 0; corner < mesh.face_sizes.back(); ++corner)
        mesh.corners.push_back(static_cast<long long>(whole_number("a vertex index")));
    }
    if (find_line())
      request_.refuse(fmt::format("line {} is more than its header declares", line_));
    return mesh;
  }

 private:
  /// The keyword is optional, and the counts may follow it on the same line, even with no space.
  void read_keyword() {
    start_line();
    const std::size_t keyword = words_.find("OFF");
    if (keyword == std::string_view::npos) return;
    if (words_.substr(0, keyword).find_first_not_of("STCN") != std::string_view::npos ||
        words_.find("BINARY") != std::string_view::npos)
      request_.refuse(fmt::format(
          "it begins with '{:.40}', and only 3D text OFF is read. Export it as PLY", words_));
    words_ = trim(words_.substr(keyword + 3));
    if (words_.empty()) start_line();
  }

  /// Skips comments and empty lines.
  bool find_line() {
    for (words_ = {}; words_.empty() && !rest_.empty();) {
      request_.report_progress(line_++, rest_.data());
      const std::string_view line = next_line(rest_);
      words_ = trim(line.substr(0, line.find('#')));
    }
    return !words_.empty();
  }

  void start_line() {
    if (!find_line())
      request_.refuse("it ends before its last vertex or face. It may be cut short");
  }

  double number(const char* expected, bool whole = false) {
    const std::string_view word = next_word(words_);
    const double value = parse_number(word).value_or(NAN);
    if (!std::isfinite(value) ||
        (whole && (value < 0 || value > 1e15 || value != std::trunc(value))))
      request_.refuse(fmt::format("line {} needs {}, and has '{:.40}'", line_, expected, word));
    return value;
  }

  std::size_t whole_number(const char* expected) {
    return static_cast<std::size_t>(number(expected, true));
  }

  const ReadRequest& request_;
  std::string_view rest_;
  std::string_view words_;
  std::size_t line_ = 0;
};

}  // namespace

Input read_off(const ReadRequest& request) {
  std::string storage;
  return mesh_to_input(request, OffReader(request.as_text(storage)).read());
}

}  // namespace warpwalk
