// Draws the lens: the same few cells of each row, and a wire from each to its place in the result.
#include <fmt/core.h>

#include <cmath>

#include "app/views/pipeline_parts.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

class PipelineLensPainter {
 public:
  PipelineLensPainter(Frame& frame, const PipelineLayout& layout, Rect panel, const Moves* moves)
      : frame_(frame),
        layout_(layout),
        pipeline_(layout.pipeline),
        lens_(pipeline_.lens),
        room_{layout.plot.left, panel.top, layout.plot.right, panel.bottom - 4},
        moves_(moves != nullptr && pipeline_.linked && moves->evidence != Moves::Evidence::none
                   ? moves
                   : nullptr) {}

  void paint() {
    const std::vector<const PipelineRow*> blocks = block_rows();
    const bool has_result = pipeline_.link != PipelinePlan::Link::none;
    const float fixed = 15.0F + (blocks.empty() ? 0.0F : 21.0F) + (has_result ? 34.0F : 0.0F);
    const std::vector<const PipelineRow*> rows =
        cell_rows(static_cast<int>((room_.height() - fixed) / 18) - (has_result ? 1 : 0));
    const auto lines = static_cast<float>(rows.size() + (has_result ? 1 : 0));
    line_ = std::min(std::floor((room_.height() - fixed) / std::max(lines, 1.0F)),
                     has_result ? 27.0F : 34.0F);
    if (!blocks.empty()) block_band(blocks, room_.cut_top(21));
    std::vector<std::string> indices;
    for (int cell = lens_.begin; cell < lens_.end; ++cell) indices.push_back(std::to_string(cell));
    index_line(room_.cut_top(15), indices);
    for (const PipelineRow* row : rows) cells(*row, room_.cut_top(line_), row == rows.back());
    if (has_result) result();
  }

 private:
  Rect slot(Rect line, double place) const {
    return Rect{line.across(place / lens_.count()), line.top,
                line.across((place + 1) / lens_.count()), line.bottom}
        .inset(3, 2);
  }

  void label(Rect line, Font font, Colour colour, std::string_view text) const {
    draw::text_in({layout_.labels_left, line.top, line.left - 4, line.bottom}, font, colour, text);
  }

  bool is_moved(int cell) const {
    return moves_ != nullptr &&
           std::ranges::find(moves_->in_lens, cell, &CellMove::from) != moves_->in_lens.end();
  }

  /// Those of the level that this step writes, or else of the smallest blocks.
  std::vector<const PipelineRow*> block_rows() const {
    const PipelineRow* chosen = nullptr;
    for (const PipelineRow& row : pipeline_.rows) {
      if (row.pitch > 1 && !row.lens.values.empty() &&
          (chosen == nullptr || (row.written && !chosen->written)))
        chosen = &row;
    }
    if (std::ranges::any_of(pipeline_.rows,
                            [](const PipelineRow& row) { return row.pitch == 1 && row.written; })) {
      for (const PipelineRow& row : pipeline_.rows) {
        if (row.pitch > 1 && !row.lens.values.empty() && row.pitch < chosen->pitch) chosen = &row;
      }
    }
    std::vector<const PipelineRow*> rows;
    for (const PipelineRow& row : pipeline_.rows) {
      if (chosen != nullptr && row.pitch == chosen->pitch && !row.lens.values.empty())
        rows.push_back(&row);
    }
    return rows;
  }

  /// If there are too many, those that the step does not use are left out first.
  std::vector<const PipelineRow*> cell_rows(int most) const {
    std::vector<const PipelineRow*> rows;
    for (const PipelineRow& row : pipeline_.rows) {
      const bool awaited = row.to_come && row.pitch == 1 && layout_.source().pitch == 1;
      if (!layout_.is_result(row) && row.pitch <= 1 && row.style != PipelineRow::Style::single &&
          (awaited || !row.lens.values.empty()))
        rows.push_back(&row);
    }
    for (int at = static_cast<int>(rows.size()) - 1; at >= 0; --at) {
      if (std::ssize(rows) > most && !rows[at]->read && !rows[at]->written && at > 0)
        rows.erase(rows.begin() + at);
    }
    rows.resize(std::min<std::size_t>(rows.size(), std::max(most, 1)));
    return rows;
  }

  void block_band(const std::vector<const PipelineRow*>& rows, Rect line) const {
    const double pitch = rows.front()->pitch;
    const bool per_block = std::ranges::any_of(frame_.timeline.stages, [&](const Stage& stage) {
      return !stage.barriers.empty() && stage.grid.count() == rows.front()->length;
    });
    const char* noun = pitch == warp_size && !per_block ? "warp" : "block";
    label(line, Font::axis, theme::muted,
          fmt::format("{}s of {}", noun, format_cells(std::llround(pitch))));
    const Cells& blocks = rows.front()->lens;
    for (int block = blocks.first; block < blocks.end(); ++block) {
      const double first = std::max<double>(block * pitch, lens_.begin) - lens_.begin;
      const double end = std::min<double>((block + 1) * pitch, lens_.end) - lens_.begin;
      Rect box{slot(line, first).left, line.top, slot(line, end - 1).right, line.bottom - 2};
      draw::fill(box, theme::control, theme::cell_radius);
      std::vector<std::pair<std::string, Colour>> words = {
          {fmt::format("{} {}:", noun, block), theme::secondary}};
      for (const PipelineRow* row : rows) {
        const BufferInfo& info = frame_.run_info.buffer(row->buffer);
        if (row->lens.at(block) == nullptr) continue;
        words.emplace_back("   " + info.name + " ", pipeline_row_colour(*row));
        words.emplace_back(info.text(*row->lens.at(block)), theme::text);
      }
      float width = 0;
      for (const auto& [text, colour] : words) width += draw::text_width(Font::label, text);
      if (width > box.width() - 6) {
        draw::text_in(box, Font::label, theme::secondary, std::to_string(block), Align::centre);
        continue;
      }
      Vec2 at = box.centre() - Vec2(width / 2, 0);
      for (const auto& [text, colour] : words) at.x = draw::text(at, Font::label, colour, text);
    }
  }

  /// The numbers are written in full, or all by their last digits.
  void index_line(Rect line, const std::vector<std::string>& numbers) const {
    label(line, Font::axis, theme::muted, "cell");
    const auto room =
        static_cast<std::size_t>((slot(line, 0).width() + 2) / draw::text_width(Font::tiny, "0"));
    const bool fit =
        std::ranges::all_of(numbers, [room](const std::string& n) { return n.size() <= room; });
    for (int at = 0; at < std::ssize(numbers); ++at) {
      const std::string& number = numbers[at];
      draw::text(slot(line, at).centre(), Font::tiny, theme::muted,
                 fit ? number : "…" + number.substr(std::max<std::size_t>(number.size(), 4) - 4),
                 Align::centre);
    }
  }

  static std::optional<Interval> colours_of(const PipelineRow& row) {
    return row.style == PipelineRow::Style::values && row.picture != nullptr
               ? std::optional(row.picture->axis)
               : std::nullopt;
  }

  void cells(const PipelineRow& row, Rect line, bool is_last) const {
    const BufferInfo& info = frame_.run_info.buffer(row.buffer);
    label(line, Font::code, pipeline_row_colour(row), info.name);
    const CellLabels labels(info, row.lens.values, 0, slot(line, 0).width());
    for (int cell = lens_.begin; cell < lens_.end; ++cell) {
      const Rect box = slot(line, cell - lens_.begin);
      const Value* value = row.to_come ? nullptr : row.lens.at(cell);
      if (value == nullptr) {
        draw::outline(box, with_alpha(theme::rule, 0.6F), theme::cell_radius);
        continue;
      }
      const bool is_zero = row.style == PipelineRow::Style::share && value->as<int>() == 0;
      if (is_moved(cell) && !is_last)
        draw::line({box.centre().x, box.bottom}, {box.centre().x, box.bottom + 4}, theme::read, 2);
      draw_pipeline_cell(frame_, box, {row.buffer, cell}, *value, labels, colours_of(row),
                         moves_ != nullptr ? !is_moved(cell) : is_zero);
      if (row.written)
        draw::fill({box.left + 4, box.bottom - 2,
                    std::lerp(box.left + 4, box.right - 4, frame_.blend), box.bottom},
                   theme::write);
    }
  }

  void result() {
    const PipelineRow& row = layout_.result();
    const BufferInfo& info =
        frame_.run_info.buffer(row.in_place_of >= 0 ? row.in_place_of : row.buffer);
    const Rect indices = room_.cut_bottom(15);
    const Rect line = room_.cut_bottom(line_);
    label(line, Font::code, pipeline_row_colour(row), info.name);
    if (moves_ == nullptr) {
      draw::text_in(line.inset(3, 0), Font::label, theme::muted,
                    pipeline_.linked ? "where these cells go is not known"
                    : row.to_come    ? "not yet written"
                                     : "");
      return;
    }
    std::vector<Value> values;
    std::vector<std::string> places;
    const auto count = std::min<std::size_t>(moves_->in_lens.size(), lens_.count());
    const std::span moves = std::span(moves_->in_lens).first(count);
    for (const CellMove& move : moves) {
      values.push_back(move.value);
      places.push_back(std::to_string(move.to) + (move.count > 1 ? "+" : ""));
    }
    index_line(indices, places);
    const CellLabels labels(info, values, 0, slot(line, 0).width());
    const float blend = row.written && frame_.state.playback.direction() > 0 ? frame_.blend : 1;
    for (int at = 0; at < std::ssize(moves); ++at) {
      const CellMove& move = moves[at];
      if (!lens_.contains(move.from)) continue;
      const Rect box = slot(line, at);
      const Vec2 from(slot(line, move.from - lens_.begin).centre().x, room_.top - 2);
      const Vec2 to(box.centre().x, box.top - 6);
      const bool chosen = frame_.is_selected({row.buffer, move.to}) ||
                          frame_.is_selected({layout_.source().buffer, move.from});
      draw::wire(from, to, chosen ? theme::selection : theme::read,
                 chosen ? theme::selection : theme::write, chosen ? 2.2F : theme::wire);
      draw::arrowhead(to + Vec2(0, 6), {0, 1}, 7, chosen ? theme::selection : theme::write);
      const Vec2 half(0, box.height() / 2);
      const Vec2 centre = draw::along_wire(from - half, box.centre(), blend);
      if (move.count > 1) {
        draw::fill(box, theme::raised, theme::cell_radius);
        draw::text_in(box, Font::axis, theme::text, counted(move.count, "cell"), Align::centre);
        continue;
      }
      draw_pipeline_cell(frame_, Rect::around(centre, box.width(), box.height()),
                         {row.buffer, move.to}, move.value, labels, colours_of(row));
    }
    const std::string note =
        fmt::format("{} of these {} {}", count, lens_.count(),
                    pipeline_.link == PipelinePlan::Link::ranges ? "are not empty"
                    : row.length < layout_.source().length       ? "are kept"
                                                                 : "are moved");
    if (slot(line, static_cast<double>(count)).left + draw::text_width(Font::label, note) <
        line.right - 8)
      draw::text_in(line.inset(3, 0), Font::label, theme::muted, note, Align::right);
  }

  Frame& frame_;
  const PipelineLayout& layout_;
  const PipelineQuery::Answer& pipeline_;
  const CellRange lens_;
  Rect room_;
  const Moves* const moves_;
  float line_ = 0;
};

}  // namespace

void draw_pipeline_cell(Frame& frame, Rect box, CellId cell, const Value& value,
                        const CellLabels& labels, std::optional<Interval> axis, bool dim) {
  const BufferInfo& info = frame.run_info.buffer(cell.buffer);
  const double number = value.number(info.type.fields[0]);
  dim = dim || info.is_unwritten(value);
  const bool coloured = !dim && (axis || !std::isfinite(number));
  const Colour fill = coloured ? colour_of(number, axis.value_or(Interval()))
                      : dim    ? theme::band
                               : theme::rule;
  draw::fill(box, fill, theme::cell_radius);
  labels.write(box, value, coloured ? theme::ink_on(fill) : dim ? theme::muted : theme::text);
  if (frame.is_selected(cell))
    draw::outline(box.inset(-1.5F, -1.5F), frame.selection_colour(), theme::cell_radius + 1, 2);
  mark_if_has_finding(frame, cell, box);
  const ui::Pointer pointer =
      ui::area(fmt::format("cell {} {} {}", cell.buffer, cell.index, box.top), box);
  if (pointer.clicked) frame.select(cell);
  if (pointer.hovered)
    ui::tooltip(frame.run_info.cell_name(frame.step, cell) + " = " + info.text(value));
}

void draw_pipeline_lens(Frame& frame, const PipelineLayout& layout, Rect panel,
                        const Moves* moves) {
  if (layout.pipeline.lens.count() > 0) PipelineLensPainter(frame, layout, panel, moves).paint();
}

}  // namespace warpwalk
