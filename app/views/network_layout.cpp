// Groups the network's columns, and shares the width among them.
#include "app/views/network_layout.hpp"

#include <bit>
#include <numeric>

#include "app/ui/draw.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {

std::vector<NetworkGroup> groups_of(const RunInfo& run, const NetworkQuery::Answer& network) {
  std::vector<NetworkGroup> groups;
  const Phase* current = nullptr;
  int stride = 0;
  for (int index = 1; index < std::ssize(network.columns); ++index) {
    const NetworkColumn& column = network.columns[index];
    const Phase* phase = &*std::ranges::lower_bound(run.phases, column.step, {}, &Phase::last);
    if (std::exchange(current, phase) != phase) {
      groups.push_back({index, index, phase->title});
      stride = 0;
    } else if (stride > 0 && column.stride > stride) {
      // One phase holds several merges, so each is named after its first stride.
      const auto name = [](int first) { return "Merge into runs of " + format_power(2 * first); };
      NetworkGroup& earlier = groups.back();
      earlier.title = name(
          std::ranges::max(std::span(network.columns).subspan(earlier.first, index - earlier.first),
                           {}, &NetworkColumn::stride)
              .stride);
      groups.push_back({index, index, name(column.stride)});
    }
    groups.back().last = index;
    if (column.stride > 0) stride = column.stride;
  }
  return groups;
}

std::vector<SortedRun> sorted_runs(const NetworkQuery::Answer& network, const NetworkGroup& group,
                                   const Field& field) {
  const std::vector<Value>& keys = network.columns[group.last].keys;
  const int count = static_cast<int>(keys.size());
  std::vector<bool> joined(count);  // To the row before.
  for (int index = group.first; index <= group.last; ++index) {
    for (const Comparator& pair : network.columns[index].comparators) {
      const auto first = std::ranges::upper_bound(network.rows, pair.low) - network.rows.begin();
      for (auto row = first; row < count && network.rows[row] <= pair.high; ++row)
        joined[row] = true;
    }
  }
  std::vector<SortedRun> runs;
  for (int first = 0, last = 0; first < count; first = ++last) {
    bool rises = false;
    bool falls = false;
    for (; last + 1 < count && joined[last + 1]; ++last) {
      rises = rises || keys[last].number(field) < keys[last + 1].number(field);
      falls = falls || keys[last].number(field) > keys[last + 1].number(field);
    }
    if (rises != falls) runs.push_back({first, last, rises});
  }
  return runs;
}

std::string stride_label(const NetworkColumn& column, std::string_view mirror) {
  if (column.stride == 0) return "";
  const auto number = static_cast<unsigned>(column.stride) * (column.mirrored ? 2 : 1);
  std::string text(column.mirrored ? mirror : "");
  if (number < 1000) return text + std::to_string(number);
  text += "2";
  constexpr std::array raised = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  for (const char digit : std::to_string(std::countr_zero(number))) text += raised[digit - '0'];
  return text;
}

NetworkLayout::NetworkLayout(const Frame& frame, const NetworkQuery::Answer& network, Rect area)
    : network_(network),
      area_(area),
      groups_(groups_of(frame.run_info, network)),
      columns_(network.columns.size()),
      key_width_(row_height() >= 13 && !network.sampled ? 36 : 14) {
  assign_lanes();
  const int earlier = frame.step - frame.state.playback.direction();
  for (const NetworkGroup& group : groups_) columns_[group.last].run_width = 1;
  const float room = area.width() - key_width_ - 4;
  std::vector<float> least(columns_.size());
  for (std::size_t index = 1; index < columns_.size(); ++index) {
    const int step = network.columns[index].step;
    Column& column = columns_[index];
    column.open = (step == frame.step ? frame.blend : 0) + (step == earlier ? 1 - frame.blend : 0);
    column.label = stride_label(network.columns[index], "m");
    least[index] = draw::text_width(Font::axis, column.label) + 5;
  }
  if (std::accumulate(least.begin(), least.end(), 0.0F) > 0.72F * room) {
    std::ranges::fill(least, 0);
    for (Column& column : columns_) column.label.clear();
  }
  const auto width_of = [&](std::size_t index) {
    const Column& column = columns_[index];
    return column.open * 2 * (key_width_ + 6) +
           std::max(static_cast<float>(column.lane_count + 1) * lane_width_, least[index]);
  };
  // The widest lanes that fit, found a bit at a time.
  constexpr float lanes_of_a_run = 2.2F;
  for (int bit = 0; bit < 12; ++bit) {
    const float change = std::ldexp(40.0F, -bit);
    lane_width_ += change;
    float total = 0;
    for (std::size_t index = 1; index < columns_.size(); ++index)
      total += width_of(index) + columns_[index].run_width * lanes_of_a_run * lane_width_;
    if (total > room) lane_width_ -= change;
  }
  float x = columns_[0].right = (columns_[0].left = area.left) + key_width_ + 4;
  for (std::size_t index = 1; index < columns_.size(); ++index) {
    Column& column = columns_[index];
    column.left = x;
    column.right = x + width_of(index);
    column.run_width *= lanes_of_a_run * lane_width_;
    x = column.right + column.run_width;
  }
}

void NetworkLayout::assign_lanes() {
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    std::vector<float> ends;  // Of the last comparator in each lane.
    const std::vector<Comparator>& pairs = network_.columns[index].comparators;
    std::vector<int> from_the_top(pairs.size());
    std::iota(from_the_top.begin(), from_the_top.end(), 0);
    std::ranges::stable_sort(from_the_top, {}, [&](int at) { return ends_of(pairs[at]).first; });
    columns_[index].lanes.resize(pairs.size());
    for (const int at : from_the_top) {
      const auto [top, bottom] = ends_of(pairs[at]);
      auto lane = std::ranges::find_if(ends, [above = top - 2](float end) { return end < above; });
      if (lane == ends.end()) lane = ends.insert(lane, 0);
      *lane = bottom;
      columns_[index].lanes[at] = static_cast<int>(lane - ends.begin());
    }
    columns_[index].lane_count = std::max(static_cast<int>(ends.size()), 1);
  }
}

float NetworkLayout::y_of_cell(int cell) const {
  const std::vector<int>& rows = network_.rows;
  const auto next = static_cast<int>(std::ranges::lower_bound(rows, cell) - rows.begin());
  if (next < std::ssize(rows) && rows[next] == cell) return y_of_row(next);
  if (next == 0 || next == std::ssize(rows)) {
    const float beyond = network_.sampled ? 0 : 12;
    return next == 0 ? area_.top - beyond : area_.bottom + beyond;
  }
  return std::lerp(
      y_of_row(next - 1), y_of_row(next),
      static_cast<float>(cell - rows[next - 1]) / static_cast<float>(rows[next] - rows[next - 1]));
}

std::pair<float, float> NetworkLayout::ends_of(const Comparator& pair) const {
  const float low = y_of_cell(pair.low);
  const float high = y_of_cell(pair.high);
  const float stub = network_.sampled ? INFINITY : std::max(row_height() - 3, 1.0F);
  if (pair.low < network_.rows.front()) return {std::max(low, high - stub), high};
  return {low, pair.high > network_.rows.back() ? std::min(high, low + stub) : high};
}

float NetworkLayout::middle(int index) const {
  return (columns_[index].left + columns_[index].right) / 2;
}

float NetworkLayout::x_of(int index, int comparator) const {
  const Column& at = columns_[index];
  return middle(index) + lane_width_ * (static_cast<float>(at.lanes[comparator]) -
                                        static_cast<float>(at.lane_count - 1) / 2);
}

Rect NetworkLayout::key_box(int index, int row, bool after) const {
  const Column& at = columns_[index];
  const float width = key_width_ * (index == 0 ? 1 : at.open);
  const float x = index == 0 ? at.left + width / 2
                  : after    ? at.right - 6 - width / 2
                             : at.left + 6 + width / 2;
  return Rect::around({x, y_of_row(row)}, width,
                      std::min(row_height() - (row_height() > 8 ? 3.0F : 1.0F), 26.0F));
}

Rect NetworkLayout::run_box(int index) const {
  const Column& at = columns_[index];
  const float width = std::min(at.run_width * 0.7F, 18.0F);
  return Rect::around({at.right + at.run_width / 2, area_.centre().y}, width, area_.height());
}

}  // namespace warpwalk
