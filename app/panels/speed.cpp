// Turns a sweep into charts, under its caption and its controls.
#include "app/panels/speed.hpp"

#include <fmt/core.h>

#include "app/views/chart.hpp"
#include "app/views/stack.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

using Found = SpeedQuery::Answer;

/// Variants are coloured, and baselines are grey.
Colour colour_of(const Sweep& sweep, const BenchmarkEntry& entry) {
  constexpr std::array hues = {rgb(0xB69CFF), rgb(0x4CC9E8), rgb(0xF28FC0), rgb(0x6FD6A0)};
  const auto legible = [](Colour hue) {
    return theme::is_light ? mix(hue, rgb(0x000000), 0.35F) : hue;
  };
  if (&entry == sweep.benchmark().tuned()) return legible(rgb(0xFDE725));
  if (entry.kind == BenchmarkEntry::Kind::variant)
    return legible(hues[(&entry - sweep.benchmark().entries.data()) % hues.size()]);
  return entry.kind == BenchmarkEntry::Kind::cub        ? theme::text
         : entry.kind == BenchmarkEntry::Kind::standard ? theme::secondary
                                                        : theme::muted;
}

template <class Measure>
std::vector<Curve> curves_of(const Frame& frame, const Sweep& sweep, Measure measure) {
  std::vector<Curve> curves;
  for (const auto& [entry, samples, next_size] : sweep.series()) {
    Curve curve{entry->name, colour_of(sweep, *entry), entry->kind != BenchmarkEntry::Kind::variant,
                entry->name == frame.run_info.settings.text("variant")};
    std::string flaw;
    for (const auto& [size, found] : samples) {
      curve.points.emplace_back(size, measure(found));
      if (found.timing && found.timing->mismatch) flaw = " (wrong result)";
      if (found.effort && found.effort->partial) flaw = " +";
    }
    curve.name += flaw;
    if (!samples.empty()) curves.push_back(std::move(curve));
  }
  return curves;
}

std::string as_count(double count) {
  return count < 1e4   ? format_count(std::llround(count))
         : count < 1e6 ? fmt::format("{:.3g} k", count / 1e3)
         : count < 1e9 ? fmt::format("{:.3g} M", count / 1e6)
                       : fmt::format("{:.3g} G", count / 1e9);
}

void draw_charts(Frame& frame, Rect area, const Sweep& sweep) {
  const Interval sizes{1.0 * sweep.smallest(), 1.0 * sweep.largest()};
  const auto chart = [&](Rect box, const char* title, auto measure, std::string (*format)(double)) {
    if (const auto picked = draw_chart(box, title, sizes, curves_of(frame, sweep, measure), format);
        picked && std::ranges::count(sweep.benchmark().lab->variants, *picked, &Variant::name) > 0)
      frame.state.change("variant", *picked);
  };
  if (sweep.is_timed())
    return chart(
        area, "Time", [](const Found& found) { return found.timing->seconds.median; },
        format_seconds);
  chart(
      area.cut_top(area.height() / 2),
      "Work: reads and writes (+ has steps that cannot be counted)",
      [](const Found& found) { return static_cast<double>(found.effort->work); }, as_count);
  chart(
      area, "Depth: launches and barriers, one after another",
      [](const Found& found) { return 1.0 * found.effort->depth; }, as_count);
}

}  // namespace

void SpeedPanel::draw(Frame& frame, Rect area, Dialogs& dialogs) {
  const ui::Scope scope("speed");
  const draw::Clip clip(area);
  const Benchmark& benchmark = *frame.session.spec().source->benchmark();
  const Lab& lab = *benchmark.lab;
  const Device& device = frame.session.device();
  Sweep& sweep = sweeps_.try_emplace(&lab, benchmark, device.backend(), attempts_).first->second;
  const Sweep::Series* measuring = sweep.advance(frame.session);

  ViewStack::write_caption(
      area.cut_top(ViewStack::caption_height),
      sweep.is_timed()
          ? fmt::format("{}: {}, timed on this {}.", lab.title, sweep.benchmark().job,
                        device.name())
          : "With no GPU there are no GPU times, so the variants are compared by work and depth.");
  draw::rule_above(area);
  ui::Header header(area, "Speed", theme::view_padding);
  if (header.chip("Save CSV", false, "Saves every point. Save picture saves the chart."))
    dialogs.save_text("Save the measurements as CSV", lab.name + "-speed.csv", sweep.csv());
  const bool again = measuring == nullptr && header.chip("Measure again", false);
  if (measuring != nullptr) draw_progress(header.take(120).inset(10, 0), {"", sweep.progress()});
  header.note(measuring != nullptr ? fmt::format("measuring {} at {}", measuring->entry->name,
                                                 format_power(measuring->next_size))
              : sweep.is_timed()
                  ? "the median of 5 runs, in blocks of 256 · a curve ends where it gets slow"
                  : sweep.benchmark().job + ", in blocks of 256");
  draw_charts(frame, area.inset(theme::view_padding, 0), sweep);
  if (again) sweep = Sweep(benchmark, device.backend(), ++attempts_);
}

}  // namespace warpwalk
