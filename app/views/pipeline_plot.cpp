// Turns a row's slices into as few boxes and segments as cover the same pixels.
#include "app/views/pipeline_plot.hpp"

#include <cmath>

#include "app/views/marks.hpp"

namespace warpwalk {
namespace {

bool never_falls(const std::vector<Slice>& slices) {
  return std::ranges::adjacent_find(slices, [](const Slice& left, const Slice& right) {
           return right.numbers > 0 && left.range.high > right.range.low;
         }) == slices.end();
}

}  // namespace

RowPlot::RowPlot(const std::shared_ptr<const RowPicture>& picture, const RowPlacement& placement,
                 const RowPlot* earlier)
    : picture_(picture),
      placement_(placement),
      axis_(picture->axis),
      per_unit_(std::isnormal(axis_.extent()) ? 1 / axis_.extent() : 0) {
  measure(*picture, earlier);
  if (placement.form == RowPlacement::Form::curve) {
    rises = picture->range && picture->range->extent() > 0 && never_falls(picture->slices);
    plot_curve(picture->slices);
  } else if (placement.form != RowPlacement::Form::image) {
    plot_bars(picture->slices);
  }
}

bool RowPlot::is_plot_of(const std::shared_ptr<const RowPicture>& picture,
                         const RowPlacement& placement) const {
  // A growing plot also depends on the earlier shape.
  return placement.blend == 1 && placement == placement_ && picture == picture_.lock();
}

Rect RowPlot::column(int slice) const {
  const Rect whole{std::max(edges_[slice], placement_.box.left), placement_.inner.top,
                   std::min(edges_[slice + 1], placement_.box.right), placement_.inner.bottom};
  return whole.inset(whole.width() >= 5 ? std::min(whole.width() * 0.08F + 0.3F, 3.0F) : 0, 0);
}

float RowPlot::height_of(double number) const {
  return static_cast<float>(std::clamp((number - axis_.low) * per_unit_, 0.0, 1.0));
}

float RowPlot::y_of(float height) const {
  return placement_.inner.bottom - height * placement_.inner.height();
}

void RowPlot::measure(const RowPicture& picture, const RowPlot* earlier) {
  const auto count = static_cast<int>(picture.slices.size());
  const CellRange cells = picture.key.cells;
  const double first = (cells.begin - placement_.first) / placement_.count;
  const double step = 1.0 * cells.count() / std::max(count, 1) / placement_.count;
  edges_.resize(count + 1);
  for (int at = 0; at <= count; ++at) edges_[at] = placement_.plot.across(first + at * step);

  mean_heights_.resize(count);
  high_heights_.resize(count);
  double sum = 0;
  std::int64_t numbers = 0;
  for (int at = 0; at < count; ++at) {
    const Slice& slice = picture.slices[at];
    mean_heights_[at] = height_of(slice.mean);
    high_heights_[at] = height_of(slice.range.high);
    if (slice.not_finite != 0) not_finite.push_back(at);
    sum += slice.sum;
    numbers += slice.numbers;
  }
  mean = numbers > 0 ? sum / static_cast<double>(numbers) : 0;

  const float blend = placement_.blend;
  const bool known = earlier != nullptr && !earlier->mean_heights_.empty();
  for (int at = 0; blend < 1 && at < count; ++at) {
    const std::size_t then = known ? at * earlier->mean_heights_.size() / count : 0;
    mean_heights_[at] =
        glm::mix(known ? earlier->mean_heights_[then] : height_of(0), mean_heights_[at], blend);
    high_heights_[at] =
        glm::mix(known ? earlier->high_heights_[then] : height_of(0), high_heights_[at], blend);
  }
}

void RowPlot::add_box(std::vector<Box>& boxes, const Box& next) const {
  // The nearest pixel. `std::lround` would be a call for each column.
  const auto pixel = [this](float y) { return static_cast<int>(2 * y * placement_.scale + 1) / 2; };
  const auto is_plain = [](const Box& each) { return each.radius == 0 && !each.is_marked; };
  const auto continues = [&](const Box& last) {
    return is_plain(last) && is_plain(next) && last.of_value == next.of_value &&
           last.box.right == next.box.left && pixel(last.box.top) == pixel(next.box.top) &&
           pixel(last.box.bottom) == pixel(next.box.bottom);
  };
  if (!boxes.empty() && continues(boxes.back())) {
    boxes.back().box.right = next.box.right;
  } else {
    boxes.push_back(next);
  }
}

void RowPlot::plot_bars(const std::vector<Slice>& slices) {
  using Form = RowPlacement::Form;
  const float base = y_of(height_of(0));
  for (int at = 0; at < std::ssize(slices); ++at) {
    const Slice& slice = slices[at];
    if (slice.numbers == 0) continue;
    const Rect room = column(at);
    const float tip = y_of(mean_heights_[at]);
    const Colour colour = placement_.form == Form::bars_by_value ? colour_of(slice.mean, axis_) : 0;
    const bool is_marked = at == placement_.marked;
    if (placement_.form != Form::share && slice.range.extent() > 0)
      add_box(ranges, {{room.left, y_of(high_heights_[at]), room.right, tip}, colour, is_marked});
    const float top = std::min({tip, base, room.bottom - 1});
    add_box(means, {{room.left, top, room.right, std::max({tip, base, top + 1})},
                    colour,
                    is_marked,
                    room.width() > 8 ? 2.0F : 0});
  }
}

void RowPlot::plot_curve(const std::vector<Slice>& slices) {
  float rise = 0;
  float next_y = 0;
  for (int at = 0; at < std::ssize(slices); ++at) {
    const Slice& slice = slices[at];
    if (slice.numbers == 0) continue;
    if (at == 0 || slices[at - 1].numbers == 0) lines.emplace_back();
    const Rect room = column(at);
    const float y = y_of(mean_heights_[at]);
    add_box(means, {{room.left, y, room.right, placement_.box.bottom}});
    if (!rises && slice.range.extent() > 0)
      add_box(ranges, {{room.left, y_of(high_heights_[at]), room.right,
                        std::max(y_of(height_of(slice.range.low)), y)}});
    // A segment goes on for as long as the means stay within a twentieth of a pixel of it.
    std::vector<Vec2>& line = lines.back();
    const Vec2 point(room.centre().x, y);
    if (line.size() > 1 && std::abs(y - next_y) * placement_.scale < 0.05F) {
      line.back() = point;
    } else {
      rise = line.empty() ? 0 : y - line.back().y;
      next_y = y;
      line.push_back(point);
    }
    next_y += rise;
  }
}

}  // namespace warpwalk
