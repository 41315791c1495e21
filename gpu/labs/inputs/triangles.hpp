// Makes a lab's buffer of triangles, from a mesh or from a generator.
#pragma once

#include <string>
#include <vector>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

std::vector<std::string> triangle_distributions();

void add_triangles(InputSetup& made);

}  // namespace warpwalk
