// What the pipeline view asks: a picture of each buffer of a pass, and a few cells of each.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "app/worker/queries/pipeline_moves.hpp"
#include "app/worker/queries/pipeline_plan.hpp"
#include "gpu/analysis/profile.hpp"
#include "gpu/raster/picture.hpp"

namespace warpwalk {

/// The visible cells of one buffer, reduced to what the screen can show.
struct RowPicture {
  /// Two pictures with equal keys are the same.
  struct Key {
    int buffer = -1;
    int content = 0;  ///< Minus the step, while a launch is changing it.
    CellRange cells;
    int width = 0;
    int height = 0;  ///< Of the density image; 0 for none.

    bool operator==(const Key&) const = default;
  };

  Key key;
  std::vector<Slice> slices;
  std::optional<Interval> range;  ///< `nullopt` if no cell holds a number.
  Interval axis;
  Cells cells;  ///< Empty unless each is a few pixels wide.
  std::shared_ptr<const Picture> density;
};

struct PipelineRow {
  enum class Style : std::uint8_t {
    values,  ///< Coloured by value, as a density image once they are many.
    share,   ///< It holds only 0 and 1.
    curve,
    blocks,  ///< A cell stands for a block of the input.
    single,
  };

  int buffer = -1;
  int in_place_of = -1;  ///< For a shared array: the buffer that its launch has yet to write.
  Style style = Style::curve;
  int length = 0;
  /// The input's cells to each of its own; 0 if it does not line up with the input.
  double pitch = 0;
  double first = 0;  ///< With `count`, the cells that the whole width of the view spans.
  double count = 1;
  float top = 0;  ///< With `bottom`, a share of the height.
  float bottom = 0;
  bool read = false;
  bool written = false;
  bool to_come = false;                       ///< A later stage of this pass writes it.
  std::shared_ptr<const RowPicture> picture;  ///< Null if it does not exist yet.
  Cells lens;
};

/// The rows of the latest answer, which the next one need not read again. Only the worker's thread
/// uses it, and it owns no device memory.
struct RowPictureCache {
  struct Row {
    std::weak_ptr<const RowPicture> picture;
    Cells lens;
  };

  std::weak_ptr<const RunInfo> run;
  std::vector<Row> rows;
};

struct PipelineQuery {
  struct Answer {
    std::vector<PipelineRow> rows;
    PipelinePlan::Link link = PipelinePlan::Link::none;
    bool linked = false;  ///< The stage that makes the link has run.
    int source = 0;       ///< The row that the lens and the ribbons count their cells in.
    int lens_cell = 0;
    CellRange lens;
    Moves ranges;  ///< Where the link is one of ranges.
  };
  static constexpr Priority priority = Priority::picture;
  static constexpr Validity validity = Validity::step;

  std::shared_ptr<RowPictureCache> cache;
  Zoom zoom;
  int width = 1;
  int height = 1;
  int most_rows = 8;
  bool ribbons = true;
  std::optional<double> lens;  ///< As a share of the length; nothing to leave it to the query.
  int lens_cells = 0;
  /// In a zoomed view, the place in the result at which the visible values start.
  std::optional<int> result_first;

  bool operator==(const PipelineQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
