// The warp, line and lane that a frame shows.
#pragma once

#include <bit>
#include <memory>
#include <optional>
#include <string>

#include "app/views/frame.hpp"
#include "gpu/model/warp_lines.hpp"

namespace warpwalk {

inline bool has_lane(LaneMask mask, int lane) { return (mask >> lane & 1U) != 0; }
inline int count_lanes(LaneMask mask) { return std::popcount(mask); }

struct WarpPosition {
  /// Null while they are being found, and if the step has none.
  std::shared_ptr<const WarpLines> lines;
  std::string why_none;  ///< Empty while they are being found.
  RowRange step_rows;
  int row = -1;             ///< The last that is done, which may be in an earlier step; or -1.
  bool is_at_line = false;  ///< Otherwise the whole step is done, by all warps.
  std::optional<int> lane;

  explicit operator bool() const { return lines != nullptr; }
  /// The row that has just run. Null if the whole step is shown, or none of it.
  const WarpRow* current() const {
    return is_at_line && row >= step_rows.first ? &lines->rows[row] : nullptr;
  }
};

bool shows_warp_view(const State& state);
/// Replaces the views with the warp view, or brings them back.
void show_warp_view(State& state, bool shown);

/// The chosen warp's lines, if they are known and cover `step`.
WarpPosition ask_for_warp(const State& state, Session& session, int step);
/// Has no lines unless the warp view, the PTX or a line is shown.
WarpPosition warp_position(const Frame& frame);

void go_to_row(State& state, const WarpLines& lines, int row);
void choose_lane(State& state, const WarpLines& lines, int lane);

/// The row's source line without its indentation, or its instruction if the PTX has no lines.
std::string code_of(const RunInfo& run, const WarpLines& lines, int row);
/// "add()"
std::string function_of(const WarpLines& lines, int row);
/// "40%". Only none is 0%, and only all is 100%.
std::string format_share(double share);

}  // namespace warpwalk
