// Spaces rows by how far their wires reach, and walks the wires from the selection.
#include "app/views/flow_layout.hpp"

#include <cmath>
#include <numeric>

namespace warpwalk {
namespace {

/// The space that a row's wires need above it. Wires that cross further need more.
float wanted_gap(const FlowRow& row, double columns_in_view) {
  double reach = 0;
  for (const Wire& wire : row.wires)
    reach = std::max(reach, std::abs(wire.from_column - (wire.to + 0.5) * row.pitch));
  return 10 + 26 * static_cast<float>(std::sqrt(std::min(reach / columns_in_view, 1.0)));
}

void add_writes(const FlowQuery::Answer& flow, const Chain& chain, FlowPath& path) {
  for (const Write& write : chain.writes) {
    for (auto row = std::ranges::lower_bound(flow.rows, write.step, {}, &FlowRow::step);
         row != flow.rows.end() && row->step == write.step; ++row) {
      if (row->cells.buffer == write.cell.buffer && !row->is_echo)
        path.nodes.emplace(row - flow.rows.begin(), write.cell.index);
    }
  }
}

}  // namespace

FlowLayout::FlowLayout(const Frame& frame, const FlowQuery::Answer& flow, Rect area, Zoom zoom,
                       float& scroll)
    : flow_(flow),
      area_(area),
      first_(zoom.begin * flow.columns),
      count_(zoom.width * flow.columns) {
  constexpr float emphasis = 26;
  const int earlier = frame.step - frame.state.playback.direction();
  const auto weight = [&](int step) {
    return (step == frame.step ? frame.blend : 0) + (step == earlier ? 1 - frame.blend : 0);
  };
  std::vector<float> gaps;
  for (const FlowRow& row : flow.rows) {
    gaps.push_back(gaps.empty()
                       ? 0
                       : wanted_gap(row, count_) +
                             (row.is_echo || row.wires.empty() ? 0 : emphasis * weight(row.step)));
  }

  const auto rows = static_cast<float>(flow.rows.size());
  const float wanted = std::max(std::accumulate(gaps.begin(), gaps.end(), 0.0F), 1.0F);
  const float height = area.height() - 14;
  // An export is packed more tightly, if all its rows then fit.
  const bool packed = !can_scroll_ && height >= rows * 14 + wanted * 0.25F;
  cell_height_ = std::floor(
      std::clamp((height - wanted * (packed ? 0.6F : 1)) / rows, packed ? 14.0F : 18.0F, 26.0F));
  const float fitting = (height - rows * cell_height_) / wanted;
  const float stretch = fitting < 0.45F && !packed ? 1 : std::min(fitting, 2.2F);
  float y = area.top + 6 - cell_height_ / 2;
  float focus = 0;
  float focus_weight = 0;
  for (std::size_t row = 0; row < gaps.size(); ++row) {
    middles_.push_back(y += gaps[row] * stretch + cell_height_);
    focus += weight(flow.rows[row].step) * y;
    focus_weight += weight(flow.rows[row].step);
  }
  const float followed = focus / std::max(focus_weight, 0.01F) - area.top - 0.66F * area.height();
  const float most = std::max(y + cell_height_ / 2 + 8 - area.bottom, 0.0F);
  const float shift = std::clamp(std::clamp(followed, 0.0F, most) + scroll, 0.0F, most);
  scroll = shift - std::clamp(followed, 0.0F, most);
  for (float& middle : middles_) middle = std::round(middle - shift);
}

float FlowLayout::x_of(double column, double pitch) const {
  const double last = first_ + count_;
  if (pitch > 1 && column + pitch / 2 > first_ && column - pitch / 2 < last) {
    column = (std::max(column - pitch / 2, first_) + std::min(column + pitch / 2, last)) / 2;
  }
  return area_.across(std::clamp((column - first_) / count_, -0.4, 1.4));
}

Rect FlowLayout::cell(int row, int index) const {
  const double pitch = flow_.rows[row].pitch;
  const auto room = static_cast<float>(
      std::min(area_.width() / count_ * pitch, std::max(area_.width() / count_, 80.0)));
  const float width =
      std::min(room - std::clamp(room * 0.5F - 11, std::min(room * 0.2F, 2.0F), 14.0F), 76.0F);
  return Rect::around({x_of((index + 0.5) * pitch, pitch), y_of(row)}, width, cell_height_);
}

Rect FlowLayout::band(int row) const {
  const float top =
      row > 0 ? y_of(row - 1) + cell_height_ / 2 + 3 : y_of(row) - cell_height_ / 2 - 4;
  return {area_.left, top, area_.right, y_of(row) + cell_height_ / 2 + 3};
}

FlowPath path_of_selection(const Frame& frame, const FlowQuery::Answer& flow) {
  const Reply<PastQuery> past = frame.past();
  const Reply<FutureQuery> future = frame.future();
  if (!frame.selected) return {};
  const int rows = static_cast<int>(flow.rows.size());
  int start = rows - 1;
  while (start >= 0 && (flow.rows[start].step > frame.step || flow.rows[start].is_echo ||
                        flow.rows[start].cells.buffer != frame.selected->buffer ||
                        !flow.rows[start].has(frame.selected->index))) {
    --start;
  }
  // The traced chain also knows of the wires that leave the view and come back.
  FlowPath back{{{start, frame.selected->index}}};
  FlowPath onward = back;
  if (past) add_writes(flow, past->chain, back);
  if (future) add_writes(flow, *future, onward);
  for (int row = start; row >= 0; --row) {
    for (const Wire& wire : flow.rows[row].wires) {
      if (!back.nodes.contains({row, wire.to})) continue;
      back.wires.insert(&wire);
      back.nodes.emplace(wire.from_row, wire.from.index);
    }
  }
  for (int row = start + 1; row < rows && frame.state.follow_forwards; ++row) {
    for (const Wire& wire : flow.rows[row].wires) {
      const bool enters =
          wire.from_row == Wire::no_row && wire.copied && onward.nodes.contains({row, wire.to});
      if (!enters && (wire.from_row == Wire::no_row ||
                      !onward.nodes.contains({wire.from_row, wire.from.index})))
        continue;
      back.wires.insert(&wire);
      onward.nodes.emplace(row, wire.to);
    }
  }
  back.nodes.merge(onward.nodes);
  return back;
}

}  // namespace warpwalk
