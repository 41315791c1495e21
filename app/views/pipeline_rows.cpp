// Draws one buffer of the pipeline view: as a density image, bars, a share or a curve.
#include <fmt/core.h>

#include <cmath>

#include "app/views/pipeline_parts.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

std::string row_number(double number) {
  return number == std::trunc(number) && std::abs(number) < 1e10
             ? format_count(static_cast<std::int64_t>(number))
             : format_short(number, 6);
}

class PipelineRowPainter {
 public:
  PipelineRowPainter(const Frame& frame, const PipelineLayout& layout, const PipelineRow& row)
      : frame_(frame),
        layout_(layout),
        row_(row),
        info_(frame.run_info.buffer(row.buffer)),
        picture_(row.picture.get()),
        box_(layout.box(row)),
        strength_(row.to_come ? 0.3F : 1) {}

  std::shared_ptr<const RowPlot> paint(const RowPlots& known, const RowPlot* earlier) {
    if (picture_ == nullptr) {
      name();
      draw::outline(box_, with_alpha(theme::rule, 0.6F), 2);
      return nullptr;
    }
    if (row_.style == Style::single) {
      name();
      single();
      return nullptr;
    }
    box_.right = std::clamp(layout_.x_of(row_, row_.length), box_.left + 2, box_.right);
    inner_ = box_.inset(0, row_.style == Style::blocks ? 0 : 3);
    find_plot(known, earlier);
    name();
    if (layout_.is_result(row_)) totals();
    if (row_.style != Style::blocks) draw::fill(box_, with_alpha(theme::panel, 0.55F));
    contents();
    if (row_.style != Style::blocks || !picture_->range)
      draw::outline(box_, row_.written ? theme::write : theme::rule, 2);
    marks();
    return plot_;
  }

 private:
  using Form = RowPlacement::Form;
  using Style = PipelineRow::Style;

  Form form() const {
    if (picture_->density != nullptr) return Form::image;
    if (row_.style == Style::share) return Form::share;
    if (row_.in_place_of >= 0) return Form::bars;
    if (row_.style == Style::values) return Form::bars_by_value;
    return row_.style == Style::curve && picture_->slices.size() > 64 && row_.pitch > 0
               ? Form::curve
               : Form::bars;
  }

  /// The bar of the block under the lens; -1 unless each block has one.
  int bar_under_lens() const {
    const CellRange cells = picture_->key.cells;
    return row_.style == Style::blocks && row_.pitch > 0 &&
                   std::ssize(picture_->slices) == cells.count()
               ? static_cast<int>(layout_.pipeline.lens_cell / row_.pitch) - cells.begin
               : -1;
  }

  void find_plot(const RowPlots& known, const RowPlot* earlier) {
    const RowPlacement placement{.form = form(),
                                 .plot = layout_.plot,
                                 .box = box_,
                                 .inner = inner_,
                                 .first = row_.first,
                                 .count = row_.count,
                                 .scale = frame_.scale,
                                 .marked = bar_under_lens(),
                                 .blend = row_.written ? frame_.blend : 1};
    const auto found = std::ranges::find_if(known, [&](const auto& plot) {
      return plot != nullptr && plot->is_plot_of(row_.picture, placement);
    });
    plot_ =
        found != known.end() ? *found : std::make_shared<RowPlot>(row_.picture, placement, earlier);
  }

  std::string description() const {
    if (picture_ == nullptr || row_.to_come) return "not yet written";
    if (row_.in_place_of >= 0) return "shared memory";
    if (row_.style == Style::blocks) return "per " + format_cells(std::llround(row_.pitch));
    if (row_.style == Style::single) return "";
    if (row_.pitch == 0) return counted(row_.length, "cell");
    if (!picture_->range) return row_.length == 0 ? "empty" : "no numbers";
    if (row_.style == Style::share) return fmt::format("{:.0f}% are 1", 100 * plot_->mean);
    const Interval range = *picture_->range;
    if (range.extent() == 0) return "all " + row_number(range.low);
    return row_number(range.low) + " to " + row_number(range.high);
  }

  void name() const {
    Rect room{layout_.labels_left, box_.top, box_.left - 6, box_.bottom};
    const std::string note = description();
    if (room.height() >= 29 && !note.empty()) {
      room = room.with_height(32);
      draw::text_in(room.cut_top(17), Font::code, pipeline_row_colour(row_), info_.name);
      draw::text_in(room, Font::axis, theme::muted, note);
      return;
    }
    room.left = draw::text_in(room, Font::code, pipeline_row_colour(row_), info_.name) + 6;
    if (draw::text_width(Font::axis, note) <= room.width())
      draw::text_in(room, Font::axis, theme::muted, note);
  }

  void single() const {
    if (picture_->cells.values.empty() && row_.length > 0) return;
    const std::string text = row_.length > 0 ? info_.text(picture_->cells.values.front()) : "–";
    const Rect cell =
        Rect{box_.left, box_.top, box_.left + draw::text_width(Font::code, text) + 28, box_.bottom}
            .with_height(std::min(box_.height(), 26.0F));
    draw::fill(cell, theme::control, theme::cell_radius);
    if (row_.written) draw::outline(cell, theme::write, theme::cell_radius);
    draw::text(cell.centre(), Font::code, theme::text, text, Align::centre);
    // An unsigned word on its own is often a mask.
    const Field& field = info_.type.fields[0];
    if (field.scalar == Scalar::u32 && text != "–")
      draw::text_in({cell.right + 14, cell.top, box_.right, cell.bottom}, Font::code,
                    pipeline_row_colour(row_),
                    "bits " + picture_->cells.values.front().text(field, Notation::bits));
  }

  /// Beside a result that is shorter than its source.
  void totals() const {
    const int all = layout_.source().length;
    if (layout_.pipeline.link != PipelinePlan::Link::scatter || !layout_.pipeline.linked ||
        row_.length >= all || row_.first > 0)
      return;
    const std::string kept = format_count(row_.length);
    const std::string share = fmt::format(" kept, {:.0f}%", 100.0 * row_.length / all);
    const float left = box_.right + 14;
    if (left + draw::text_width(Font::strong, kept + share) > layout_.plot.right) return;
    const bool two_lines = box_.height() > 32;
    const float y = box_.centre().y - (two_lines ? 9.0F : 0);
    draw::fill({left - 4, y - 10, left + draw::text_width(Font::strong, kept + share) + 16,
                y + (two_lines ? 29.0F : 10.0F)},
               theme::canvas);
    draw::text({draw::text({left, y}, Font::strong, theme::text, kept), y}, Font::control,
               theme::secondary, share);
    if (two_lines)
      draw::text({left, y + 19}, Font::control, theme::muted,
                 format_count(all - row_.length) + " dropped");
  }

  void contents() const {
    const draw::Clip clip(box_);
    const CellRange cells = picture_->key.cells;
    if (picture_->density != nullptr) {
      // The ramp's yellow end would be lost on white.
      const Colour tint = theme::is_light ? rgb(0xB8B8B8) : rgb(0xFFFFFF);
      frame_.show(picture_->density,
                  {layout_.x_of(row_, cells.begin), inner_.top, layout_.x_of(row_, cells.end),
                   inner_.bottom},
                  with_alpha(tint, row_.written ? frame_.blend : strength_));
    } else if (form() == Form::curve) {
      curve();
    } else {
      bars();
    }
    for (const int at : plot_->not_finite) {
      const unsigned kinds = picture_->slices[at].not_finite;
      const Rect column = plot_->column(at);
      const Rect mark = column.inset(column.width() < 3 ? -1 : 0, 0);
      const auto tick = [&](unsigned kind, double number, float y) {
        if ((kinds & kind) != 0)
          draw::fill({mark.left, y - 3, mark.right, y + 3}, colour_of(number, {}));
      };
      tick(SliceTally::has_nan, NAN, mark.centre().y);
      tick(SliceTally::has_infinity, HUGE_VAL, mark.top + 2);
      tick(SliceTally::has_negative_infinity, -HUGE_VAL, mark.bottom - 2);
    }
    numbers();
  }

  Colour ink() const {
    const Colour idle = mix(theme::read, theme::muted, 0.55F);
    return with_alpha(row_.written ? theme::write : row_.read ? theme::read : idle, strength_);
  }

  void bars() const {
    const Colour plain = with_alpha(ink(), 0.85F);
    const auto colour = [&](const RowPlot::Box& bar) {
      return bar.is_marked       ? mix(ink(), theme::selection, 0.6F)
             : bar.of_value != 0 ? with_alpha(bar.of_value, strength_)
                                 : plain;
    };
    for (const RowPlot::Box& bar : plot_->ranges)
      draw::fill(bar.box, with_alpha(colour(bar), row_.in_place_of >= 0 ? 0.75F : 0.4F));
    for (const RowPlot::Box& bar : plot_->means) draw::fill(bar.box, colour(bar), bar.radius);
  }

  /// The line is the mean of each slice, and the band around it their range.
  void curve() const {
    const Colour colour = ink();
    for (const RowPlot::Box& area : plot_->means) draw::fill(area.box, with_alpha(colour, 0.18F));
    for (const RowPlot::Box& band : plot_->ranges) draw::fill(band.box, with_alpha(colour, 0.35F));
    for (const std::vector<Vec2>& line : plot_->lines) {
      if (line.size() > 1) draw::path(line, colour, 2);
    }
    if (plot_->rises && box_.height() > 30 && !row_.to_come)
      draw::text({box_.left + 8, box_.top + 12}, Font::axis, theme::secondary,
                 "rises from " + description());
  }

  void numbers() const {
    const Cells& cells = picture_->cells;
    if (!picture_->range || std::ssize(picture_->slices) != std::ssize(cells.values) ||
        box_.height() < 28)
      return;
    const CellLabels labels(info_, cells.values, 0,
                            static_cast<float>(layout_.plot.width() / row_.count) * 0.86F);
    for (int at = 0; labels.are_shown() && at < std::ssize(cells.values); ++at) {
      const Rect room = plot_->column(at);
      const Rect tag =
          Rect::around({room.centre().x, room.bottom - 8}, std::min(room.width(), 72.0F), 16);
      // A cell that the edge of the view cuts has no room for its number.
      if (room.width() < draw::text_width(Font::tiny, info_.text(cells.values[at])) &&
          (at == 0 || at + 1 == std::ssize(cells.values)) &&
          room.width() * row_.count < 0.7 * layout_.plot.width())
        continue;
      draw::fill(tag, with_alpha(theme::canvas, 0.72F));
      labels.write(tag, cells.values[at], with_alpha(theme::text, strength_));
    }
  }

  Rect cell_box(int cell) const {
    const Rect box{layout_.x_of(row_, cell), box_.top, layout_.x_of(row_, cell + 1), box_.bottom};
    return box.inset(std::min(box.width() / 2 - 1, 0.0F), 0);
  }

  void marks() const {
    const CellRange cells = picture_->key.cells;
    if (frame_.selected && frame_.selected->buffer == row_.buffer &&
        cells.contains(frame_.selected->index))
      draw::outline(cell_box(frame_.selected->index), frame_.selection_colour(), 2, 2);
    for (const Finding* finding : frame_.findings_here()) {
      const std::optional<CellId> cell = marked_cell(*finding, frame_.timeline);
      if (cell && cell->buffer == row_.buffer && cells.contains(cell->index))
        mark_if_has_finding(frame_, *cell, cell_box(cell->index));
    }
  }

  const Frame& frame_;
  const PipelineLayout& layout_;
  const PipelineRow& row_;
  const BufferInfo& info_;
  const RowPicture* const picture_;
  Rect box_;
  Rect inner_;
  std::shared_ptr<const RowPlot> plot_;
  const float strength_;
};

}  // namespace

Colour pipeline_row_colour(const PipelineRow& row) {
  return row.written   ? theme::write
         : row.read    ? theme::read
         : row.to_come ? theme::muted
                       : theme::secondary;
}

RowPlots draw_pipeline_rows(const Frame& frame, const PipelineLayout& layout, const RowPlots& known,
                            const RowPlots& earlier) {
  const std::vector<PipelineRow>& rows = layout.pipeline.rows;
  RowPlots plots;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const RowPlot* before = earlier.size() == rows.size() ? earlier[at].get() : nullptr;
    plots.push_back(PipelineRowPainter(frame, layout, rows[at]).paint(known, before));
  }
  return plots;
}

}  // namespace warpwalk
