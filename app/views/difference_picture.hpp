// The picture of which cells of a buffer differ, with the first and the worst of them marked.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/state/comparison.hpp"
#include "app/views/frame.hpp"

namespace warpwalk {

/// The colour of each severity in `map`.
std::vector<Colour> severity_colours(const DifferenceMap& map);

/// It keeps the zoom, for as long as the array's rows and columns stay the same.
class DifferencePicture {
 public:
  /// The height that it can use at this width, if there is that much room.
  static float wanted_height(const DifferenceMap& map, float width);

  /// `item` has a map. Returns the cell that was clicked.
  std::optional<int> draw(Frame& frame, Rect area, const DrawableComparisons::Item& item);

  bool is_zoomed() const { return zoom_ > 1; }
  void fit() { zoom_ = 1; }
  /// Moves a cell into view, and with `closely` zooms until its number can be read.
  void show(int cell, bool closely) { wanted_ = {cell, closely}; }

 private:
  struct WantedCell {
    int cell;
    bool closely;
  };

  void steer(const ui::Pointer& pointer, Rect box);

  glm::dvec2 sides_{0};  ///< Columns and rows.
  double zoom_ = 1;
  glm::dvec2 centre_{0};  ///< In cells.
  std::optional<WantedCell> wanted_;
};

}  // namespace warpwalk
