// Finds the lines of a kernel that add what they read.
#pragma once

#include <map>
#include <vector>

#include "gpu/analysis/trace.hpp"

namespace warpwalk {

/// The terms of each write that is a sum, as positions in `Trace::accesses`. A line adds if every
/// value that it wrote is the sum of what its thread had read, and not all of those are copies.
/// A sum with a zero is thus still a sum.
std::map<int, std::vector<int>> find_sums(const Timeline& timeline, const Trace& trace);

}  // namespace warpwalk
