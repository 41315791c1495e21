// A user's lab as something that can be run: compiled on demand, and kept at arm's length.
#pragma once

#include <memory>

#include "gpu/labs/lab.hpp"
#include "gpu/replay/delegate.hpp"

namespace warpwalk {

/// It and its runs belong to one thread, with which its processes end.
std::shared_ptr<Program> program_of(const Lab& lab);

}  // namespace warpwalk
