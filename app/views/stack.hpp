// The step's caption, over the chosen views.
#pragma once

#include <map>
#include <tuple>

#include "app/views/registry.hpp"

namespace warpwalk {

class ViewStack {
 public:
  static constexpr float caption_height = 60;

  static void draw_caption(Frame& frame, Rect area);
  /// Draws this step's first finding, if any, at the top of `area`, and removes the used height.
  static void draw_finding(const Frame& frame, Rect& area);
  /// `marked` has the colour markup that `StepText` describes.
  static void write_caption(Rect area, const std::string& marked);
  /// With a colour for each byte.
  static void write_caption(Rect area, const std::string& plain, std::span<const Colour> colours);
  void draw_views(Frame& frame, Rect area);

  struct PlacedView {
    const char* name;
    Rect box;
    Gutters gutters;
  };

 private:
  /// A run's input is drawn where the last run's views were, so that a new setting moves nothing.
  /// Returns false if none of those can show it.
  bool draw_in_last_layout(Frame& frame, Rect area);

  std::vector<PlacedView> layout_;
  std::tuple<std::string, Vec2, Vec2> layout_for_;      ///< The run's name, and the area.
  std::map<std::string, std::unique_ptr<View>> views_;  ///< By name, from their first use.
};

}  // namespace warpwalk
