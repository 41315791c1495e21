// What the build generates from the labs' folders: see cmake/labs.cmake.
#pragma once

#include <string_view>
#include <vector>

#include "gpu/runtime/launch.hpp"

namespace warpwalk {

class Recorder;
struct Lab;

struct CompiledVariant {
  Backend backend;
  std::string_view lab;
  std::string_view name;
  void (*host)(Recorder&);
};

std::vector<CompiledVariant> compiled_variants();

/// Calls `NAME_lab()`, of each lab's lab.cpp, in the order of the list of labs.
std::vector<Lab> declared_labs();

}  // namespace warpwalk
