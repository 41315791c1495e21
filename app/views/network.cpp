// The network view: a line for each cell, and an arrow for each comparison that a thread made.
#include <fmt/core.h>

#include <bit>

#include "app/ui/draw.hpp"
#include "app/views/marks.hpp"
#include "app/views/network_layout.hpp"
#include "app/views/view.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

Colour stayed_colour() { return mix(theme::read, theme::muted, 0.45F); }

class NetworkPainter {
 public:
  NetworkPainter(Frame& frame, const NetworkQuery::Answer& network, Rect area)
      : frame_(frame),
        network_(network),
        layout_(frame, network, area),
        info_(frame.timeline.primary_buffer()) {}

  void paint() const {
    const Rect area = layout_.area();
    for (int index = 1; index < count(); ++index) {
      const NetworkLayout::Column& at = layout_.column(index);
      draw::fill({at.left, area.top - 5, at.right, area.bottom + 24},
                 with_alpha(theme::control, at.open), theme::radius);
    }
    rows();
    titles();
    strides();
    const draw::Clip clip(area.inset(-4, -5));
    for (const NetworkGroup& group : layout_.groups()) {
      if (step_of(group.last) <= frame_.step) runs(group);
    }
    for (int index = 1; index < count(); ++index) comparators(index);
    selected_path();
    for (int index = 0; index < count(); ++index) keys(index);
  }

  void handle_pointer(const ui::Pointer& pointer) const {
    if (!pointer.hovered || pointer.dragging) return;
    for (int index = 0; index < count(); ++index) {
      const NetworkLayout::Column& at = layout_.column(index);
      if (pointer.at.x < at.left || pointer.at.x >= at.right + at.run_width) continue;
      const auto row = static_cast<int>((pointer.at.y - layout_.area().top) / layout_.row_height());
      const bool before =
          index > 0 && at.open == 1 && layout_.key_box(index, row, false).contains(pointer.at);
      const NetworkColumn& column = network_.columns[index - (before ? 1 : 0)];
      if (pointer.clicked) frame_.state.playback.go_to(column.step);
      if (row < 0 || row >= std::ssize(column.keys)) return;
      const CellId cell{column.buffer, network_.rows[row]};
      if (pointer.clicked) frame_.select(cell);
      std::string text =
          fmt::format("Step {}: {} = {}", column.step, frame_.run_info.cell_name(column.step, cell),
                      info_.text(column.keys[row]));
      if (const Comparator* pair = comparator_at(column, cell.index)) {
        text += fmt::format("\nCompared with cell {}, and {}.",
                            format_count(pair->low + pair->high - cell.index),
                            pair->swapped ? "swapped" : "stayed");
      }
      ui::tooltip(text);
    }
  }

 private:
  int count() const { return static_cast<int>(network_.columns.size()); }
  int step_of(int index) const { return network_.columns[index].step; }

  static const Comparator* comparator_at(const NetworkColumn& column, int cell) {
    const auto found = std::ranges::find_if(column.comparators, [cell](const Comparator& pair) {
      return pair.low == cell || pair.high == cell;
    });
    return found != column.comparators.end() ? &*found : nullptr;
  }

  void rows() const {
    const Rect area = layout_.area();
    const auto every = static_cast<int>(
        std::bit_ceil(static_cast<unsigned>(std::ceil(15 / layout_.row_height()))));
    for (int row = 0; row < std::ssize(network_.rows); ++row) {
      const float y = layout_.y_of_row(row);
      draw::rule_above({area.left, y, area.right, y},
                       with_alpha(theme::rule, layout_.row_height() > 9 ? 1 : 0.5F));
      if (row % every == 0)
        draw::text({area.left - 8, y}, Font::tiny, theme::muted, std::to_string(network_.rows[row]),
                   Align::right);
    }
  }

  void titles() const {
    const float top = layout_.area().top - 30;
    draw::text({layout_.column(0).right - 4, top + 11}, Font::axis, theme::secondary,
               step_of(0) == 0 ? "input" : fmt::format("step {}", step_of(0)), Align::right);
    for (const NetworkGroup& group : layout_.groups()) {
      const NetworkLayout::Column& last = layout_.column(group.last);
      const Rect box =
          Rect{layout_.column(group.first).left, top, last.right + last.run_width, top + 22}.inset(
              2, 0);
      const bool future = frame_.step < step_of(group.first);
      const bool present = !future && frame_.step <= step_of(group.last);
      draw::fill(box,
                 present  ? theme::raised
                 : future ? theme::band
                          : theme::control,
                 theme::cell_radius);
      draw::text(box.centre(), Font::label,
                 present  ? theme::text
                 : future ? theme::muted
                          : theme::secondary,
                 fitting_title(group.title, box.width() - 4), Align::centre);
    }
  }

  /// All strides are written if they fit; otherwise only the present one.
  void strides() const {
    const float y = layout_.area().bottom + 13;

    draw::text({layout_.column(0).right - 4, y}, Font::axis, theme::muted, "stride", Align::right);
    for (int index = 1; index < count(); ++index) {
      const bool present = step_of(index) == frame_.step;
      draw::text(
          {layout_.middle(index), y}, present ? Font::strong : Font::axis,
          present ? theme::text : theme::muted,
          present ? stride_label(network_.columns[index], "mirror ") : layout_.column(index).label,
          Align::centre);
    }
  }

  /// A sample cannot show that a run is sorted, so its keys are drawn instead.
  void runs(const NetworkGroup& group) const {
    const Rect box = layout_.run_box(group.last);
    const std::vector<Value>& values = network_.columns[group.last].keys;
    for (int row = 0; network_.sampled && row < std::ssize(values); ++row)
      draw::fill(Rect::around({box.centre().x, layout_.y_of_row(row)}, box.width(),
                              layout_.row_height() - 1),
                 colour(values[row]));
    if (network_.sampled) return;
    const Colour fill =
        with_alpha(theme::good, step_of(group.last) == frame_.step ? 0.75F * frame_.blend : 0.36F);
    for (const SortedRun& run : sorted_runs(network_, group, info_.type.fields[0])) {
      const float top = layout_.y_of_row(run.first_row) - layout_.row_height() * 0.3F;
      const float bottom = layout_.y_of_row(run.last_row) + layout_.row_height() * 0.3F;
      draw::convex(std::array{Vec2(box.left, top), Vec2(box.right, run.rising ? bottom : top),
                              Vec2(box.left, bottom)},
                   fill);
    }
  }

  void comparators(int index) const {
    const NetworkColumn& column = network_.columns[index];
    const bool present = column.step == frame_.step;
    const float head = std::clamp(std::min(layout_.lane_width(), layout_.row_height() * 0.7F), 3.5F,
                                  present ? 10.0F : 7.5F);
    const float thickness =
        std::min(present ? 2.2F : 1.2F, std::max(layout_.lane_width() * 0.45F, 0.7F));
    for (int at = 0; at < std::ssize(column.comparators); ++at) {
      const Comparator& pair = column.comparators[at];
      const Colour ink = column.step > frame_.step ? theme::faint
                         : pair.swapped            ? theme::write
                         : present                 ? theme::read
                                                   : stayed_colour();
      const Vec2 towards(0, pair.direction < 0 ? -1 : 1);
      const auto [low, high] = layout_.ends_of(pair);
      Vec2 from(layout_.x_of(index, at), pair.direction < 0 ? high : low);
      const Vec2 to(from.x, pair.direction < 0 ? low : high);
      // Two cells of a large run may share a pixel.
      if (glm::distance(from, to) < head) from = to - towards * head;
      draw::line(from, pair.direction != 0 ? to - towards * head * 0.6F : to, ink, thickness);
      if (glm::distance(from, to) > 1.5F * head) draw::dot(from, head * 0.33F, ink);
      pair.direction != 0 ? draw::arrowhead(to, towards, head, ink)
                          : draw::dot(to, head * 0.33F, ink);
    }
  }

  /// The cell that the selected key is in after each column, as far as its chain tells; else -1.
  std::vector<int> selected_cells() const {
    std::vector<int> cells(count(), -1);
    const Reply<PastQuery> past = frame_.past();
    const Reply<FutureQuery> future = frame_.future();
    if (!frame_.selected || !past || !std::ranges::all_of(past->chain.writes, &Write::copied))
      return cells;
    for (int index = 0; index < count(); ++index) {
      const int step = step_of(index);
      if (step > frame_.step ? !future
                             : past->has_more && step + 1 < past->chain.writes.back().step)
        continue;
      cells[index] = frame_.selected->index;
      for (const Write& write : past->chain.writes) {
        if (write.step > step) cells[index] = write.sources.front().cell.index;
      }
      for (const Write& write : future ? std::span(future->writes) : std::span<const Write>()) {
        if (write.step <= step && write.copied) cells[index] = write.cell.index;
      }
    }
    return cells;
  }

  void selected_path() const {
    std::vector<Vec2> points;
    for (int index = 0; index < count(); ++index) {
      if (path_[index] < 0) continue;
      const float y = layout_.y_of_cell(path_[index]);
      const NetworkColumn& column = network_.columns[index];
      if (!points.empty() && points.back().y != y) {
        const Comparator* pair = comparator_at(column, path_[index]);
        const float x =
            pair == nullptr
                ? layout_.middle(index)
                : layout_.x_of(index, static_cast<int>(pair - column.comparators.data())) +
                      std::min(layout_.lane_width() * 0.5F, 9.0F);
        points.emplace_back(x, points.back().y);
        points.emplace_back(x, y);
      }
      points.emplace_back(layout_.column(index).right - 5, y);
    }
    if (points.size() > 1) draw::path(points, frame_.selection_colour(), 2);
  }

  Colour colour(const Value& key) const {
    return colour_of(key.number(info_.type.fields[0]), network_.range);
  }

  void key(Rect box, const Value& value, const CellLabels& labels, float strength,
           bool selected) const {
    const Colour fill =
        mix(theme::canvas, info_.is_unwritten(value) ? theme::panel : colour(value), strength);
    draw::fill(box, fill, box.height() > 10 ? theme::cell_radius : 1);
    labels.write(box, value, theme::ink_on(fill));
    if (selected)
      draw::outline(box.inset(-1.5F, -1.5F), frame_.selection_colour(), theme::cell_radius + 1, 2);
  }

  /// Within an open column, each key moves from its box before the step to its box after it.
  void keys(int index) const {
    if (index > 0 && layout_.column(index).open < 0.02F) return;
    const NetworkColumn& column = network_.columns[index];
    const Rect box = layout_.key_box(index, 0, true);
    const CellLabels labels(info_, column.keys, 0,
                            box.height() >= 10 && !network_.sampled ? box.width() : 0,
                            box.height() < 15 ? Font::tiny : Font::code);
    const std::vector<Value>& before = network_.columns[std::max(index - 1, 0)].keys;
    for (int row = 0; index > 0 && row < std::ssize(before); ++row)
      key(layout_.key_box(index, row, false), before[row], labels, 0.42F,
          path_[index - 1] == network_.rows[row]);
    const bool present = column.step == frame_.step;
    const bool moving = index > 0 && present && frame_.state.playback.direction() > 0;
    for (int row = 0; row < std::ssize(column.keys); ++row) {
      const int cell = network_.rows[row];
      const Rect to = layout_.key_box(index, row, true);
      const Comparator* pair = moving ? comparator_at(column, cell) : nullptr;
      const Vec2 from(layout_.key_box(index, row, false).centre().x,
                      layout_.y_of_cell(
                          pair != nullptr && pair->swapped ? pair->low + pair->high - cell : cell));
      const Vec2 at = moving ? glm::mix(from, to.centre(), frame_.blend) : to.centre();
      key(Rect::around(at, to.width(), to.height()), column.keys[row], labels, present ? 1 : 0.42F,
          path_[index] == cell);
      if (present) mark_if_has_finding(frame_, {column.buffer, cell}, to);
    }
  }

  Frame& frame_;
  const NetworkQuery::Answer& network_;
  const NetworkLayout layout_;
  const BufferInfo& info_;
  const std::vector<int> path_ = selected_cells();
};

/// The steps to show: whole phases, in pages that do not change from one step to the next.
std::pair<int, int> network_page(const Frame& frame, int most) {
  const int step = std::max(frame.step, 1);
  int first = 1;
  for (const Phase& phase : frame.run_info.phases) {
    if (phase.last - first < most) continue;
    if (step < phase.first) return {first, phase.first - 1};
    first = phase.first;
    for (; phase.last - first >= most; first += most) {
      if (step < first + most) return {first, first + most - 1};
    }
  }
  return {first, frame.run_info.steps()};
}

void draw_network_legend(ui::Header& header, bool has_runs) {
  const auto entry = [&](const char* text) {
    Rect box = header.take(draw::text_width(Font::axis, text) + 42);
    const Rect mark = box.cut_left(40).inset(8, 0);
    draw::text_in(box, Font::axis, theme::secondary, text);
    return mark;
  };
  if (has_runs) {
    const Vec2 at = entry("sorted run").right_middle();
    draw::convex(std::array{at + Vec2(-12, -8), at + Vec2(0, 8), at + Vec2(-12, 8)},
                 with_alpha(theme::good, 0.75F));
  }
  for (const auto& [text, colour] : {std::pair("to come", theme::faint),
                                     {"stayed", stayed_colour()},
                                     {"swapped", theme::write}}) {
    const Rect mark = entry(text);
    draw::line(mark.left_middle(), mark.right_middle() - Vec2(4, 0), colour, theme::wire);
    draw::arrowhead(mark.right_middle(), {1, 0}, 7, colour);
  }
}

std::string describe_network(const Frame& frame, const NetworkQuery::Answer& network) {
  if (network.sampled)
    return fmt::format("a sample of {} cells · zoom in for all", network.rows.size());
  std::ptrdiff_t all = 0;
  for (const NetworkColumn& column : network.columns) all += std::ssize(column.comparators);
  if (all == 0 && !frame.state.future_hidden) return "no thread is seen to compare two keys here";
  if (!frame.state.zoom.is_whole()) return "a short arrow may go on to a cell that is out of view";
  return "each arrow points to the larger key";
}

class NetworkView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 2.4F}; }

  void draw(Frame& frame, Rect area, Gutters /*gutters*/) override {
    Zoom& zoom = frame.state.zoom;
    ui::Header header(area, "Network", theme::view_padding);
    const int length = frame.timeline.primary_length();
    const float labels = draw::text_width(Font::tiny, std::to_string(length)) + 28;
    const Rect rows{area.left + labels, area.top + 28, area.right - theme::view_padding,
                    area.bottom - 28};
    if (rows.height() < 8) return;
    if (!zoom.is_whole() && header.chip("Fit", false, "Shows all the keys (F).")) zoom = {};

    // The cells run down the screen here, so the mouse is turned for the shared zoom.
    const ui::Pointer pointer = ui::area("network", rows);
    apply_mouse(zoom,
                {.at = {pointer.at.y, 0}, .moved = {pointer.moved.y, 0}, .wheel = pointer.wheel},
                {rows.top, 0, rows.bottom, 0}, length);
    if (frame.revealing && frame.selected) zoom.reveal((frame.selected->index + 0.5) / length);

    auto [first, last] = network_page(frame, length <= 128 ? 60 : 28);
    if (frame.state.future_hidden) last = std::min(last, frame.step);
    const Reply<NetworkQuery> network =
        frame.session.ask(NetworkQuery{zoom, first, last, rows.height() > 320 ? 64 : 32});
    if (area.width() > 700) draw_network_legend(header, !network || !network->sampled);
    if (!network || (frame.state.future_hidden && network.query->last_step > frame.step)) return;
    header.note(describe_network(frame, *network));
    const NetworkPainter painter(frame, *network, rows);
    painter.paint();
    painter.handle_pointer(pointer);
  }
};

/// A run that reorders numbers in place, in kernels that can be traced.
bool network_applies(const RunInfo& run) {
  const Timeline& timeline = *run.timeline;
  const BufferInfo& keys = timeline.primary_buffer();
  return run.can.trace && keys.type.form == CellType::Form::number && keys.width == 0 &&
         timeline.primary_length() > 0 &&
         std::ranges::any_of(timeline.stages, [&](const Stage& stage) {
           return stage.is_instrumented() && stage.may_write(timeline.primary);
         });
}

bool network_is_default(const RunInfo& run, const ViewSet& special) {
  return special.empty() && shows_a_network(run);
}

}  // namespace

ViewType network_view() {
  return {"network", "Network", make_view<NetworkView>, network_applies, network_is_default};
}

}  // namespace warpwalk
