// The flow view: steps as rows, with a wire from each cell that was read to the one then written.
#include <fmt/core.h>

#include <cmath>

#include "app/views/flow_painter.hpp"
#include "app/views/marks.hpp"
#include "app/views/view.hpp"

namespace warpwalk {
namespace {

/// The steps to fetch. They change a page at a time, so that most steps need no new trace.
std::pair<int, int> page_of(const Frame& frame, float height) {
  const bool small = frame.timeline.primary_length() <= 4096;
  const int rows = static_cast<int>(height / 30) + 1;
  const int page = small ? 16 : 4;
  const int start = std::min(frame.state.playback.wanted(), frame.run_info.steps()) / page * page;
  if (frame.state.future_hidden) return {std::max(frame.step - rows, 0), frame.step};
  if (small && frame.run_info.steps() <= 64) return {0, 64};
  return {std::max(start - (small ? rows + page : rows * 2 / 3), 0),
          start + page + (small ? rows + page : rows / 3)};
}

void handle_pointer(Frame& frame, const ui::Pointer& pointer, const FlowQuery::Answer& flow,
                    const FlowLayout& layout) {
  if (!pointer.hovered || pointer.dragging) return;
  for (int index = 0; index < std::ssize(flow.rows); ++index) {
    const FlowRow& row = flow.rows[index];
    const Rect band = layout.band(index);
    if (row.is_echo || pointer.at.y < band.top || pointer.at.y >= band.bottom) continue;
    if (pointer.clicked) frame.state.playback.go_to(row.step);
    for (int cell = row.cells.first; cell < row.cells.end(); ++cell) {
      if (!layout.cell(index, cell).inset(-2, -2).contains(pointer.at) ||
          !(row.has(cell) || row.step == frame.step))
        continue;
      const CellId id{row.cells.buffer, cell};
      if (pointer.clicked) frame.select(id);
      if (row.step == frame.step) frame.point_at(cell, row.touches);
      ui::tooltip(fmt::format("{} = {}", frame.run_info.cell_name(row.step, id),
                              frame.run_info.buffer(id.buffer).text(*row.cells.at(cell))));
    }
  }
}

class FlowView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 2.2F}; }
  Gutters gutters(const Frame& frame) const override {
    // The right one has the names of the buffers, if the rows can show several.
    const auto is_shown = [](const BufferInfo& info) { return info.role != Role::tags; };
    return {132,
            std::ranges::count_if(frame.timeline.buffers, is_shown) > 1 ? 76 : theme::view_padding};
  }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  float scroll_ = 0;  ///< The offset from the current step. It resets when the step changes.
  int scrolled_at_ = 0;
  VisibleRange visible_;
};

void FlowView::draw(Frame& frame, Rect area, Gutters gutters) {
  State& state = frame.state;
  ui::Header header(area, "Flow", theme::view_padding);
  const Rect cells{area.left + gutters.left, area.top - 4, area.right - gutters.right, area.bottom};
  const Reply<FlowQuery> flow = frame.session.latest<FlowQuery>();
  const double columns = flow ? flow->columns : std::max(frame.timeline.primary_length(), 1);

  const ui::Pointer pointer = ui::area("flow", area);
  const Zoom zoom = visible_.follow(frame, pointer, cells, columns);
  if (std::exchange(scrolled_at_, frame.step) != frame.step) scroll_ = 0;
  scroll_ -= pointer.moved.y;

  const auto [first_step, last_step] = page_of(frame, cells.height());
  const int pinned = frame.timeline.find(state.buffer);
  frame.session.ask(FlowQuery{zoom, first_step, last_step,
                              pinned >= 0 && frame.run_info.buffer(pinned).role == Role::tags});
  if (!state.zoom.is_whole() && header.chip("Fit", false, "Shows the whole buffer (F)."))
    state.zoom = {};
  std::string note = !zoom.is_whole() ? VisibleRange::describe(zoom, columns, "cells")
                     : frame.run_info.can.trace
                         ? "a row for each step, a wire from each read to its write"
                         : "a row for each step, and a ring on what this one changed";
  if (!flow || (state.future_hidden && flow.query->last_step > frame.step)) return;
  const FlowLayout layout(frame, *flow, cells, zoom != state.zoom ? flow.query->zoom : zoom,
                          scroll_);
  std::vector<int> steps;
  for (int row = 0; row < std::ssize(flow->rows); ++row) {
    if (!layout.is_cut(row)) steps.push_back(flow->rows[row].step);
  }
  if (!steps.empty() && steps.size() < flow->rows.size())
    note += fmt::format(" · steps {} to {}", steps.front(), steps.back());
  header.note(note);
  paint_flow(frame, *flow, layout, {area.left, cells.top, area.right, area.bottom});
  handle_pointer(frame, pointer, *flow, layout);
}

bool flow_applies(const RunInfo& /*run*/) { return true; }

bool flow_is_default(const RunInfo& run, const ViewSet& special) {
  if (special.contains("states") || (special.empty() && shows_a_network(run))) return false;
  return is_small(run) && !special.contains("space") && !special.contains("matrix") &&
         (run.can.trace || special.empty());
}

}  // namespace

ViewType flow_view() {
  return {"flow", "Flow", make_view<FlowView>, flow_applies, flow_is_default};
}

}  // namespace warpwalk
