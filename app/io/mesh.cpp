// Turns a mesh into points or into triangles.
#include "app/io/mesh.hpp"

#include <fmt/core.h>

#include "app/io/column_choice.hpp"
#include "app/io/triangulate.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

Input from_vertices(const ReadRequest& request, const Mesh& mesh) {
  Input input;
  const std::vector<int> columns = choose_cloud_fields(request, {"x", "y", "z"}, input);
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); vertex += 3) {
    for (const int column : columns) input.numbers.push_back(mesh.vertices[vertex + column]);
  }
  return input;
}

Input from_faces(const ReadRequest& request, const Mesh& mesh) {
  if (mesh.corners.empty()) request.refuse("it has no faces, and this lab needs triangles");
  Input input{.columns = 9};
  std::vector<glm::dvec3> face;
  std::vector<std::size_t> triangles;
  std::int64_t too_small = 0;
  std::int64_t crossing = 0;
  auto corner = mesh.corners.begin();
  for (std::size_t index = 0; index < mesh.face_sizes.size(); ++index) {
    face.resize(mesh.face_sizes[index]);
    if (index % 0x4000 == 0 || face.size() > 16)
      request.progress.report(
          "Triangulating faces",
          static_cast<double>(index) / static_cast<double>(mesh.face_sizes.size()));
    for (glm::dvec3& point : face) {
      const long long vertex = *corner++;
      if (vertex < 0 || vertex >= std::ssize(mesh.vertices) / 3)
        request.refuse(fmt::format("face {} uses a vertex that does not exist", index + 1));
      const double* xyz = &mesh.vertices[vertex * 3];
      point = {xyz[0], xyz[1], xyz[2]};
    }
    const FaceResult result = triangulate(face, triangles);
    if (result == FaceResult::too_many_corners)
      request.refuse(fmt::format(
          "face {} is concave and has {} corners, and the limit is {}. Export it as triangles",
          index + 1, format_count(std::ssize(face)), format_count(most_concave_corners)));
    crossing += result == FaceResult::crosses_itself ? 1 : 0;
    too_small += face.size() < 3 ? 1 : 0;
    for (const std::size_t at : triangles)
      input.numbers.insert(input.numbers.end(), {face[at].x, face[at].y, face[at].z});
  }
  if (too_small > 0)
    request.add_note(
        input, fmt::format("skipped {} with fewer than 3 corners", counted(too_small, "face")));
  if (crossing > 0)
    request.add_note(input, fmt::format("the outline crosses itself in {}, whose triangles may "
                                        "leave it. Export the mesh as triangles",
                                        counted(crossing, "face")));
  return input;
}

}  // namespace

Input mesh_to_input(const ReadRequest& request, const Mesh& mesh) {
  return request.kind == InputKind::triangles ? from_faces(request, mesh)
                                              : from_vertices(request, mesh);
}

}  // namespace warpwalk
