// What a view is. To add one, write NAME.cpp with `NAME_view()`, and list it in registry.cpp.
#pragma once

#include <memory>

#include "app/views/frame.hpp"

namespace warpwalk {

/// The margins beside the cells. Stacked views all use the widest, so that their columns line up.
struct Gutters {
  float left = 68;
  float right = theme::view_padding;
};

/// A view takes the height that it needs, if it has one, and otherwise a share of what is left.
struct ViewSize {
  float fixed = 0;
  float weight = 0;
  /// Above 0: the share of the width that it takes in a column at the right of the others.
  float side = 0;
};

/// Whether the views are wide enough for a column at the right of them all.
inline bool has_side_room(Rect area) { return area.width() >= 640; }

/// One instance for each run on the screen. It keeps only what concerns the mouse and scrolling.
class View {
 public:
  virtual ~View() = default;

  /// `area` is that of all the views.
  virtual ViewSize size(const Frame& /*frame*/, Rect /*area*/) const { return {.weight = 1}; }
  virtual Gutters gutters(const Frame& /*frame*/) const { return {}; }
  virtual void draw(Frame& frame, Rect area, Gutters gutters) = 0;
};

struct ViewType {
  const char* name;
  const char* title;
  std::unique_ptr<View> (*make)();
  /// Whether the run has anything for it to show.
  bool (*applies)(const RunInfo&);
  /// Whether it is shown by default, beside the `special` views. Null for a special view: one that
  /// is shown whenever it applies.
  bool (*is_default)(const RunInfo&, const ViewSet& special) = nullptr;
};

template <class Kind>
std::unique_ptr<View> make_view() {
  return std::make_unique<Kind>();
}

/// Whether every cell of the input can have its own column, with wires.
inline bool is_small(const RunInfo& run) { return run.timeline->primary_length() <= 128; }

inline bool works_in_place(const Timeline& timeline) {
  return std::ranges::any_of(timeline.stages,
                             [&](const Stage& stage) { return stage.may_write(timeline.primary); });
}

/// Whether the run is a small sort whose threads exchange keys in place.
inline bool shows_a_network(const RunInfo& run) {
  return is_small(run) && run.can.trace && run.timeline->find(Role::tags) >= 0 &&
         std::ranges::any_of(run.timeline->stages, [&](const Stage& stage) {
           return stage.is_instrumented() && stage.may_write(run.timeline->primary);
         });
}

}  // namespace warpwalk
