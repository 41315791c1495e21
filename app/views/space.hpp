// The space view: points or triangles, coloured by node, under their cells and split planes.
#pragma once

#include <optional>
#include <set>

#include "app/views/spatial_overlays.hpp"
#include "app/worker/queries/space.hpp"

namespace warpwalk {

class SpaceView {
 public:
  void draw(Frame& frame, Rect area);

 private:
  void draw_header(Frame& frame, Rect& area, const Reply<SpaceQuery>& space);
  void draw_planes(const Frame& frame, const OverlayPainter& overlay,
                   const Reply<SpaceQuery>& space);
  /// Returns whether the drag is a point's, and so not the camera's.
  bool drag_point(Frame& frame, const ui::Pointer& pointer, const OverlayPainter& overlay,
                  const Reply<SpaceQuery>& space);

  SearchOriginDrag search_origin_;
  bool cells_ = true;
  bool planes_ = true;
  std::optional<Box> framed_;  ///< Set while a point is dragged.
  int planes_at_ = -1;
  std::set<int> planes_now_;
  std::set<int> planes_before_;  ///< The nodes whose planes were there a step ago, and do not grow.
};

}  // namespace warpwalk
