// The array view's queries: a range of a buffer, and the step's accesses to it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/worker/query.hpp"
#include "app/worker/query_context.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

/// Round numbers that enclose `values`, and 0 too unless that would flatten them.
Interval round_axis(Interval values);

/// A step of 1, 2 or 5 times a power of ten, at or above `least`.
double round_step(double least);

struct ArrayQuery {
  struct Answer {
    int field = 0;
    int length = 0;
    double extent = 1;  ///< The cells that the whole zoom spans: more than `length`, to line up.
    Summary summary;
    Interval axis;
    /// The values, if each has a pixel column to itself; otherwise only which cells `density` has.
    Cells cells;
    int count = 0;
    std::shared_ptr<const Picture> density;
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::string buffer;
  int field = 0;
  Zoom zoom;
  int width = 1;
  int height = 1;
  int most_cells = 0;  ///< More than this are drawn as a density image.
  int bins = 0;        ///< If it is above `height`, the image is merged from this many rows.

  bool operator==(const ArrayQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

/// One access to a cell that is in view.
struct Touch {
  int index;
  Place place;
  bool writes;
  unsigned block;
  int thread;
};

/// Those of the warp's line that the context is at.
std::vector<Touch> touches_at_line(QueryContext& context, const Cells& cells);

/// Null if the step has no trace, or does not use the cells' buffer.
std::shared_ptr<const Trace> trace_of(QueryContext& context, int step, const Cells& cells);

/// For a source with no trace: a write for each cell that differs from the step before.
std::vector<Touch> changes_of(QueryContext& context, int step, const Cells& cells);

/// The accesses that a step made to some cells.
std::vector<Touch> touches_of(const Trace& trace, int barriers, const Cells& cells);

struct ActivityQuery {
  /// The animation of a cell's bar when the step is entered.
  struct Motion {
    double from;                  ///< The position that it moves from, in cells of this buffer.
    std::optional<Value> before;  ///< What it grows or shrinks from, if it is not a plain copy.
  };
  struct Answer {
    int buffer = -1;
    std::vector<Touch> touches;
    std::map<int, Motion> motions;
  };
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::step;

  std::string buffer;
  Zoom zoom;
  int direction = 0;  ///< -1 if the step is entered from the one after it.

  bool operator==(const ActivityQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
