// Picks the reader, and fits what it read to what the lab wants.
#include "app/io/load.hpp"

#include <fmt/core.h>

#include "app/io/files.hpp"
#include "app/io/readers.hpp"

namespace warpwalk {
namespace {

Input from_vertices(const Reading& reading, const Mesh& mesh) {
  Input input;
  const std::vector<int> columns =
      choose_columns(reading, {"x", "y", "z"}, {true, true, true}, input);
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); vertex += 3) {
    for (const int column : columns) input.numbers.push_back(mesh.vertices[vertex + column]);
  }
  return input;
}

Input from_triangles(const Reading& reading, const Mesh& mesh) {
  if (mesh.corners.empty()) reading.refuse("it has no faces, and this lab needs triangles");
  Input input{.columns = 9};
  for (const long long corner : mesh.corners) {
    if (corner < 0 || corner >= std::ssize(mesh.vertices) / 3) {
      reading.refuse(fmt::format("triangle {} uses a vertex that does not exist",
                                 input.numbers.size() / 9 + 1));
    }
    const auto vertex = mesh.vertices.begin() + corner * 3;
    input.numbers.insert(input.numbers.end(), vertex, vertex + 3);
  }
  return input;
}

Input read_by_extension(const Reading& reading, const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") return read_npy(reading);
  const std::optional<InputKind> evident = evident_kind(path);
  if (evident == InputKind::numbers_or_image) {
    if (reading.kind != evident) reading.refuse("it is a picture, which only the lab reduce reads");
    return read_image(reading);
  }
  if (!evident) return read_table(reading);
  const Mesh mesh = extension == ".obj"   ? read_obj(reading)
                    : extension == ".ply" ? read_ply(reading)
                                          : read_stl(reading);
  return reading.kind == InputKind::triangles ? from_triangles(reading, mesh)
                                              : from_vertices(reading, mesh);
}

}  // namespace

std::optional<InputKind> evident_kind(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".png" || extension == ".jpg" || extension == ".jpeg")
    return InputKind::numbers_or_image;
  if (extension == ".obj" || extension == ".ply" || extension == ".stl") return InputKind::points;
  return std::nullopt;
}

Input load_input(const InputSource& source, InputKind kind, Progress& progress) {
  return parse_input(source.values ? *source.values : read_file(source.path, progress), source,
                     kind, progress);
}

Input parse_input(std::string bytes, const InputSource& source, InputKind kind,
                  Progress& progress) {
  const std::string name =
      source.values ? "The typed input" : std::filesystem::path(source.path).filename().string();
  const Reading reading{name, bytes, kind, source.columns, progress};
  Input input;
  if (kind == InputKind::text) {
    input.bytes = std::move(bytes);
  } else {
    input = source.values ? read_typed(reading) : read_by_extension(reading, source.path);
    input.file_bytes = std::move(bytes);
  }
  if (input.count() == 0) reading.refuse("it holds no data");
  input.name = source.values ? "the typed input" : name;
  return input;
}

}  // namespace warpwalk
