// Reads the vertices and faces of a Wavefront OBJ file. Materials are not looked for.
#include <fmt/core.h>

#include <cmath>

#include "app/io/readers.hpp"
#include "app/io/rows.hpp"

namespace warpwalk {
namespace {

class ObjReader {
 public:
  explicit ObjReader(const Reading& reading) : reading_(reading), rest_(reading.bytes) {}

  Mesh read() {
    while (!rest_.empty()) {
      reading_.pace(line_, rest_.data());
      words_ = next_line();
      const std::string_view keyword = word();
      if (keyword == "v") read_vertex();
      if (keyword == "f" && reading_.kind == InputKind::triangles) read_face();
    }
    return std::move(mesh_);
  }

 private:
  std::string_view next_line() {
    const auto end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(rest_.begin(), end);
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
    ++line_;
    return line.substr(0, line.find('#'));
  }

  /// A backslash carries a statement on to the next line.
  std::string_view word() {
    std::string_view found = next_word(words_);
    while (found == "\\") found = next_word(words_ = next_line());
    return found;
  }

  void read_vertex() {
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view text = word();
      const std::optional<double> number =
          axis == 2 && text.empty() ? 0 : Dialect{' ', true}.number(text);
      if (!number || !std::isfinite(*number))
        reading_.refuse(fmt::format(
            "line {} has the coordinate '{:.40}', and points must be finite numbers", line_, text));
      mesh_.vertices.push_back(*number);
    }
  }

  void read_face() {
    polygon_.clear();
    for (std::string_view text; !(text = word()).empty();) {
      const double index = Dialect().number(text.substr(0, text.find('/'))).value_or(0);
      if (index == 0 || index != std::trunc(index) || std::abs(index) > 1e15)
        reading_.refuse(fmt::format("on line {}, '{:.40}' is not a vertex’s number", line_, text));
      // Counted from 1, or back from the latest vertex.
      polygon_.push_back(std::llround(index) + (index < 0 ? std::ssize(mesh_.vertices) / 3 : -1));
    }
    mesh_.add_polygon(polygon_);
  }

  const Reading& reading_;
  std::string_view rest_;
  std::string_view words_;
  std::size_t line_ = 0;
  std::vector<long long> polygon_;
  Mesh mesh_;
};

}  // namespace

Mesh read_obj(const Reading& reading) {
  std::string storage;
  Reading text = reading;
  text.bytes = as_utf8(reading.bytes, storage);
  return ObjReader(text).read();
}

}  // namespace warpwalk
