// What the build generates from the labs' folders: see cmake/labs.cmake.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gpu/base/embedded.hpp"
#include "gpu/device/launch.hpp"

namespace warpwalk {

class Recorder;
struct Lab;

struct CompiledVariant {
  Backend backend;
  std::string_view lab;
  std::string_view name;  ///< The name of the variant, or of the fault that patches it.
  void (*host)(Recorder&);
  std::string_view ptx;  ///< Its name among `embedded_ptx`.
};

std::vector<CompiledVariant> compiled_variants();

/// Paths are relative to gpu/labs/.
std::span<const EmbeddedFile> embedded_variants();
std::span<const EmbeddedFile> embedded_faults();
/// Each file that a fault patches, as FAULT/LAB/FILE, with "+|" or "-|" before a changed line.
std::span<const EmbeddedFile> embedded_differences();

/// Compressed, as LAB.zst and LAB_faults.zst.
std::span<const EmbeddedFile> embedded_ptx();

/// Calls `NAME_lab()` from each lab's lab.cpp, in the order of the list of labs.
std::vector<Lab> declared_labs();

}  // namespace warpwalk
