// The states view: a buffer of named states, above the buffers that have a cell for each of them.
#include <fmt/core.h>

#include "app/views/marks.hpp"
#include "app/views/view.hpp"
#include "app/worker/queries/strips.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr int states_user = 1;
constexpr float state_row = 28;

/// The states, and the buffers of their length that were declared right after them.
std::vector<std::string> state_rows(const Timeline& timeline) {
  std::vector<std::string> names;
  const int states = states_buffer(timeline);
  const int length = timeline.length(timeline.steps(), states);
  for (int buffer = states;
       buffer < std::ssize(timeline.buffers) && timeline.length(timeline.steps(), buffer) == length;
       ++buffer)
    names.push_back(timeline.buffers[buffer].name);
  return names;
}

void draw_state_cell(Frame& frame, Rect box, CellId cell, const Value& value,
                     const CellLabels& labels) {
  const BufferInfo& info = frame.run_info.buffer(cell.buffer);
  const auto states = static_cast<double>(info.value_names.size());
  const Colour fill = states > 0 ? colour_of(value.as<int>(), {-0.4, states - 1}) : theme::control;
  if (info.is_unwritten(value)) {
    draw::outline(box, theme::rule, theme::cell_radius);
  } else {
    draw::fill(box, fill, theme::cell_radius);
    labels.write(box, value, theme::ink_on(fill));
  }
  if (frame.is_selected(cell)) draw::outline(box.inset(-2, -2), theme::selection, theme::radius, 2);
  mark_if_at_fault(frame, cell, box);
  if (ui::area(fmt::format("{} {}", cell.buffer, cell.index), box).clicked) frame.select(cell);
}

float states_height(const Timeline& timeline) {
  return theme::header_height + state_row * static_cast<float>(state_rows(timeline).size()) + 8;
}

class StatesView final : public View {
 public:
  ViewSize size(const Frame& frame, Rect /*area*/) const override {
    return {.fixed = states_height(frame.timeline)};
  }
  Gutters gutters(const Frame& /*frame*/) const override { return {92}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;
};

void StatesView::draw(Frame& frame, Rect area, Gutters gutters) {
  ui::Header header(area, "States", theme::view_padding);
  const int states = states_buffer(frame.timeline);
  const int length = frame.timeline.length(frame.timeline.steps(), states);
  const float room = area.width() - gutters.left - gutters.right;
  const int count = std::min(length, std::max(static_cast<int>(room / 66), 1));
  const bool selected =
      frame.selected && frame.timeline.length(frame.step, frame.selected->buffer) == length;
  const auto focus = static_cast<int>(std::min<std::int64_t>(
      selected ? frame.selected->index : frame.state.threads.block, length - 1));
  const int first = std::min(focus / count * count, length - count);
  header.note(count == length ? "a column for each tile"
                              : fmt::format("tiles {} to {} of {}", format_count(first),
                                            format_count(first + count - 1), format_count(length)));
  const auto rows =
      frame.session.ask(StripsQuery{state_rows(frame.timeline), first, count}, states_user);
  if (!rows) return;
  for (const Cells& cells : *rows) {
    Rect row = area.cut_top(state_row);
    if (cells.buffer < 0) continue;
    draw::text_in(row.cut_left(gutters.left).inset(10, 0), Font::label, theme::secondary,
                  frame.run_info.buffer(cells.buffer).name, Align::right);
    const CellLabels labels(frame.run_info.buffer(cells.buffer), cells.values, 0,
                            room / static_cast<float>(count) - 6);
    for (int index = cells.first; index < cells.first + count; ++index) {
      const Rect box = row.cut_left(room / static_cast<float>(count)).inset(3, 3);
      if (const Value* value = cells.at(index))
        draw_state_cell(frame, box, {cells.buffer, index}, *value, labels);
      else
        draw::outline(box, theme::band, theme::cell_radius);
    }
  }
}

bool states_applies(const RunInfo& run) { return states_buffer(*run.timeline) >= 0; }

}  // namespace

ViewType states_view() { return {"states", "States", make_view<StatesView>, states_applies}; }

}  // namespace warpwalk
