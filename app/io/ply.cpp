// Reads the vertices and faces of a PLY file: text or binary, with its elements in any order.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "app/io/mesh.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

struct Type {
  char kind = 0;
  int size = 0;
};

struct Property {
  std::string_view name;
  Type type;
  Type count_type;  ///< Of size 0 unless it is a list.
};

struct Element {
  std::string_view name;
  std::size_t count;
  std::vector<Property> properties;
};

class PlyReader {
 public:
  explicit PlyReader(const ReadRequest& request) : request_(request), rest_(request.bytes) {}

  Mesh read() {
    allow_crlf_ = !first_line_ends_with_cr(rest_);
    if (!header_line().ends_with("ply")) request_.refuse("it is not a PLY file");
    for (std::string_view line; (line = header_line()) != "end_header";) read_header_line(line);
    for (const Element& element : elements_) read_element(element);
    return std::move(mesh_);
  }

 private:
  std::string_view header_line() {
    if (rest_.empty()) request_.refuse("it ends inside its header, or is not a PLY file");
    return trim(next_line(rest_, allow_crlf_));
  }

  Type type_named(std::string_view name) const {
    static const std::map<std::string_view, Type> types = {
        {"char", {'i', 1}},  {"int8", {'i', 1}},    {"uchar", {'u', 1}},  {"uint8", {'u', 1}},
        {"short", {'i', 2}}, {"int16", {'i', 2}},   {"ushort", {'u', 2}}, {"uint16", {'u', 2}},
        {"int", {'i', 4}},   {"int32", {'i', 4}},   {"uint", {'u', 4}},   {"uint32", {'u', 4}},
        {"float", {'f', 4}}, {"float32", {'f', 4}}, {"double", {'f', 8}}, {"float64", {'f', 8}},
        {"int64", {'i', 8}}, {"uint64", {'u', 8}}};
    const auto found = types.find(name);
    if (found == types.end())
      request_.refuse(fmt::format("its header names the unknown type '{:.40}'", name));
    return found->second;
  }

  /// No element or list can have more entries than the file has bytes left.
  std::size_t plausible_count(double count) const {
    if (!(count >= 0 && count <= static_cast<double>(rest_.size()))) {
      request_.refuse("it declares more data than it holds. It may be cut short");
    }
    return static_cast<std::size_t>(count);
  }

  void read_header_line(std::string_view line) {
    const std::string_view keyword = next_word(line);
    const std::string_view first = next_word(line);
    if (keyword == "format") {
      binary_ = first != "ascii";
      big_endian_ = first == "binary_big_endian";
    } else if (keyword == "element") {
      elements_.push_back({first, plausible_count(parse_number(next_word(line)).value_or(-1)), {}});
    } else if (keyword == "property" && !elements_.empty()) {
      Property property;
      if (first == "list") property.count_type = type_named(next_word(line));
      property.type = type_named(first == "list" ? next_word(line) : first);
      property.name = next_word(line);
      elements_.back().properties.push_back(property);
    }
  }

  double next_number(Type type) {
    const std::string_view word = binary_ ? rest_.substr(0, type.size) : next_word(rest_);
    if (word.empty() || (binary_ && std::ssize(word) < type.size))
      request_.refuse("it is cut short");
    if (binary_) {
      rest_.remove_prefix(type.size);
      return decode_number(word.data(), type.kind, type.size, big_endian_);
    }
    const std::optional<double> number = parse_number(word);
    if (!number) request_.refuse(fmt::format("'{:.40}' is not a number", word));
    return *number;
  }

  void read_list(const Element& element, const Property& property) {
    polygon_.resize(plausible_count(next_number(property.count_type)));
    for (long long& corner : polygon_) {
      const double number = next_number(property.type);
      corner = number >= 0 && number < 1e18 ? static_cast<long long>(number) : -1;
    }
    if (element.name == "face" && property.name.starts_with("vertex_ind") &&
        request_.kind == InputKind::triangles) {
      mesh_.corners.insert(mesh_.corners.end(), polygon_.begin(), polygon_.end());
      mesh_.face_sizes.push_back(polygon_.size());
    }
  }

  void read_element(const Element& element) {
    const bool is_vertex = element.name == "vertex";
    for (const char* axis : {"x", "y"}) {
      if (is_vertex && std::ranges::count(element.properties, axis, &Property::name) == 0) {
        request_.refuse(fmt::format("its vertices have no property {}", axis));
      }
    }
    for (std::size_t item = 0; item < element.count && !element.properties.empty(); ++item) {
      request_.report_progress(item, rest_.data());
      std::array<double, 3> vertex{};
      for (const Property& property : element.properties) {
        if (property.count_type.size > 0) {
          read_list(element, property);
          continue;
        }
        const double number = next_number(property.type);
        if (property.name.size() == 1 && property.name >= "x" && property.name <= "z")
          vertex[property.name[0] - 'x'] = number;
      }
      if (is_vertex) mesh_.vertices.insert(mesh_.vertices.end(), vertex.begin(), vertex.end());
    }
  }

  const ReadRequest& request_;
  std::string_view rest_;
  bool allow_crlf_ = true;
  bool binary_ = false;
  bool big_endian_ = false;
  std::vector<Element> elements_;
  std::vector<long long> polygon_;
  Mesh mesh_;
};

}  // namespace

Input read_ply(const ReadRequest& request) {
  std::string storage;
  const std::string_view start = request.bytes.substr(0, 1 << 16);
  const bool binary = start.find("binary_little_endian") != std::string_view::npos ||
                      start.find("binary_big_endian") != std::string_view::npos;
  return mesh_to_input(request, PlyReader(binary ? request : request.as_text(storage)).read());
}

}  // namespace warpwalk
