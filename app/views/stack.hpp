// The step's caption, over the chosen views.
#pragma once

#include <map>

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

 private:
  std::map<std::string, std::unique_ptr<View>> views_;  ///< By name, from their first use.
};

}  // namespace warpwalk
