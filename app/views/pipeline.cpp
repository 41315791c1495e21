// The pipeline view: the buffers that a result passes through, lined up by cell, over a lens.
#include "app/views/pipeline.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/views/pipeline_parts.hpp"
#include "app/views/view.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

class PipelineView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 4}; }
  Gutters gutters(const Frame& /*frame*/) const override { return {132}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  void draw_rows(const Frame& frame, const PipelineLayout& layout);
  void draw_panel(Frame& frame, const PipelineLayout& layout, Rect panel, const Moves* moves,
                  const BlockRoundsQuery::Answer* block);
  const BlockRoundsQuery::Answer* ask_block(Frame& frame, const PipelineQuery::Answer& pipeline);
  void handle_pointer(Frame& frame, const PipelineLayout& layout, const ui::Pointer& pointer);
  void follow_selection(const Frame& frame, const PipelineLayout& layout, const Moves* moves);

  std::shared_ptr<RowPictureCache> cache_ = std::make_shared<RowPictureCache>();
  bool shows_ribbons_ = true;
  bool shows_lens_ = true;
  std::optional<double> lens_;  ///< A share of the length.
  bool drags_lens_ = false;
  std::optional<CellId> followed_;  ///< The selection that the lens last went to.
  std::int64_t block_ = 0;          ///< The shared choice of a block, as it was last seen.
  std::optional<int> result_first_;
  int step_ = -1;
  RowPlots plots_;
  RowPlots earlier_plots_;  ///< At the step that was shown before.
};

/// The cells of the input that each block stands for; 0 unless the step shows a shared array.
double columns_per_block(const Frame& frame, const PipelineQuery::Answer& pipeline) {
  for (const PipelineRow& row : pipeline.rows) {
    if (row.in_place_of >= 0)
      return row.pitch * frame.timeline.cells_per_block(frame.step, row.buffer);
  }
  return 0;
}

/// A launch may write a buffer in only one of its rounds. The block's trace says in which.
PipelineQuery::Answer narrowed_to_round(PipelineQuery::Answer pipeline,
                                        const BlockRoundsQuery::Answer* block) {
  for (PipelineRow& row : pipeline.rows) {
    if (block == nullptr || !block->traced) break;
    row.written = block->written.contains(row.buffer);
    row.read = !row.written && block->read.contains(row.buffer);
  }
  return pipeline;
}

void PipelineView::draw_rows(const Frame& frame, const PipelineLayout& layout) {
  if (std::exchange(step_, frame.step) != frame.step) earlier_plots_ = plots_;
  plots_ = draw_pipeline_rows(frame, layout, plots_, earlier_plots_);
}

/// The block under the line. Dragging the line chooses it for the other views too.
const BlockRoundsQuery::Answer* PipelineView::ask_block(Frame& frame,
                                                        const PipelineQuery::Answer& pipeline) {
  const double span = columns_per_block(frame, pipeline);
  if (span <= 0) return nullptr;
  if (const std::int64_t chosen = frame.state.threads.block;
      std::exchange(block_, chosen) != chosen)
    lens_ = (static_cast<double>(chosen) + 0.5) * span / frame.timeline.primary_length();
  const double place = (pipeline.lens_cell + 0.5) / span;
  if (drags_lens_)
    block_ = frame.state.threads.block =
        std::min(static_cast<std::int64_t>(place), frame.stage()->grid.count() - 1);
  const auto block =
      frame.session.ask(BlockRoundsQuery{static_cast<int>(place), place - std::floor(place)});
  return block && block->buffer >= 0 ? block.answer : nullptr;
}

void PipelineView::draw_panel(Frame& frame, const PipelineLayout& layout, Rect panel,
                              const Moves* moves, const BlockRoundsQuery::Answer* block) {
  const PipelineQuery::Answer& pipeline = layout.pipeline;
  const float x = layout.x_of(layout.source(), pipeline.lens_cell + 0.5);
  // Where cells are wide enough for numbers, a solid line would hide them.
  if (layout.plot.width() / layout.source().count < 16)
    draw::line({x, layout.plot.top}, {x, pipeline.linked ? layout.gap().top : panel.top},
               theme::selection, theme::wire);
  draw::fill(panel, with_alpha(theme::panel, 0.7F), 8);
  draw::outline(panel, theme::raised, 8);
  for (const float y : {layout.plot.top, panel.top}) draw::dot({x, y}, 3.5F, theme::selection);

  panel = {layout.labels_left, panel.top, layout.plot.right, panel.bottom};
  Rect header = panel.cut_top(30);
  const auto write_header = [&](const std::string& title, const std::string& note) {
    header.left = draw::text_in(header, Font::strong, theme::text, title) + 10;
    draw::text_in(header, Font::label, theme::muted,
                  note + (ui::shows_controls() ? " · drag the line to move it" : ""));
  };
  const double span = columns_per_block(frame, pipeline);
  if (span <= 0) {
    write_header("Lens", fmt::format("cells {} to {}", format_count(pipeline.lens.begin),
                                     format_count(pipeline.lens.end - 1)));
    return draw_pipeline_lens(frame, layout, panel, moves);
  }
  if (block == nullptr) return;
  const std::string active = block->traced
                                 ? counted(frame.stage()->block.count(), "thread") + " at work"
                                 : counted(std::ssize(block->cells.values), "cell") + " changed";
  write_header("Block " + format_count(block->block),
               fmt::format("{} · {} of {}", frame.run_info.labels[frame.step],
                           format_count(block->working), active));
  if (const auto along = draw_pipeline_block(frame, panel, layout.plot.left, *block))
    lens_ = (block->block + *along) * span / frame.timeline.primary_length();
}

void PipelineView::follow_selection(const Frame& frame, const PipelineLayout& layout,
                                    const Moves* moves) {
  if (!frame.selected || (frame.selected == followed_ && !frame.revealing)) return;
  CellId cell = *frame.selected;
  const auto& rows = layout.pipeline.rows;
  const auto row = std::ranges::find(rows, cell.buffer, &PipelineRow::buffer);
  if (row == rows.end()) return;
  double share = (cell.index + 0.5) * (row->pitch > 0 ? row->pitch / frame.timeline.primary_length()
                                                      : 1.0 / row->length);
  bool in_lens = row->pitch == layout.source().pitch && layout.pipeline.lens.contains(cell.index);
  if (layout.is_result(*row) && layout.pipeline.linked) {
    // The lens goes to where the value came from.
    if (moves == nullptr) return;
    in_lens = std::ranges::find(moves->in_lens, cell.index, &CellMove::to) != moves->in_lens.end();
    const auto ribbon = std::ranges::find_if(
        moves->ribbons, [&](const Ribbon& each) { return each.to.contains(cell.index); });
    std::optional<double> from;
    if (ribbon != moves->ribbons.end())
      from = ribbon->from.begin +
             (cell.index + 0.5 - ribbon->to.begin) / ribbon->to.count() * ribbon->from.count();
    if (!in_lens && frame.run_info.can.trace &&
        layout.pipeline.link == PipelinePlan::Link::scatter) {
      const Reply<PastQuery> past = frame.past();
      if (!past) return;
      for (const Read& read : past->history.empty() ? std::span<const Read>()
                                                    : std::span(past->history.front().sources)) {
        if (read.cell.buffer == layout.source().buffer) from = read.cell.index + 0.5;
      }
    }
    in_lens = in_lens || !from;
    share = from.value_or(0) / layout.source().length;
  }
  followed_ = cell;
  if (in_lens && lens_) return;
  if (!in_lens || !layout.is_result(*row)) lens_ = std::clamp(share, 0.0, 1.0);
  if (lens_) frame.state.zoom.reveal(*lens_);
}

void PipelineView::handle_pointer(Frame& frame, const PipelineLayout& layout,
                                  const ui::Pointer& pointer) {
  Zoom& zoom = frame.state.zoom;
  const float line = layout.x_of(layout.source(), layout.pipeline.lens_cell + 0.5);
  if (pointer.pressed) drags_lens_ = zoom.is_whole() || std::abs(pointer.at.x - line) < 10;
  drags_lens_ = drags_lens_ && (pointer.held || pointer.pressed);
  if (pointer.hovered && shows_lens_ && std::abs(pointer.at.x - line) < 10)
    ui::show_resize_cursor(true);
  if (drags_lens_ && pointer.dragging)
    lens_ = zoom.begin + std::clamp(layout.plot.share_at(pointer.at.x), 0.0, 1.0) * zoom.width;
  apply_mouse(zoom, pointer, layout.plot, std::max(frame.timeline.primary_length(), 1),
              !drags_lens_);
  if (!pointer.hovered || pointer.dragging) return;
  for (const PipelineRow& row : layout.pipeline.rows) {
    const double at =
        row.style == PipelineRow::Style::single ? 0 : layout.cell_at(row, pointer.at.x);
    if (!layout.box(row).contains(pointer.at) || row.picture == nullptr || at < 0 ||
        at >= row.length)
      continue;
    const CellId cell{row.buffer, static_cast<int>(at)};
    if (pointer.clicked) frame.select(cell);
    const Value* value = row.picture->cells.at(cell.index);
    ui::tooltip(frame.run_info.cell_name(frame.step, cell) +
                (value != nullptr ? " = " + frame.run_info.buffer(row.buffer).text(*value) : ""));
  }
}

/// In a zoomed view the result has the same scale, if the visible values all land within that.
std::optional<int> first_visible_result(const PipelineLayout& layout, const Moves& moves) {
  if (moves.ribbons.empty()) return std::nullopt;
  const int first = moves.ribbons.front().to.begin;
  return moves.ribbons.back().to.end - first <= layout.source().count + 2 * moves.group
             ? std::optional(first)
             : std::nullopt;
}

void PipelineView::draw(Frame& frame, Rect area, Gutters gutters) {
  Zoom& zoom = frame.state.zoom;
  ui::Header header(area, "Pipeline", theme::view_padding);
  if (!zoom.is_whole() && header.chip("Fit", false, "Shows the whole buffers (F).")) zoom = {};
  shows_lens_ ^= header.chip("Lens", shows_lens_, "Shows single cells, or one block’s rounds.");
  shows_ribbons_ ^= header.chip("Ribbons", shows_ribbons_, "Shows where the values move to.");

  const float lens_height = std::clamp(std::round(area.height() * 0.39F), 150.0F, 270.0F);
  const bool has_panel = shows_lens_ && area.height() >= 356;
  Rect panel = area.cut_bottom(has_panel ? lens_height + 8 : 0).inset(theme::view_padding / 2, 0);
  panel.bottom -= 8;
  const Rect plot{area.left + gutters.left, area.top + 14, area.right - gutters.right,
                  area.bottom - 6};
  // An offset can be as large as the length, and a cell of the lens has room for all its digits.
  const auto digits = static_cast<float>(std::to_string(frame.timeline.primary_length()).size());
  const float lens_cell_width = std::max(58.0F, 9 * digits + 6);
  const ui::Pointer pointer = ui::area("pipeline", plot.inset(0, -6));
  const Reply<PipelineQuery> pipeline = frame.session.ask(PipelineQuery{
      cache_, zoom, frame.pixels(plot.width()), frame.pixels(plot.height()),
      static_cast<int>(plot.height() / 27), shows_ribbons_, lens_,
      has_panel ? std::clamp(static_cast<int>(plot.width() / lens_cell_width), 4, 12) : 0,
      zoom.is_whole() ? std::nullopt : result_first_});
  if (!pipeline) return;
  if (pipeline->rows.empty()) return header.note("this step uses no buffer of numbers");

  const BlockRoundsQuery::Answer* block = ask_block(frame, *pipeline);
  const PipelineQuery::Answer narrowed = narrowed_to_round(*pipeline, block);
  const PipelineLayout layout{narrowed, plot, area.left + theme::view_padding};
  const PipelineRow& source = layout.source();
  const auto crowd = std::llround(source.count / plot.width());
  header.note(
      "buffers line up by cell" +
      (crowd > 1 ? fmt::format(" · {} in each pixel column", counted(crowd, "value")) : ""));
  const Moves* moves = &pipeline->ranges;
  if (pipeline->link == PipelinePlan::Link::scatter) {
    // Asked before the scatter too, so that the answer comes with the picture of that step.
    const auto moved = frame.session.ask(MovesQuery{pipeline.query->zoom, pipeline->lens});
    moves = pipeline->linked ? moved.answer : nullptr;
    if (moves != nullptr) result_first_ = first_visible_result(layout, *moves);
  }

  const int length = frame.timeline.primary_length();
  const Zoom shown = pipeline.query->zoom;
  draw_index_axis({plot.left, plot.top - 24, plot.right, plot.top}, shown.begin * length,
                  shown.width * std::max(length, 1), length);
  const bool has_ribbons = shows_ribbons_ && pipeline->link != PipelinePlan::Link::none;
  if (has_ribbons && moves != nullptr) draw_pipeline_stripes(layout, *moves);
  if (const float x = layout.x_of(source, pipeline->lens_cell + 0.5); has_panel)
    draw::line({x, plot.top}, {x, panel.top}, with_alpha(theme::selection, 0.35F));
  draw_rows(frame, layout);
  if (has_ribbons) draw_pipeline_ribbons(frame, layout, moves);
  if (has_panel) draw_panel(frame, layout, panel, moves, block);
  follow_selection(frame, layout, moves);
  handle_pointer(frame, layout, pointer);
}

/// A tree's and a picture's buffers do not line up by cell.
bool pipeline_applies(const RunInfo& run) {
  const Timeline& timeline = *run.timeline;
  return timeline.find(Role::nodes) < 0 && image_buffer(timeline) < 0 &&
         timeline.primary_length() > 0 && plan_pipeline(timeline, run.steps()).rows.size() > 1;
}

bool pipeline_is_default(const RunInfo& run, const ViewSet& special) {
  return !special.contains("space") && shows_a_pipeline(run);
}

}  // namespace

bool shows_a_pipeline(const RunInfo& run) {
  if (is_small(run) || !run.can.launches || !pipeline_applies(run)) return false;
  const Timeline& timeline = *run.timeline;
  const PipelinePlan plan = plan_pipeline(timeline, run.steps());
  return plan.link == PipelinePlan::Link::scatter ||
         (!works_in_place(timeline) && plan.rows.back().produced);
}

ViewType pipeline_view() {
  return {"pipeline", "Pipeline", make_view<PipelineView>, pipeline_applies, pipeline_is_default};
}

}  // namespace warpwalk
