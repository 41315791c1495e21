// Draws one block's rounds as wires over its whole shared array, beside a few threads' numbers.
#include <fmt/core.h>

#include <cmath>
#include <set>

#include "app/views/pipeline_parts.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

class BlockRoundsPainter {
 public:
  BlockRoundsPainter(Frame& frame, const BlockRoundsQuery::Answer& block, Rect area)
      : frame_(frame),
        block_(block),
        now_(frame.timeline.barriers_before(frame.step)),
        // A long launch shows the rounds around the present one.
        first_(now_ / most_rounds * most_rounds),
        count_(std::min(static_cast<int>(block.rounds.size()) - first_, most_rounds)),
        bars_(area.cut_bottom(std::round(area.height() * (count_ <= 3 ? 0.6F : 0.22F)))),
        wires_{area.left, area.top, area.right, area.bottom - 4} {}

  void paint(float labels_left) const {
    const Rect present = band(now_);
    draw::fill(present.inset(-4, 0), theme::control, 3);
    phases(labels_left);
    const int last = frame_.state.future_hidden ? now_ + 1 : first_ + count_;
    for (int round = first_; round < last; ++round) wires(round);
    bars(labels_left);
  }

  float x_of(double cell) const {
    return wires_.across((cell + 0.5) / static_cast<double>(block_.cells.values.size()));
  }

  Rect band(int round) const {
    // The present round is the tallest.
    const float extra = std::min(3.0F, static_cast<float>(count_) / 6);
    const float each = wires_.height() / (static_cast<float>(count_) + extra);
    const float top =
        wires_.top + each * (static_cast<float>(round - first_) + (round > now_ ? extra : 0));
    return {wires_.left, top, wires_.right, top + each * (round == now_ ? 1 + extra : 1)};
  }

  /// A click on a round goes to its step.
  std::optional<double> handle_pointer() const {
    const ui::Pointer pointer =
        ui::area("rounds", {wires_.left, wires_.top, wires_.right, bars_.bottom});
    for (int round = first_; pointer.hovered && round < first_ + count_; ++round) {
      if (!band(round).contains(pointer.at) || round == now_ || frame_.state.future_hidden)
        continue;
      const int step = frame_.step + round - now_;
      ui::tooltip(fmt::format("Step {}: {}", step, frame_.run_info.labels[step]));
      if (pointer.clicked) frame_.state.playback.go_to(step);
    }
    return pointer.held ? std::optional(std::clamp(wires_.share_at(pointer.at.x), 0.0, 0.9999))
                        : std::nullopt;
  }

 private:
  static constexpr int most_rounds = 26;

  void phases(float left) const {
    const int first_step = frame_.step - now_;
    for (const Phase& phase : frame_.run_info.phases) {
      const int first = std::max(phase.first - first_step, first_);
      const int last = std::min(phase.last - first_step, first_ + count_ - 1);
      if (first > last) continue;
      const Rect box{left, band(first).top, wires_.left - 12, band(last).bottom};
      const bool present = first <= now_ && now_ <= last;
      draw::rule_left_of({box.right + 2, box.top + 1, box.right, box.bottom - 1},
                         present ? theme::write : theme::faint);
      if (box.height() >= 13 || present)
        draw::text_in(box, Font::label, present ? theme::text : theme::muted, phase.title);
    }
  }

  void wires(int round) const {
    const Rect box = band(round);
    const bool present = round == now_;
    const auto& all = block_.rounds[round];
    const bool crowded = static_cast<float>(all.size()) > box.width() / 1.5F;
    const Colour past = with_alpha(theme::read, crowded ? 0.4F : 0.75F);
    const Colour ink = present        ? with_alpha(theme::write, crowded ? 0.6F : 1)
                       : round < now_ ? past
                                      : with_alpha(theme::faint, 0.8F);
    const float reach = present && frame_.state.playback.direction() > 0 ? frame_.blend : 1;
    // Wires that start and end within the same few pixels are drawn once.
    std::set<std::pair<int, int>> drawn;
    for (const BlockRoundsQuery::Wire wire : all) {
      const Vec2 from(x_of(wire.from >= 0 ? wire.from : wire.to), box.top);
      const Vec2 to(x_of(wire.to), box.bottom);
      if (!drawn.emplace(static_cast<int>(from.x / 2), static_cast<int>(to.x / 2)).second) continue;
      draw::line(from, glm::mix(from, to, reach), ink, present && !crowded ? 1.8F : 1);
      if (all.size() <= 96 && (!present || reach == 1)) draw::dot(to, present ? 2.8F : 1.6F, ink);
    }
  }

  /// Where cells share a pixel, the tallest stands for them.
  void bars(float labels_left) const {
    const BufferInfo& info = frame_.run_info.buffer(block_.buffer);
    const std::vector<Value>& values = block_.cells.values;
    const int cells = static_cast<int>(values.size());
    const int columns = std::clamp(static_cast<int>(bars_.width() / 2), 1, std::max(cells, 1));
    std::vector<double> heights(columns);
    std::vector<bool> written(columns);
    for (int cell = 0; cell < cells; ++cell) {
      const double number = std::abs(values[cell].number(info.type.fields[0]));
      double& height = heights[std::int64_t{cell} * columns / cells];
      if (!info.is_unwritten(values[cell]) && std::isfinite(number))
        height = std::max(height, number);
    }
    for (const BlockRoundsQuery::Wire wire : block_.rounds[now_]) {
      if (wire.to >= 0 && wire.to < cells) written[std::int64_t{wire.to} * columns / cells] = true;
    }
    const double tallest = std::ranges::max(heights);
    Rect name{labels_left, bars_.top, bars_.left - 6, bars_.bottom};
    name = name.with_height(32);
    draw::text_in(name.cut_top(17), Font::code, theme::write, info.name);
    draw::text_in(name, Font::axis, theme::muted, "up to " + format_short(tallest, 7));
    for (int at = 0; at < columns; ++at) {
      Rect bar{bars_.across(1.0 * at / columns), 0, bars_.across((at + 1.0) / columns),
               bars_.bottom};
      bar.top =
          bar.bottom - 1 -
          (tallest > 0 ? static_cast<float>(heights[at] / tallest) : 0) * (bars_.height() - 1);
      draw::fill(bar.inset(bar.width() > 4 ? 0.7F : 0, 0),
                 written[at] ? theme::write : theme::faint);
    }
  }

  Frame& frame_;
  const BlockRoundsQuery::Answer& block_;
  const int now_;
  const int first_;
  const int count_;
  const Rect bars_;
  const Rect wires_;
};

/// One thread: what it read above, and what it wrote below.
void draw_thread_work(Frame& frame, Rect box, const BlockRoundsQuery::Work& work) {
  const Rect title = box.cut_top(16);
  if (work.thread >= 0)
    draw::text_in(title, Font::axis, theme::secondary, fmt::format("thread {}", work.thread),
                  Align::centre);
  const Rect read_names = box.cut_top(16);
  const Rect reads = box.cut_top(24);
  const Rect written_names = box.cut_bottom(18);
  const Rect written = box.cut_bottom(24);
  const auto place = [](Rect line, std::size_t at, std::size_t count) {
    const float width = line.width() / static_cast<float>(count);
    return Rect::around({line.left + width * (static_cast<float>(at) + 0.5F), line.centre().y},
                        std::min(width - 6, 84.0F), line.height());
  };
  const auto operand = [&](const BlockRoundsQuery::Operand& shown, Rect cell, Rect names,
                           Colour ink) {
    const CellLabels labels(frame.run_info.buffer(shown.cell.buffer), {&shown.value, 1}, 0,
                            cell.width());
    draw_pipeline_cell(frame, cell, shown.cell, shown.value, labels, std::nullopt);
    std::string name = frame.run_info.local_cell_name(frame.step, shown.cell);
    if (draw::text_width(Font::tiny, name) > cell.width() + 4) name.erase(0, name.find('['));
    draw::text_in({cell.left - 3, names.top, cell.right + 3, names.bottom}, Font::tiny, ink, name,
                  Align::centre);
  };
  const std::size_t sources = std::min<std::size_t>(work.reads.size(), 3);
  const std::size_t results = std::min<std::size_t>(work.results.size(), 2);
  // The reads stand in the order of their cells, as they do in the wires of the whole block.
  const auto read_box = [&](std::size_t at) {
    const auto before = [&](const auto& other) { return other.cell < work.reads[at].cell; };
    return place(reads, std::ranges::count_if(std::span(work.reads).first(sources), before),
                 sources);
  };
  for (std::size_t at = 0; at < sources; ++at)
    operand(work.reads[at], read_box(at), read_names, theme::read);
  for (std::size_t at = 0; at < results; ++at) {
    const BlockRoundsQuery::Work::Result& result = work.results[at];
    const Rect cell = place(written, at, results);
    const Vec2 to(cell.centre().x, cell.top - (result.adds ? 14.0F : 6.0F));
    for (const int source : result.sources) {
      if (std::cmp_less(source, sources))
        draw::wire({read_box(source).centre().x, reads.bottom}, to, theme::read, theme::write,
                   theme::wire);
    }
    draw::arrowhead({to.x, cell.top}, {0, 1}, 7, theme::write);
    if (result.adds) {
      draw::dot(to, 8, theme::write);
      draw::fill(Rect::around(to, 10, 2), theme::canvas);
      draw::fill(Rect::around(to, 2, 10), theme::canvas);
    }
    operand(result.written, cell, written_names, theme::write);
  }
}

}  // namespace

std::optional<double> draw_pipeline_block(Frame& frame, Rect panel, float cells_left,
                                          const BlockRoundsQuery::Answer& block) {
  if (block.cells.values.empty()) return std::nullopt;
  const float labels_left = panel.left;
  panel.left = cells_left;
  panel.bottom -= 8;
  constexpr float thread_width = 164;
  const auto fitting = static_cast<std::size_t>(panel.width() * 0.36F / thread_width + 0.3F);
  Rect threads = panel.cut_right(thread_width * static_cast<float>(fitting));
  panel.cut_right(fitting > 0 ? 16 : 0);
  const BlockRoundsPainter painter(frame, block, panel);
  painter.paint(labels_left);

  std::vector<const BlockRoundsQuery::Work*> shown;
  for (const BlockRoundsQuery::Work& work :
       std::span(block.nearest).first(std::min(fitting, block.nearest.size())))
    shown.push_back(&work);
  std::ranges::stable_sort(shown, {}, &BlockRoundsQuery::Work::thread);
  for (const BlockRoundsQuery::Work* work : shown) {
    const Rect box = threads.cut_left(thread_width);
    draw::rule_left_of(box);
    draw_thread_work(frame, box.inset(4, 0).with_height(std::min(box.height(), 170.0F)), *work);
    const Rect round = painter.band(frame.timeline.barriers_before(frame.step));
    if (!work->results.empty() && work->results.back().written.cell.buffer == block.buffer)
      draw::ring(
          {painter.x_of(work->results.back().written.cell.index - block.cells.first), round.bottom},
          5, theme::selection, theme::wire);
  }
  return painter.handle_pointer();
}

}  // namespace warpwalk
