// The panel above the views that says how the run differs from expected files or a second run.
#pragma once

#include <memory>
#include <string>

#include "app/views/difference_picture.hpp"

namespace warpwalk {

/// Two settings of a lab are usually compared by eye, so there it takes a tolerance to ask for it.
inline bool shows_difference_of_runs(const State& state) {
  return state.against && (state.against->other != nullptr || state.tolerance);
}

class DifferencePanel {
 public:
  /// Draws at the top of `area`, if anything is being compared, and removes the used height.
  /// Returns whether it shows a picture.
  bool draw(Frame& frame, Rect& area);

 private:
  struct Choice {
    const DrawableComparisons* all;
    const DrawableComparisons::Item* item;
    bool is_of_runs;

    std::string title() const;
  };

  void draw_header(Frame& frame, Rect& area, const std::vector<Choice>& choices,
                   const Choice* shown);
  void draw_body(Frame& frame, Rect area, const DrawableComparisons::Item& item);

  std::string chosen_;  ///< The title of the comparison that the user picked.
  DifferencePicture picture_;
  std::shared_ptr<RunLoader> loader_;
};

}  // namespace warpwalk
