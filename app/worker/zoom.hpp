// The visible part of a buffer, as fractions of its length, so that it survives a change of size.
#pragma once

#include <algorithm>

namespace warpwalk {

struct Zoom {
  double begin = 0;
  double width = 1;

  bool operator==(const Zoom&) const = default;
  double end() const { return begin + width; }
  bool is_whole() const { return width >= 1; }

  /// `share` is a fraction of the visible width.
  void pan(double share) { begin = std::clamp(begin + share * width, 0.0, 1 - width); }

  /// Zooms around `anchor`, a fraction of the view. `cells` is the buffer's length.
  void scale(double factor, double anchor, double cells) {
    constexpr double fewest_cells = 4;
    const double scaled = std::clamp(width * factor, std::min(fewest_cells / cells, 1.0), 1.0);
    begin += (width - scaled) * anchor;
    width = scaled;
    pan(0);
  }

  void centre_on(double share) {
    begin = share - width / 2;
    pan(0);
  }

  /// Moves only if `share` is out of view.
  void reveal(double share) {
    if (share < begin || share > end()) centre_on(share);
  }
};

}  // namespace warpwalk
