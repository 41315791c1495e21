// Picks a combo, a slider or a text field by a setting's kind.
#include "app/panels/setting_control.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

#include "app/worker/queries/table.hpp"

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

using Kind = Setting::Kind;
using Typed = std::optional<std::string>;

constexpr int input_statistics = 1;

/// Maps a slider's position to a number.
struct Scale {
  double low;
  double high;
  bool logarithmic;

  float share_of(double number) const {
    return static_cast<float>(logarithmic ? std::log(number / low) / std::log(high / low)
                                          : (number - low) / (high - low));
  }
  double number_at(float share) const {
    return logarithmic ? low * std::pow(high / low, share) : std::lerp(low, high, share);
  }
};

double to_two_digits(double number) { return parse_number(fmt::format("{:.2g}", number)).value(); }

Scale scale_of(const Frame& frame, const Setting& setting) {
  if (setting.kind == Kind::level || setting.kind == Kind::length) {
    const auto input =
        frame.session.ask(StatisticsQuery{frame.timeline.primary_buffer().name}, input_statistics);
    const Interval range = input && input->summary.drawable && input->summary.drawable->extent() > 0
                               ? *input->summary.drawable
                               : Interval{0, 1};
    return setting.kind == Kind::level ? Scale{range.low, range.high, false}
                                       : Scale{range.extent() / 200, range.extent(), true};
  }
  // For a setting with no real limit, the slider's last position means "no limit".
  constexpr double most_notches = 32;
  if (setting.kind == Kind::number)
    return {setting.min, setting.slides_to.value_or(std::min(setting.max, 10.0)), false};
  if (setting.kind == Kind::integer)
    return {setting.min,
            setting.slides_to.value_or(std::min(setting.max, setting.min + most_notches)), false};
  if (!frame.state.spec.source->can.change_settings) return {setting.min, setting.max, true};
  const double high =
      setting.name == "size" ? std::max(frame.run_info.largest_size, 2) : setting.max;
  const Spec& spec = frame.state.spec;
  const double low = setting.name == "block"
                         ? spec.source->smallest_block(spec.settings().text("variant"))
                         : setting.min;
  return {low, high, true};
}

/// The nearest round number.
double snapped(const Setting& setting, Scale scale, float share) {
  const double number = scale.number_at(share);
  const double power = std::exp2(std::round(std::log2(number)));
  switch (setting.kind) {
    case Kind::power_of_two:
      return power;
    case Kind::count:
      if (share == 1) return scale.high;
      return std::clamp(
          std::abs(std::log2(number / power)) < 0.2 ? power : std::round(to_two_digits(number)),
          scale.low, scale.high);
    case Kind::integer:
      return share == 1 && !setting.max_means.empty() ? setting.max : std::round(number);
    case Kind::length:
      return to_two_digits(number);
    default: {
      const double grain = round_step((scale.high - scale.low) / 120);
      return std::clamp(
          parse_number(fmt::format("{:.12g}", std::round(number / grain) * grain)).value(),
          scale.low, scale.high);
    }
  }
}

Typed slider_control(const Frame& frame, Rect label, Rect& area, const Setting& setting,
                     const std::string& text) {
  const Scale scale = scale_of(frame, setting);
  const double number = parse_number(text).value_or(scale.low);
  std::string shown =
      setting.is_whole() ? format_count(std::llround(number)) : format_short(number, 8);
  if (setting.is_whole() && number == setting.max && !setting.max_means.empty())
    shown = setting.max_means;
  label.right += 6;
  Typed typed = ui::text_field("number", label.inset(0, -2), text, {.shown = shown, .bare = true});
  ui::explain(fmt::format("Click to type {}.", setting.wanted()));
  if (const auto share = ui::slider("slider", area.cut_top(20), scale.share_of(number)))
    typed = fmt::format("{}", snapped(setting, scale, *share));
  if (setting.name == "size" && frame.state.spec.source->can.change_settings) {
    const Rect ends = area.cut_top(12);
    draw::text_in(ends, Font::axis, theme::muted, "1");
    draw::text_in(ends, Font::axis, theme::muted, format_power(frame.run_info.largest_size),
                  Align::right);
  }
  return typed;
}

/// Shows the distribution "torus-knot" as "Torus knot". Other choices keep their command-line
/// names.
std::string display_name(const Setting& setting, std::string choice) {
  if (setting.name != "distribution") return choice;
  std::ranges::replace(choice, '-', ' ');
  choice[0] = static_cast<char>(std::toupper(choice[0]));
  return choice;
}

Typed choice_control(Rect box, const Setting& setting, const std::string& text) {
  std::vector<std::string> names;
  for (const std::string& choice : setting.choices) names.push_back(display_name(setting, choice));
  const std::optional<int> picked = ui::combo("choice", box, display_name(setting, text), names);
  ui::explain(setting.help);
  return picked ? Typed(setting.choices[*picked]) : std::nullopt;
}

Typed seed_control(Rect box, const std::string& text) {
  draw::fill(box, theme::control, theme::radius);
  if (ui::chip("Shuffle", box.cut_right(64).inset(3, 3), false))
    return std::to_string(std::random_device()() % 10000);
  return ui::text_field("seed", box, text);
}

}  // namespace

Rect draw_control_label(Rect& area, std::string_view title, std::string_view help) {
  area.cut_top(6);
  Rect row = area.cut_top(22);
  const Rect name = row.cut_left(draw::text_width(Font::label, title) + 6);
  ui::area("label", name);
  ui::explain(help);
  draw::text_in(name, Font::label, theme::secondary, title);
  return row;
}

void draw_setting(Frame& frame, Rect& area, const Setting& setting) {
  const ui::Scope scope(setting.name);
  const Spec& spec = frame.state.spec;
  std::string text = spec.settings().text(setting.name);
  // If the user has not set it, show the value that the input or the lab chose.
  if (frame.is_current() &&
      (!spec.given.has(setting.name) || (text.empty() && setting.kind == Kind::length)))
    text = frame.run_info.settings.text(setting.name);
  const Rect label = draw_control_label(area, setting.title, setting.help);
  Typed typed;
  if (setting.kind == Kind::choice) {
    typed = choice_control(area.cut_top(theme::control_height), setting, text);
  } else if (setting.kind == Kind::seed) {
    typed = seed_control(area.cut_top(theme::control_height), text);
  } else if (setting.is_number() || setting.kind == Kind::length) {
    typed = slider_control(frame, label, area, setting, text);
  } else {
    typed = ui::text_field("text", area.cut_top(theme::control_height),
                           text == "\n"   ? "\\n"
                           : text == "\t" ? "\\t"
                                          : text,
                           {.hint = setting.max_means});
    ui::explain(setting.help);
  }
  if (typed) frame.state.change(setting.name, *typed);
}

}  // namespace warpwalk
