// The parts of buffers that a copy or a fill moves.
#pragma once

#include <vector>

#include "app/sources/recordings/program/program_buffers.hpp"

namespace warpwalk {

/// A range for each pair of buffers. Memory that is in no buffer counts as the host's. Empty if the
/// rows cross between buffers and are too many to list.
std::vector<CopiedRange> copied_ranges(int call, const format::Transfer& transfer,
                                       const ProgramBuffers& buffers);

}  // namespace warpwalk
