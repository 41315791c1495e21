// The step's caption, over the chosen views.
#pragma once

#include "app/views/digits.hpp"
#include "app/views/flow.hpp"
#include "app/views/space.hpp"
#include "app/views/text.hpp"
#include "app/views/threads.hpp"

namespace warpwalk {

class ViewStack {
 public:
  static constexpr float caption_height = 60;

  static void draw_caption(Frame& frame, Rect area);
  /// Cuts room for this step's first finding off the top of `area`, if it has one.
  static void draw_finding(const Frame& frame, Rect& area);
  /// `marked` has the marks of colour that `StepText` describes.
  static void write_caption(Rect area, const std::string& marked);
  void draw_views(Frame& frame, Rect area);

 private:
  void draw_view(Frame& frame, View view, Rect area, Gutters gutters);

  ArrayView array_;
  DigitsView digits_;
  FlowView flow_;
  TextView text_;
  SpaceView space_;
  ThreadsView threads_;
};

}  // namespace warpwalk
