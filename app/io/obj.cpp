// Reads the vertices and faces of a Wavefront OBJ file. Materials are not looked for.
#include <tiny_obj_loader.h>

#include <sstream>

#include "app/io/readers.hpp"

namespace warpwalk {

Mesh read_obj(const Reading& reading) {
  struct Building {
    const Reading& reading;
    Mesh mesh;
  } building{reading, {}};

  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = [](void* context, double x, double y, double z, double /*w*/) {
    auto& [file, mesh] = *static_cast<Building*>(context);
    if (mesh.vertices.size() % 0x4000 == 0) file.progress.report("Reading the file", -1);
    mesh.vertices.insert(mesh.vertices.end(), {x, y, z});
  };
  callbacks.index_cb = [](void* context, tinyobj::index_t* indices, int count) {
    Mesh& mesh = static_cast<Building*>(context)->mesh;
    std::vector<long long> polygon;
    for (int corner = 0; corner < count; ++corner) {
      // Counted from 1, or back from the latest vertex.
      const long long index = indices[corner].vertex_index;
      polygon.push_back(index < 0 ? std::ssize(mesh.vertices) / 3 + index : index - 1);
    }
    mesh.add_polygon(polygon);
  };

  std::string storage;
  std::istringstream text{std::string(as_utf8(reading.bytes, storage))};
  std::string warnings;
  std::string errors;
  if (!tinyobj::LoadObjWithCallback(text, callbacks, &building, nullptr, &warnings, &errors))
    reading.refuse(errors);
  return std::move(building.mesh);
}

}  // namespace warpwalk
