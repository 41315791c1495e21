// Finds the assignments of the source that have no instructions.
//
// Even with -G, nvcc drops an assignment whose value is never used. The variable's register then
// keeps the value from before, which must not be shown as the variable's.
#pragma once

#include <span>

#include "gpu/ptx/walk/code.hpp"

namespace warpwalk::ptx::walk {

/// Fills in `dropped_lines`. `sites` are those of the routine, and have their bindings.
void find_dropped_assignments(RoutineCode& code, std::span<const Site> sites,
                              std::span<const SourceFile* const> files);

}  // namespace warpwalk::ptx::walk
