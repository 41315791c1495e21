// How a value, an axis and a zoom look and behave, the same in every view.
#pragma once

#include <string>

#include "app/views/frame.hpp"

namespace warpwalk {

/// Where a number lies in a range, from 0 to 1; the middle if the range is a single number.
float share_of(double number, Interval range);

/// The colour of a number in the colour map, or the colour of NaN or of an infinity.
Colour colour_of(double number, Interval range);

/// One field of a value, in at most `characters` if that can be done.
std::string cell_text(const BufferInfo& info, const Value& value, int field, int characters);

/// The numbers in a row of cells. Either all of them fit, in one font, or none is written.
class CellLabels {
 public:
  /// `width` is that of one cell. `info` must outlive this.
  CellLabels(const BufferInfo& info, std::span<const Value> values, int field, float width,
             Font largest = Font::code);

  bool are_shown() const { return characters_ > 0; }
  void write(Rect box, const Value& value, Colour colour) const;

 private:
  const BufferInfo* info_;
  int field_;
  Font font_ = Font::tiny;
  int characters_ = 0;
};

/// The title, or as many of its last words as fit.
std::string_view fitting_title(std::string_view title, float width);

/// Outlines a cell in red, with a warning sign, if it has a finding in this step.
void mark_if_has_finding(const Frame& frame, CellId cell, Rect box);

/// Labels the cells of [first, first + count) at round numbers, along the top of `box`.
void draw_index_axis(Rect box, double first, double count, int length);

/// Applies the wheel, and a sideways drag if `pans`. `cells` is the whole length.
void apply_mouse(Zoom& zoom, const ui::Pointer& pointer, Rect box, double cells, bool pans = true);

/// The wheel zooms. A drag orbits, or pans if the scene is flat or Shift is held.
void apply_mouse(Camera& camera, const ui::Pointer& pointer, Rect box, bool flat);

/// The zoom of a view that can show only a limited number of columns. Of a longer range it shows a
/// few columns around the selection.
class VisibleRange {
 public:
  /// Also applies the mouse.
  Zoom follow(Frame& frame, const ui::Pointer& pointer, Rect box, double columns);
  /// "cells 0 to 31 of 4,096", or just the noun if that is all of them.
  static std::string describe(Zoom zoom, double columns, std::string_view noun);

 private:
  double focus_ = 0;
};

/// The control that picks the buffer, and its field, of the array view and the table.
void choose_buffer(Frame& frame, Rect box, int shown);
void choose_field(Frame& frame, Rect box, int buffer);

}  // namespace warpwalk
