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

/// Fills boxes from left to right, and joins those that together cover one rectangle of pixels.
class JoinedBoxes {
 public:
  explicit JoinedBoxes(float scale) : scale_(scale) {}

  void add(Rect box, Colour colour, float radius = 0) {
    // The nearest pixel. `std::lround` would be a call for each column.
    const auto pixel = [this](float y) { return static_cast<int>(2 * y * scale_ + 1) / 2; };
    if (colour == colour_ && radius == 0 && radius_ == 0 && box.left == box_.right &&
        pixel(box.top) == pixel(box_.top) && pixel(box.bottom) == pixel(box_.bottom)) {
      box_.right = box.right;
      return;
    }
    finish();
    box_ = box;
    colour_ = colour;
    radius_ = radius;
  }

  void finish() {
    if (colour_ != 0) draw::fill(box_, std::exchange(colour_, 0), radius_);
  }

 private:
  float scale_;
  Rect box_{};
  Colour colour_ = 0;
  float radius_ = 0;
};

class PipelineRowPainter {
 public:
  PipelineRowPainter(const Frame& frame, const PipelineLayout& layout, const PipelineRow& row)
      : frame_(frame),
        layout_(layout),
        row_(row),
        info_(frame.run_info.buffer(row.buffer)),
        picture_(row.picture.get()),
        box_(layout.box(row)),
        strength_(row.to_come ? 0.3F : 1),
        per_unit_(picture_ != nullptr && std::isnormal(picture_->axis.extent())
                      ? 1 / picture_->axis.extent()
                      : 0) {}

  RowShape paint(const RowShape& earlier) {
    name();
    if (picture_ == nullptr) {
      draw::outline(box_, with_alpha(theme::rule, 0.6F), 2);
      return {};
    }
    if (row_.style == Style::single) {
      single();
      return {};
    }
    box_.right = std::clamp(layout_.x_of(row_, row_.length), box_.left + 2, box_.right);
    if (layout_.is_result(row_)) totals();
    inner_ = box_.inset(0, row_.style == Style::blocks ? 0 : 3);
    if (row_.style != Style::blocks) draw::fill(box_, with_alpha(theme::panel, 0.55F));
    place_slices();
    RowShape shape = shape_after(earlier);
    contents(shape);
    if (row_.style != Style::blocks || !picture_->range)
      draw::outline(box_, row_.written ? theme::write : theme::rule, 2);
    marks();
    return shape;
  }

 private:
  using Style = PipelineRow::Style;

  bool rises() const {
    const std::vector<Slice>& slices = picture_->slices;
    return picture_->range->extent() > 0 &&
           std::ranges::adjacent_find(slices,
                                      [](const Slice& left, const Slice& right) {
                                        return right.numbers > 0 &&
                                               left.range.high > right.range.low;
                                      }) == slices.end() &&
           slices.size() > 1;
  }

  std::string description() const {
    if (picture_ == nullptr || row_.to_come) return "not yet written";
    if (row_.in_place_of >= 0) return "shared memory";
    if (row_.style == Style::blocks) return "per " + format_cells(std::llround(row_.pitch));
    if (row_.style == Style::single) return "";
    if (row_.pitch == 0) return counted(row_.length, "cell");
    if (!picture_->range) return row_.length == 0 ? "empty" : "no numbers";
    if (row_.style == Style::share) {
      double ones = 0;
      double cells = 0;
      for (const Slice& slice : picture_->slices) ones += slice.sum, cells += slice.numbers;
      return fmt::format("{:.0f}% are 1", 100 * ones / cells);
    }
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

  float height_of(double number) const {
    return static_cast<float>(std::clamp((number - picture_->axis.low) * per_unit_, 0.0, 1.0));
  }
  float y_of(float height) const { return inner_.bottom - height * inner_.height(); }

  void place_slices() {
    const CellRange cells = picture_->key.cells;
    const double each = 1.0 * cells.count() / static_cast<double>(picture_->slices.size());
    const double first = (cells.begin - row_.first) / row_.count;
    const double step = each / row_.count;
    edges_.resize(picture_->slices.size() + 1);
    for (int at = 0; at < std::ssize(edges_); ++at)
      edges_[at] = layout_.plot.across(first + at * step);
  }

  Rect column(int slice) const {
    const Rect whole{std::max(edges_[slice], box_.left), inner_.top,
                     std::min(edges_[slice + 1], box_.right), inner_.bottom};
    return whole.inset(whole.width() >= 5 ? std::min(whole.width() * 0.08F + 0.3F, 3.0F) : 0, 0);
  }

  RowShape shape_after(const RowShape& earlier) const {
    RowShape shape;
    const std::size_t count = picture_->slices.size();
    const float blend = row_.written ? frame_.blend : 1;
    shape.means.resize(count);
    shape.highs.resize(count);
    for (std::size_t at = 0; at < count; ++at) {
      shape.means[at] = height_of(picture_->slices[at].mean);
      shape.highs[at] = height_of(picture_->slices[at].range.high);
    }
    const bool known = !earlier.means.empty();
    for (std::size_t at = 0; blend < 1 && at < count; ++at) {
      const std::size_t then = at * earlier.means.size() / count;
      shape.means[at] =
          glm::mix(known ? earlier.means[then] : height_of(0), shape.means[at], blend);
      shape.highs[at] =
          glm::mix(known ? earlier.highs[then] : height_of(0), shape.highs[at], blend);
    }
    return shape;
  }

  void contents(const RowShape& shape) const {
    const draw::Clip clip(box_);
    const CellRange cells = picture_->key.cells;
    if (picture_->density != nullptr) {
      // The ramp's yellow end would be lost on white.
      const Colour tint = theme::is_light ? rgb(0xB8B8B8) : rgb(0xFFFFFF);
      frame_.show(picture_->density,
                  {layout_.x_of(row_, cells.begin), inner_.top, layout_.x_of(row_, cells.end),
                   inner_.bottom},
                  with_alpha(tint, row_.written ? frame_.blend : strength_));
    } else if (row_.style == Style::curve && row_.in_place_of < 0 && shape.means.size() > 64 &&
               row_.pitch > 0) {
      curve(shape);
    } else {
      bars(shape);
    }
    for (int at = 0; at < std::ssize(picture_->slices); ++at) {
      const unsigned kinds = picture_->slices[at].not_finite;
      if (kinds == 0) continue;
      const Rect mark = column(at).inset(column(at).width() < 3 ? -1 : 0, 0);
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

  void bars(const RowShape& shape) const {
    const float base = y_of(height_of(0));
    const auto under_lens =
        row_.style == Style::blocks && row_.pitch > 0
            ? static_cast<int>(layout_.pipeline.lens_cell / row_.pitch) - picture_->key.cells.begin
            : -1;
    const bool one_each = std::ssize(picture_->slices) == picture_->key.cells.count();
    const Colour plain = with_alpha(ink(), 0.85F);
    JoinedBoxes ranges(frame_.scale);
    JoinedBoxes means(frame_.scale);
    for (int at = 0; at < std::ssize(picture_->slices); ++at) {
      const Slice& slice = picture_->slices[at];
      if (slice.numbers == 0) continue;
      const Rect room = column(at);
      const float tip = y_of(shape.means[at]);
      Colour colour = row_.style == Style::values && row_.in_place_of < 0
                          ? with_alpha(colour_of(slice.mean, picture_->axis), strength_)
                          : plain;
      if (one_each && at == under_lens) colour = mix(ink(), theme::selection, 0.6F);
      if (row_.style != Style::share && slice.range.extent() > 0)
        ranges.add({room.left, y_of(shape.highs[at]), room.right, tip},
                   with_alpha(colour, row_.in_place_of >= 0 ? 0.75F : 0.4F));
      const float top = std::min(std::min(tip, base), inner_.bottom - 1);
      means.add({room.left, top, room.right, std::max(std::max(tip, base), top + 1)}, colour,
                room.width() > 8 ? 2 : 0);
    }
    ranges.finish();
    means.finish();
  }

  /// The line is the mean of each slice, and the band around it their range.
  void curve(const RowShape& shape) const {
    std::vector<Vec2> line;
    JoinedBoxes areas(frame_.scale);
    JoinedBoxes ranges(frame_.scale);
    const Colour area_colour = with_alpha(ink(), 0.18F);
    const Colour range_colour = with_alpha(ink(), 0.35F);
    const auto finish_line = [&] {
      areas.finish();
      ranges.finish();
      if (line.size() > 1) draw::path(line, ink(), 2);
      line.clear();
    };
    const bool is_smooth = picture_->range && rises();
    float rise = 0;
    float next_y = 0;
    for (int at = 0; at < std::ssize(picture_->slices); ++at) {
      const Slice& slice = picture_->slices[at];
      if (slice.numbers == 0) {
        finish_line();
        continue;
      }
      const Rect room = column(at);
      const float y = y_of(shape.means[at]);
      areas.add({room.left, y, room.right, box_.bottom}, area_colour);
      if (!is_smooth && slice.range.extent() > 0)
        ranges.add({room.left, y_of(shape.highs[at]), room.right,
                    std::max(y_of(height_of(slice.range.low)), y)},
                   range_colour);
      // A segment goes on for as long as the means stay within a twentieth of a pixel of it.
      const Vec2 point(room.centre().x, y);
      if (line.size() > 1 && std::abs(point.y - next_y) * frame_.scale < 0.05F) {
        line.back() = point;
      } else {
        rise = line.empty() ? 0 : point.y - line.back().y;
        next_y = point.y;
        line.push_back(point);
      }
      next_y += rise;
    }
    finish_line();
    if (is_smooth && box_.height() > 30 && !row_.to_come)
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
      const Rect room = column(at);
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
  std::vector<float> edges_;  ///< Of the slices.
  const float strength_;
  const double per_unit_;  ///< Of the axis, in heights of the row.
};

}  // namespace

Colour pipeline_row_colour(const PipelineRow& row) {
  return row.written   ? theme::write
         : row.read    ? theme::read
         : row.to_come ? theme::muted
                       : theme::secondary;
}

RowShape draw_pipeline_row(const Frame& frame, const PipelineLayout& layout, const PipelineRow& row,
                           const RowShape& earlier) {
  return PipelineRowPainter(frame, layout, row).paint(earlier);
}

}  // namespace warpwalk
