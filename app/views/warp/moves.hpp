// Stepping through a warp's lines.
#pragma once

#include <string_view>

#include "app/state/session.hpp"
#include "gpu/model/warp_lines.hpp"

namespace warpwalk {

/// Asks for a move. From a whole step, it also opens the warp view and chooses a lane.
void move_by_line(State& state, LineMove move);

/// Once in each frame: makes those of `State::line_moves` whose lines are known, and keeps the
/// position with the chosen warp. Throws `BadInput` if a named line does not exist.
void make_line_moves(State& state, Session& session);

/// The number in its step of the line that "12", "end", "TEXT" or "TEXT #2" names. Throws
/// `BadInput` if there is none.
int find_line(const RunInfo& run, const WarpLines& lines, int step, std::string_view name);

}  // namespace warpwalk
