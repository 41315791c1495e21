// The array view: any buffer, zooming like a map from a density image to numbered cells.
#pragma once

#include <optional>

#include "app/views/bars.hpp"

namespace warpwalk {

/// The room beside the cells, which the array and flow views share so that their columns line up.
struct Gutters {
  float left;
  float right;
};

class ArrayView {
 public:
  void draw(Frame& frame, Rect area, Gutters gutters);

 private:
  /// A bar that is being dragged to a new height.
  struct Drag {
    CellId cell;
    Interval axis;  ///< As it was at the start: the axis follows the values, and would run away.
    bool whole;
    std::optional<CellId> origin;
  };

  void handle_drag(Frame& frame, const ui::Pointer& pointer, const Bars& bars,
                   const ArrayQuery::Answer& array);

  std::optional<Drag> drag_;
  bool panning_ = false;
};

}  // namespace warpwalk
