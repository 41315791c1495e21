// Says of each row why its idle lanes are idle, which only the rows after it can tell.
#pragma once

#include <vector>

#include "gpu/ptx/walk/record.hpp"

namespace warpwalk::ptx::walk {

/// Call it for outer loops first. The `unfinished` lanes were in the loop when the record ended.
void mark_loop(std::vector<WarpRow>& rows, const WarpLoop& loop, int index, Lanes unfinished);
/// Lanes that return only wait at the function's end, as those that a last `if` masks do. The
/// source tells them apart.
void mark_returns(WalkRecord& record);
/// Finds the rows that part their lanes, and where those meet.
void mark_branches(std::vector<WarpRow>& rows);

}  // namespace warpwalk::ptx::walk
