// A range of a buffer as bars, above cells that show their numbers if they are wide enough.
#pragma once

#include "app/views/frame.hpp"
#include "app/views/marks.hpp"

namespace warpwalk {

class Bars {
 public:
  /// `area` holds the bars and, below them, the values and the indices.
  Bars(Frame& frame, Rect area, Zoom zoom, const ArrayQuery::Answer& array);

  float cell_width() const { return plot_.width() / static_cast<float>(count_); }
  bool shows_numbers() const { return labelled_ > 0.99F; }
  /// The area of the bars, or of a density image.
  Rect plot() const { return plot_; }
  float x_of(double cell) const { return plot_.across((cell - first_) / count_); }
  float y_of(double number) const;
  /// The cell under an x, if it exists.
  std::optional<int> cell_at(float x) const;

  void draw_axes() const;
  /// `activity` may be null.
  void draw_cells(const ActivityQuery::Answer* activity) const;
  void draw_selection() const;
  /// Shows the name of the cell under the mouse, highlights its lines, and selects it on a click.
  void handle_pointer(const ui::Pointer& pointer, const ActivityQuery::Answer* activity) const;

 private:
  struct Marks {
    bool read = false;
    bool written = false;
    bool lit = false;
  };

  Rect column(double cell) const;
  void draw_bar(double place, double number) const;
  void draw_label(int index, Marks marks) const;

  Frame& frame_;
  const ArrayQuery::Answer& array_;
  const BufferInfo& info_;
  Rect area_;
  Rect plot_;
  double first_;
  double count_;
  CellLabels labels_;
  float labelled_;  ///< From 0 to 1, as the cells grow wide enough for their numbers.
};

}  // namespace warpwalk
