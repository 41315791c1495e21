// The parts of the pipeline view, and where its rows and cells are.
#pragma once

#include <optional>

#include "app/views/marks.hpp"
#include "app/views/pipeline_plot.hpp"
#include "app/worker/queries/pipeline.hpp"
#include "app/worker/queries/pipeline_block.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {

struct PipelineLayout {
  const PipelineQuery::Answer& pipeline;
  Rect plot;
  float labels_left;

  const PipelineRow& source() const { return pipeline.rows[pipeline.source]; }
  const PipelineRow& result() const { return pipeline.rows.back(); }
  bool is_result(const PipelineRow& row) const {
    return pipeline.link != PipelinePlan::Link::none && &row == &result();
  }
  Rect box(const PipelineRow& row) const {
    return {plot.left, std::round(plot.top + row.top * plot.height()), plot.right,
            std::round(plot.top + row.bottom * plot.height()) - 5};
  }
  /// Between the last row and the one above it.
  Rect gap() const {
    return {plot.left, box(*(pipeline.rows.end() - 2)).bottom + 1, plot.right, box(result()).top};
  }
  float x_of(const PipelineRow& row, double cell) const {
    return plot.across((cell - row.first) / row.count);
  }
  double cell_at(const PipelineRow& row, float x) const {
    return row.first + plot.share_at(x) * row.count;
  }
};

/// One for each row; null where a row has no slices to plot.
using RowPlots = std::vector<std::shared_ptr<const RowPlot>>;

/// "2,048", but "2²⁰" where the digits would not fit beside a row.
inline std::string format_cells(std::int64_t count) {
  return count < 100'000 ? format_count(count) : format_power(count);
}

/// Of a row's name: whether this step reads it, writes it, or neither.
Colour pipeline_row_colour(const PipelineRow& row);

/// `known` are the plots of the last frame, and `earlier` those of the step that was shown before.
RowPlots draw_pipeline_rows(const Frame& frame, const PipelineLayout& layout, const RowPlots& known,
                            const RowPlots& earlier);

/// `moves` is null while they are not yet known.
void draw_pipeline_ribbons(const Frame& frame, const PipelineLayout& layout, const Moves* moves);
/// Every other ribbon's cells are tinted in the rows above it.
void draw_pipeline_stripes(const PipelineLayout& layout, const Moves& moves);

/// A cell with its number, coloured by value if there is an axis. A click selects it.
void draw_pipeline_cell(Frame& frame, Rect box, CellId cell, const Value& value,
                        const CellLabels& labels, std::optional<Interval> axis, bool dim = false);

void draw_pipeline_lens(Frame& frame, const PipelineLayout& layout, Rect panel, const Moves* moves);

/// The rounds of one block. Returns the share of its cells that was clicked, if any.
std::optional<double> draw_pipeline_block(Frame& frame, Rect panel, float cells_left,
                                          const BlockRoundsQuery::Answer& block);

}  // namespace warpwalk
