// The roofline card: the most that the GPU can do at the launch's operations for each byte.
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/views/hardware/cards.hpp"
#include "gpu/analysis/gpu_models.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk::hardware {
namespace {

/// "1.5 G", with the space that a unit follows.
std::string with_prefix(double number) {
  constexpr std::array prefixes = {"", "k", "M", "G", "T", "P", "E"};
  std::size_t index = 0;
  for (; number >= 999.5 && index + 1 < prefixes.size(); ++index) number /= 1000;
  return fmt::format("{:.3g} {}", number, prefixes[index]);
}

struct Roofline {
  Roofline(const Gpu& gpu, const LaunchWork& work)
      : operations(work.operations()),
        bandwidth(gpu.bytes_per_second),
        intensity(work.intensity()) {
    if (work.double_operations > work.single_operations) arithmetic = Arithmetic::double_precision;
    if (operations > 0 && !work.is_floating()) arithmetic = Arithmetic::integer;
    peak = peak_rate(gpu, arithmetic);
  }

  double ridge() const { return peak / bandwidth; }
  double roof_at(double per_byte) const { return std::min(peak, per_byte * bandwidth); }
  const char* unit() const { return arithmetic == Arithmetic::integer ? "OP" : "FLOP"; }
  std::string rate(double per_second) const { return with_prefix(per_second) + unit() + "/s"; }

  Arithmetic arithmetic = Arithmetic::single_precision;
  double operations;
  double bandwidth;
  double peak = 0;
  double intensity;
};

/// Both are logarithmic, and span whole decades.
struct RooflineAxes {
  Rect plot;
  glm::dvec2 low;
  glm::dvec2 high;

  Vec2 place(double intensity, double rate) const {
    const glm::dvec2 share =
        (glm::dvec2(std::log10(intensity), std::log10(rate)) - low) / (high - low);
    return {plot.across(share.x), plot.bottom - share.y * plot.height()};
  }
};

RooflineAxes roofline_axes(Rect plot, const Roofline& roofline, double measured) {
  const double intensity = roofline.intensity > 0 ? roofline.intensity : 1;
  const double left = std::min(-2.0, std::floor(std::log10(intensity / 2)));
  const double least = std::pow(10, left) * roofline.bandwidth;
  return {plot,
          {left, std::floor(std::log10(measured > 0 ? std::min(least, measured / 2) : least))},
          {std::max(3.0, std::ceil(std::log10(intensity * 2))),
           std::log10(std::max(roofline.peak, measured)) + 0.6}};
}

void draw_decades(const RooflineAxes& axes) {
  const Rect plot = axes.plot;
  const glm::dvec2 every =
      glm::ceil((axes.high - axes.low) * glm::dvec2(38 / plot.width(), 17 / plot.height()));
  for (int decade = static_cast<int>(axes.low.y); decade <= axes.high.y; ++decade) {
    const float y = axes.place(1, std::pow(10, decade)).y;
    draw::rule_above({plot.left, y, plot.right, 0}, with_alpha(theme::rule, 0.6F));
    if (decade % std::max(static_cast<int>(every.y), 1) == 0)
      draw::text({plot.left - 6, y}, Font::axis, theme::muted, with_prefix(std::pow(10, decade)),
                 Align::right);
  }
  for (int decade = static_cast<int>(axes.low.x); decade <= axes.high.x; ++decade) {
    const float x = axes.place(std::pow(10, decade), 1).x;
    draw::rule_left_of({x, plot.top, 0, plot.bottom}, with_alpha(theme::rule, 0.6F));
    if (decade % std::max(static_cast<int>(every.x), 1) == 0 && x < plot.right - 72)
      draw::text({x, plot.bottom + 11}, Font::axis, theme::muted,
                 fmt::format("{:g}", std::pow(10, decade)), Align::centre);
  }
}

void draw_roof(const RooflineAxes& axes, const Roofline& roofline) {
  const Rect plot = axes.plot;
  const double first = std::pow(10, axes.low.x);
  const Vec2 foot = axes.place(first, roofline.roof_at(first));
  const Vec2 ridge = axes.place(roofline.ridge(), roofline.peak);
  const Vec2 end(plot.right, ridge.y);
  draw::convex(std::array{foot, ridge, Vec2(ridge.x, plot.bottom), Vec2(plot.left, plot.bottom)},
               with_alpha(theme::read, 0.1F));
  draw::fill({ridge.x, ridge.y, plot.right, plot.bottom}, with_alpha(theme::keyword, 0.1F));
  draw::line(foot, ridge, theme::read, 2);
  draw::line(ridge, end, theme::keyword, 2);
  constexpr std::array types = {"f32", "f64", "i32"};
  draw::text(end - Vec2(0, 10), Font::axis, theme::keyword,
             fmt::format("{} peak {}", types[static_cast<int>(roofline.arithmetic)],
                         roofline.rate(roofline.peak)),
             Align::right);
  draw::text({plot.left + 6, end.y - 10}, Font::axis, theme::read,
             fmt::format("memory {}B/s", with_prefix(roofline.bandwidth)));
  draw::text({plot.right, plot.bottom + 11}, Font::axis, theme::secondary,
             fmt::format("{}/byte", roofline.unit()), Align::right);
}

/// A ring on the roof, and a dot for the measured rate if that is above 0.
void draw_launch_point(const RooflineAxes& axes, const Roofline& roofline, double measured) {
  const Rect plot = axes.plot;
  const double most = roofline.roof_at(roofline.intensity);
  const Vec2 top = axes.place(roofline.intensity, most);
  for (int dash = 0; top.y + 7 * static_cast<float>(dash + 1) < plot.bottom; ++dash) {
    const float y = top.y + 7 * static_cast<float>(dash + 1);
    draw::line({top.x, y}, {top.x, std::min(y + 4, plot.bottom)}, theme::secondary);
  }
  const auto label = [&](Vec2 at, Colour colour, const std::string& text, bool prefers_left) {
    const float width = 12 + draw::text_width(Font::label, text);
    const bool fits = prefers_left ? at.x - width < plot.left : at.x + width < plot.right;
    draw::text({at.x + (fits ? 11.0F : -11.0F), std::min(at.y, plot.bottom - 9)}, Font::label,
               colour, text, fits ? Align::left : Align::right);
  };
  draw::dot(top, 5, theme::panel);
  draw::ring(top, 5, theme::selection, 2);
  const Vec2 point = measured > 0 ? axes.place(roofline.intensity, measured) : Vec2();
  if (measured == 0 || std::abs(point.y - top.y) > 22)
    label(top + Vec2(0, 9), theme::text, "roof " + roofline.rate(most), false);
  if (measured == 0) return;
  draw::dot(point, 5, theme::write);
  // Above the sloping roof, a label at the right would cross it.
  const bool is_above = point.y < top.y - 22;
  label(point + Vec2(0, is_above ? 0 : 9), theme::write,
        (is_above ? "" : "measured ") + roofline.rate(measured), is_above);
}

std::string count_text(const ModelledLaunch& launch, const LaunchWork& work,
                       const Roofline& roofline) {
  const std::string sample =
      work.counted_blocks < launch.blocks
          ? fmt::format(". Counted in {} of {}, and scaled up", format_count(work.counted_blocks),
                        counted(launch.blocks, "block"))
          : "";
  const std::string bytes = with_prefix(work.bytes()) + "B of global loads and stores";
  if (roofline.operations == 0)
    return fmt::format("No arithmetic on its data, and {}{}.", bytes, sample);
  const std::string operations = fmt::format("{}{}", with_prefix(roofline.operations),
                                             roofline.arithmetic == Arithmetic::integer
                                                 ? "OP (integer or comparison) on loaded values"
                                                 : "FLOP");
  if (roofline.intensity == 0)
    return fmt::format("{}, and no global loads or stores{}.", operations, sample);
  return fmt::format("{} ÷ {} = {:.3g} a byte{}.", operations, bytes, roofline.intensity, sample);
}

std::string time_text(const ModelledLaunch& launch, const WorkQuery::Answer& counted) {
  if (counted.seconds <= 0) return "No time was measured on a GPU.";
  std::string text =
      format_seconds(counted.seconds) + (launch.is_debug_build ? " in a debug build" : "");
  if (counted.timed_on != launch.gpu.name)
    return fmt::format("It took {} on {}, so it has no point here.", text, counted.timed_on);
  const double rate = counted.work.bytes() / counted.seconds;
  if (rate > 0) text += fmt::format(", or {}B/s", with_prefix(rate));
  return fmt::format("Measured: {}{}.", text,
                     rate > launch.gpu.bytes_per_second ? ", so caches served some" : "");
}

}  // namespace

void draw_roofline(Rect box, const ModelledLaunch& launch, const WorkQuery::Answer* counted) {
  const Roofline roofline(launch.gpu, counted != nullptr ? counted->work : LaunchWork());
  Rect area = begin_card(box, "Roofline",
                         roofline.intensity == 0                 ? ""
                         : roofline.intensity < roofline.ridge() ? "memory sets its roof"
                                                                 : "arithmetic sets its roof");
  const bool is_timed_here =
      counted != nullptr && counted->seconds > 0 && counted->timed_on == launch.gpu.name;
  write_below(area, is_timed_here ? theme::write : theme::muted,
              counted != nullptr ? time_text(launch, *counted) : " ");
  write_below(area, theme::secondary,
              counted == nullptr               ? "Counting its operations and bytes…"
              : counted->work.obstacle.empty() ? count_text(launch, counted->work, roofline)
                                               : "Nothing was counted. " + counted->work.obstacle);
  const double measured =
      is_timed_here && roofline.intensity > 0 ? roofline.operations / counted->seconds : 0;
  const Rect plot{area.left + 38, area.top + 8, area.right, area.bottom - 24};
  if (plot.height() < 20 || plot.width() < 20) return;
  const RooflineAxes axes = roofline_axes(plot, roofline, measured);
  draw_decades(axes);
  draw_roof(axes, roofline);
  if (roofline.intensity > 0) draw_launch_point(axes, roofline, measured);
  ui::area("roofline", plot);
  ui::explain(
      "Operations a second, against operations for each byte. The interpreter counts "
      "floating-point "
      "arithmetic, with a multiply-add as two. If there is none, it counts integer arithmetic and "
      "comparisons on loaded values. The bytes are those that the threads ask for, whether or not "
      "a "
      "cache has them.");
}

}  // namespace warpwalk::hardware
