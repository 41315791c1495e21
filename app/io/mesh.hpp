// The vertices and faces that the mesh readers produce, and their conversion to a lab's input.
#pragma once

#include <cstddef>
#include <vector>

#include "app/io/readers.hpp"

namespace warpwalk {

struct Mesh {
  std::vector<double> vertices;         ///< x, y and z, in the order of the file.
  std::vector<long long> corners;       ///< The vertex indices, from 0, of one face after another.
  std::vector<std::size_t> face_sizes;  ///< The number of corners of each face.
};

/// Triangles if the lab wants those, and else the vertices.
Input mesh_to_input(const ReadRequest& request, const Mesh& mesh);

}  // namespace warpwalk
