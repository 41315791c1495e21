// The states view: a column for each tile's state and values, and arrows for what each tile read of
// the others.
#include <fmt/core.h>

#include "app/ui/draw.hpp"
#include "app/views/marks.hpp"
#include "app/views/view.hpp"
#include "app/worker/queries/look_back.hpp"
#include "app/worker/queries/strips.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr int states_user = 1;
constexpr float state_row = 28;
constexpr float look_room = 96;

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

class StatesPainter {
 public:
  /// `area` holds the rows, and below them the arrows. It shows `count` columns from `first`.
  StatesPainter(Frame& frame, const StripsQuery::Answer& rows, const LookBackQuery::Answer& looks,
                Rect area, int first, int count)
      : frame_(frame), rows_(rows), looks_(looks), area_(area), first_(first), count_(count) {
    for (const LookBackQuery::Look& look : looks) {
      if (look.column >= first && look.column < first + count) shown_.push_back(&look);
    }
  }

  void paint() const {
    for (int row = 0; row < std::ssize(rows_); ++row) {
      if (rows_[row].buffer >= 0) cells(row);
    }
    if (std::ranges::any_of(shown_, [](const auto* look) { return !look->reads.empty(); }))
      arrows();
  }

 private:
  float x_of(int column) const { return area_.across((column - first_ + 0.5) / count_); }
  Rect box_of(int row, int column) const {
    return Rect::around({x_of(column), area_.top + (static_cast<float>(row) + 0.5F) * state_row},
                        std::min(area_.width() / static_cast<float>(count_) - 6, 150.0F),
                        state_row - 6);
  }

  /// How far a tile's turn has come, from 0 to 1. The tiles take their turns in the real order.
  float progress_of(int column) const {
    const auto turn = std::ranges::find(shown_, column, &LookBackQuery::Look::column);
    if (turn == shown_.end() || frame_.state.playback.direction() < 0) return 1;
    return std::clamp(frame_.blend * static_cast<float>(shown_.size()) -
                          static_cast<float>(turn - shown_.begin()),
                      0.0F, 1.0F);
  }

  bool is_written(CellId cell) const {
    return std::ranges::any_of(
        shown_, [&](const auto* look) { return std::ranges::count(look->writes, cell) > 0; });
  }

  void cells(int row) const {
    const Cells& cells = rows_[row];
    const BufferInfo& info = frame_.run_info.buffer(cells.buffer);
    const CellLabels labels(info, cells.values, 0, box_of(row, first_).width());
    const auto states = static_cast<double>(info.value_names.size());
    draw::text({area_.left - 10, box_of(row, first_).centre().y}, Font::label, theme::secondary,
               info.name, Align::right);
    for (int index = first_; index < first_ + count_; ++index) {
      const CellId cell{cells.buffer, index};
      const Rect box = box_of(row, index);
      const Value* value = cells.at(index);
      if (value == nullptr || info.is_unwritten(*value) ||
          (is_written(cell) && progress_of(index) < 1)) {
        draw::outline(box, theme::rule, theme::cell_radius);
      } else {
        const Colour fill =
            states > 0 ? colour_of(value->as<int>(), {-0.4, states - 1}) : theme::control;
        draw::fill(box, fill, theme::cell_radius);
        labels.write(box, *value, theme::ink_on(fill));
        if (is_written(cell))
          draw::outline(box.inset(-1, -1), theme::write, theme::radius, theme::wire);
      }
      if (value == nullptr) continue;
      if (frame_.is_selected(cell))
        draw::outline(box.inset(-2, -2), theme::selection, theme::radius, 2);
      mark_if_has_finding(frame_, cell, box);
      if (ui::area(fmt::format("{} {}", cell.buffer, index), box).clicked) frame_.select(cell);
    }
  }

  /// A line for each tile, from its column over those that it read. Lines that overlap are stacked.
  void arrows() const {
    std::vector<std::vector<std::pair<int, int>>> lanes;
    std::vector<int> lane_of;
    for (const LookBackQuery::Look* look : shown_) {
      const std::pair<int, int> span = std::minmax(
          {look->column, look->reads.empty() ? look->column : look->reads.back().index});
      const auto is_free = [&](const auto& taken) {
        return std::ranges::all_of(taken, [&](auto other) {
          return other.second < span.first || span.second < other.first;
        });
      };
      auto lane = std::ranges::find_if(lanes, is_free);
      if (lane == lanes.end()) lane = lanes.emplace(lane);
      lane->push_back(span);
      lane_of.push_back(static_cast<int>(lane - lanes.begin()));
    }
    const float top = area_.top + static_cast<float>(rows_.size()) * state_row + 2;
    const float height =
        std::min((area_.bottom - top - 4) / static_cast<float>(lanes.size()), 24.0F);
    draw::text({area_.left - 10, top + height / 2}, Font::label, theme::read, "looks back",
               Align::right);
    const draw::Clip clip(area_);
    for (std::size_t turn = 0; turn < shown_.size(); ++turn)
      arrow(*shown_[turn], top + (static_cast<float>(lane_of[turn]) + 0.5F) * height, height);
  }

  /// "totals 167", or in narrow columns only the name.
  std::string name_of(CellId cell) const {
    const BufferInfo& info = frame_.run_info.buffer(cell.buffer);
    const Value* value = std::ranges::find(rows_, cell.buffer, &Cells::buffer)->at(cell.index);
    const std::string both =
        value != nullptr ? info.name + " " + cell_text(info, *value, 0, 6) : "";
    const bool fits = x_of(1) - x_of(0) > 120;
    return value != nullptr && fits ? both : info.name;
  }

  float half_width(CellId cell) const {
    return draw::text_width(Font::axis, name_of(cell)) / 2 + 8;
  }

  void arrow(const LookBackQuery::Look& look, float y, float height) const {
    const float progress = progress_of(look.column);
    if (progress == 0) return;
    const Vec2 start(x_of(look.column), y);
    const auto pill = [&](float x, const std::string& text, Colour fill, Colour ink) {
      if (height < 15) return draw::dot({x, y}, height * 0.3F, fill == theme::canvas ? ink : fill);
      const Rect box = Rect::around({x, y}, draw::text_width(Font::axis, text) + 12,
                                    std::min(height - 2, 18.0F));
      draw::fill(box, fill, 9);
      if (fill == theme::canvas) draw::outline(box, ink, 9);
      draw::text(box.centre(), Font::axis, ink, text, Align::centre);
    };
    if (!look.reads.empty()) {
      const float far = x_of(look.reads.back().index);
      const Vec2 towards(far < start.x ? -1 : 1, 0);
      const Vec2 tip(
          std::lerp(start.x, far - towards.x * (height < 15 ? 4.0F : half_width(look.reads.back())),
                    progress),
          y);
      draw::line(start, tip - towards * 5.0F, theme::read, 2);
      draw::arrowhead(tip, towards, 8, theme::read);
      for (const CellId cell : look.reads) {
        const bool last = cell == look.reads.back();
        if (last ? progress == 1 : (x_of(cell.index) - tip.x) * towards.x <= 0)
          pill(x_of(cell.index), name_of(cell), last ? theme::read : theme::canvas,
               last ? theme::ink_on(theme::read) : theme::read);
      }
    }
    pill(start.x, fmt::format("turn {}", &look - looks_.data() + 1), theme::write,
         theme::ink_on(theme::write));
  }

  Frame& frame_;
  const StripsQuery::Answer& rows_;
  const LookBackQuery::Answer& looks_;
  std::vector<const LookBackQuery::Look*> shown_;
  Rect area_;
  int first_;
  int count_;
};

class StatesView final : public View {
 public:
  ViewSize size(const Frame& frame, Rect area) const override {
    const bool has_arrows = std::ranges::any_of(frame.timeline.stages, [](const Stage& stage) {
      return stage.unordered && stage.traceable();
    });
    return {.fixed = theme::header_height +
                     state_row * static_cast<float>(state_rows(frame.timeline).size()) + 8 +
                     (has_arrows ? std::min(look_room, area.height() / 7) : 0)};
  }
  Gutters gutters(const Frame& /*frame*/) const override { return {92}; }

  void draw(Frame& frame, Rect area, Gutters gutters) override {
    ui::Header header(area, "States", theme::view_padding);
    const int length = frame.timeline.length(frame.timeline.steps(), states_buffer(frame.timeline));
    if (length <= 0) return;
    area = {area.left + gutters.left, area.top, area.right - gutters.right, area.bottom};
    const int count = std::min(length, std::max(static_cast<int>(area.width() / 78), 1));
    const bool selected =
        frame.selected && frame.timeline.length(frame.step, frame.selected->buffer) == length;
    const auto focus = static_cast<int>(std::min<std::int64_t>(
        selected ? frame.selected->index : frame.state.threads.block, length - 1));
    const int first = std::min(focus / count * count, length - count);
    header.note(count == length
                    ? "a column for each tile"
                    : fmt::format("tiles {} to {} of {}", format_count(first),
                                  format_count(first + count - 1), format_count(length)));
    const std::vector<std::string> names = state_rows(frame.timeline);
    const auto rows = frame.session.ask(StripsQuery{names, first, count}, states_user);
    const auto looks = frame.session.ask(LookBackQuery{names});
    if (rows && looks) StatesPainter(frame, *rows, *looks, area, first, count).paint();
  }
};

bool states_applies(const RunInfo& run) { return states_buffer(*run.timeline) >= 0; }

}  // namespace

ViewType states_view() { return {"states", "States", make_view<StatesView>, states_applies}; }

}  // namespace warpwalk
