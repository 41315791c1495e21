// The shapes that the slices of a pipeline's row come to. Only a row that changes needs new ones.
#pragma once

#include <memory>
#include <vector>

#include "app/ui/rect.hpp"
#include "app/worker/queries/pipeline.hpp"
#include "gpu/raster/colour.hpp"

namespace warpwalk {

/// All that decides a plot, besides its picture.
struct RowPlacement {
  enum class Form : std::uint8_t { image, curve, bars_by_value, bars, share };

  Form form = Form::bars;
  Rect plot;         ///< The whole width of the view.
  Rect box;          ///< The row's own part.
  Rect inner;        ///< What the axis spans.
  double first = 0;  ///< With `count`, the cells that `plot` spans.
  double count = 1;
  float scale = 1;  ///< Pixels to a unit.
  int marked = -1;  ///< A slice whose bar is never joined to another.
  float blend = 1;  ///< How far the heights have grown out of the earlier ones.

  bool operator==(const RowPlacement&) const = default;
};

struct RowPlot {
  /// One slice, or neighbours that together cover one rectangle of pixels.
  struct Box {
    Rect box;
    Colour of_value = 0;  ///< 0 where the row has one colour.
    bool is_marked = false;
    float radius = 0;
  };

  /// `earlier` is the row's plot at the step before, or null.
  RowPlot(const std::shared_ptr<const RowPicture>& picture, const RowPlacement& placement,
          const RowPlot* earlier);

  /// Whether plotting these would give the same again.
  bool is_plot_of(const std::shared_ptr<const RowPicture>& picture,
                  const RowPlacement& placement) const;
  Rect column(int slice) const;

  std::vector<Box> means;   ///< Bars, or the area under a curve.
  std::vector<Box> ranges;  ///< From the mean to the highest, or for a curve from the lowest.
  std::vector<std::vector<Vec2>> lines;  ///< A curve breaks at a slice with no number.
  std::vector<int> not_finite;           ///< The slices that have a NaN or an infinity.
  bool rises = false;                    ///< Whether a curve ascends, and never falls.
  double mean = 0;                       ///< Of all the cells, if they are integers.

 private:
  float height_of(double number) const;
  float y_of(float height) const;
  void measure(const RowPicture& picture, const RowPlot* earlier);
  void add_box(std::vector<Box>& boxes, const Box& next) const;
  void plot_bars(const std::vector<Slice>& slices);
  void plot_curve(const std::vector<Slice>& slices);

  std::weak_ptr<const RowPicture> picture_;  ///< Weak, since it may own device memory.
  RowPlacement placement_;
  Interval axis_;
  double per_unit_;           ///< Of the axis, in heights of the row.
  std::vector<float> edges_;  ///< Of the slices.
  /// With `high_heights_`, of each slice, from 0 to 1. Those of the next step grow out of them.
  std::vector<float> mean_heights_;
  std::vector<float> high_heights_;
};

}  // namespace warpwalk
