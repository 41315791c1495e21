// Draws the strips of the warp view: a line's code at the left, and its lanes at the right.
#pragma once

#include "app/views/warp/lane_values.hpp"
#include "app/views/warp/layout.hpp"
#include "app/views/warp/position.hpp"

namespace warpwalk {

/// What a lane does in a row.
enum class LaneState : std::uint8_t { active, read, write, together, masked, left_loop, returned };

/// `strength` below 1 fades it into the background.
void draw_lane(Rect cell, LaneState state, float strength = 1);

class StripPainter {
 public:
  /// `left` is that of the view.
  StripPainter(const Frame& frame, const WarpPosition& at, LaneColumns columns, float left);

  /// `box` is as wide as the view.
  void draw(const WarpStrip& strip, Rect box) const;
  float exchange_height(int row) const;
  /// For a tooltip.
  std::string describe(int row, std::optional<int> lane) const;

 private:
  float strength_of(int row) const { return row > at_.row ? 0.42F : 1; }
  /// The part of `box` for a row's text, and the lines of the calls that it is in.
  Rect text_box(Rect box, int row) const;
  void write_count(Rect box, LaneMask lanes, Colour colour) const;
  void write_branch(Rect box, RowRange range) const;
  void draw_code(Rect box, int row) const;
  void draw_row(Rect box, int row) const;
  void draw_exchange(Rect box, int row) const;
  void draw_pass(Rect box, const WarpStrip& strip) const;
  void draw_fold(Rect box, const WarpStrip& strip) const;

  const Frame& frame_;
  const WarpPosition& at_;
  const WarpLines& lines_;
  LaneColumns columns_;
  Font code_font_;
};

}  // namespace warpwalk
