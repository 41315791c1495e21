// Finds where a routine's variables are, and at which instructions they get their values.
#pragma once

#include <span>

#include "gpu/ptx/walk/code.hpp"
#include "gpu/ptx/walk/listing.hpp"

namespace warpwalk::ptx::walk {

/// `sites` are those of the routine, and already have their scopes.
void bind_variables(const Kernel& kernel, const Routine& routine, const Listing& listing,
                    RoutineCode& code, std::span<Site> sites);

}  // namespace warpwalk::ptx::walk
