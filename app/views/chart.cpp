// Draws a chart's grid, its curves, and a name at the end of each.
#include "app/views/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/ui/widgets.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

struct Axes {
  Rect plot;
  Interval sizes;
  Interval decades;

  Vec2 place(glm::dvec2 point) const {
    const double up = (std::log10(point.y) - decades.low) / decades.extent();
    return {plot.across(std::log(point.x / sizes.low) / std::log(sizes.high / sizes.low)),
            plot.bottom - std::max(up, 0.0) * plot.height()};
  }
};

Interval decades_of(const std::vector<Curve>& curves) {
  Interval found{INFINITY, -INFINITY};
  for (const Curve& curve : curves) {
    for (const glm::dvec2 point : curve.points) {
      if (point.y > 0)
        found = {std::min(found.low, std::log10(point.y)),
                 std::max(found.high, std::log10(point.y))};
    }
  }
  return found.low > found.high ? Interval{0, 1}
                                : Interval{std::floor(found.low), std::floor(found.high) + 1};
}

void draw_grid(const Axes& axes, std::string (*format)(double)) {
  const Rect plot = axes.plot;
  for (int decade = static_cast<int>(axes.decades.low); decade <= axes.decades.high; ++decade) {
    const float y = axes.place({1, std::pow(10, decade)}).y;
    draw::rule_above({plot.left, y, plot.right, 0});
    draw::text({plot.left - 10, y}, Font::axis, theme::muted, format(std::pow(10, decade)),
               Align::right);
  }
  const int factor = plot.width() > 480 ? 4 : 16;
  for (auto size = static_cast<std::int64_t>(axes.sizes.low); size <= axes.sizes.high;
       size *= factor) {
    const float x = axes.place({size, 1}).x;
    draw::rule_left_of({x, plot.top, 0, plot.bottom}, theme::band);
    draw::text({x, plot.bottom + 16}, Font::axis, theme::muted, format_power(size), Align::centre);
  }
}

void draw_segment(Vec2 from, Vec2 to, const Curve& curve) {
  const int pieces = curve.dashed ? 2 * static_cast<int>(glm::distance(from, to) / 12) + 1 : 1;
  const Vec2 piece = (to - from) / static_cast<float>(pieces);
  for (int at = 0; at < pieces; at += 2)
    draw::line(from + piece * static_cast<float>(at), from + piece * static_cast<float>(at + 1),
               curve.colour, curve.bold ? 3.5F : 1.8F);
}

/// Draws each name at the end of its curve, in order, and without overlaps.
std::optional<std::string> draw_names(Rect margin, const Axes& axes,
                                      const std::vector<Curve>& curves,
                                      std::string (*format)(double)) {
  const float height = std::min(38.0F, margin.height() / static_cast<float>(curves.size()));
  std::optional<std::string> clicked;
  auto left = static_cast<float>(curves.size());
  for (const Curve& curve : curves) {
    const glm::dvec2 end = curve.points.back();
    margin.top =
        std::max(margin.top, std::min(axes.place(end).y - 10, margin.bottom - left-- * height));
    Rect box = margin.cut_top(height);
    if (ui::area(curve.name, box).clicked) clicked = curve.name;
    draw::text_in(box.cut_top(18), curve.bold ? Font::strong : Font::label, curve.colour,
                  curve.name);
    if (height > 32)
      draw::text_in(box.cut_top(16), Font::axis, theme::muted,
                    fmt::format("{} at {}", format(end.y), format_power(std::llround(end.x))));
  }
  return clicked;
}

}  // namespace

std::optional<std::string> draw_chart(Rect area, const char* title, Interval sizes,
                                      std::vector<Curve> curves, std::string (*format)(double)) {
  const ui::Scope scope(title);
  draw::text_in(area.cut_top(24), Font::label, theme::secondary, title);
  area.cut_top(14);
  area.cut_bottom(40);
  area.cut_left(56);
  const Rect margin = area.cut_right(164);
  area.cut_right(16);
  const Axes axes{area, sizes, decades_of(curves)};
  draw_grid(axes, format);
  draw::text({margin.left + 16, area.bottom + 16}, Font::axis, theme::muted, "elements");

  const ui::Pointer pointer = ui::area("plot", area.inset(-8, -8));
  std::string note;
  for (const Curve& curve : curves) {
    for (std::size_t at = 0; at < curve.points.size(); ++at) {
      const glm::dvec2 point = curve.points[at];
      if (at > 0) draw_segment(axes.place(curve.points[at - 1]), axes.place(point), curve);
      const bool pointed = pointer.hovered && std::abs(pointer.at.x - axes.place(point).x) < 20;
      draw::dot(axes.place(point), pointed ? 5 : 3, curve.colour);
      if (pointed)
        note += fmt::format("{}{}: {}", note.empty() ? "" : "\n", curve.name, format(point.y));
    }
  }
  if (!note.empty()) ui::tooltip(note);
  std::ranges::sort(curves, std::greater(),
                    [](const Curve& curve) { return curve.points.back().y; });
  return draw_names(margin, axes, curves, format);
}

}  // namespace warpwalk
