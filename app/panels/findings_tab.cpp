// The inspector's findings tab: the active fault, the checker's findings, and the sizes that hide
// the bug.
#include <fmt/core.h>

#include "app/panels/inspector.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

using Visibility = BugVisibilityQuery::Visibility;

void draw_findings(Frame& frame, Rect& area) {
  if (!frame.is_checked) {
    draw::paragraph(area, Font::label, theme::secondary,
                    "This run is too large to be checked automatically.", 26);
    if (ui::button("Check it", area.cut_top(theme::control_height).cut_left(110)))
      frame.state.checking = Checking::always;
    return;
  }
  if (!frame.findings) return draw::paragraph(area, Font::label, theme::muted, "Checking…", 26);
  if (frame.findings->all.empty() && !frame.findings->caveat.empty()) {
    draw::paragraph(area, Font::strong, theme::text, "Not all was checked.", 26);
    draw::paragraph(area, Font::label, theme::secondary,
                    frame.findings->caveat + " What was checked has no finding.", 18);
    area.cut_top(8);
  } else if (frame.findings->all.empty()) {
    draw::paragraph(
        area, Font::label, theme::good,
        !frame.run_info.can.trace
            ? "The program had no errors. A recording has no trace, so races cannot be checked."
        : frame.run_info.fault != nullptr
            ? "At this size and on this input, the bug has no effect."
            : "No race, out-of-bounds access, uninitialized read or divergent barrier.",
        26);
  }
  for (const Finding& finding : frame.findings->all) {
    const float width = area.width() - 24;
    Rect box = area.cut_top(
        18.0F * static_cast<float>(draw::wrap(Font::label, finding.message, width).size()) + 30);
    const ui::Pointer pointer = ui::control(finding.message, box);
    if (pointer.hovered || finding.step == frame.step)
      draw::fill(box.inset(-8, 1), pointer.hovered ? theme::rule : theme::control, theme::radius);
    if (pointer.clicked) frame.state.go_to(finding, frame.timeline);
    if (pointer.hovered) frame.pointing.lines_of_cell = finding.places;
    draw::warning(box.cut_left(24).corner() + Vec2(7, 14), 12);
    box.cut_top(4);
    const Rect heading = box.cut_top(20);
    draw::text_in(heading, Font::strong, theme::finding, bug_name(finding.kind));
    draw::text_in(
        heading, Font::axis, theme::muted,
        fmt::format(
            "step {}{}", finding.step,
            finding.count > 1 ? fmt::format(" · {} in all", format_count(finding.count)) : ""),
        Align::right);
    draw::paragraph(box, Font::label, theme::text, finding.message, 18);
  }
  if (!frame.findings->all.empty() && !frame.findings->caveat.empty())
    draw::paragraph(area, Font::label, theme::secondary,
                    "Not all was checked. " + frame.findings->caveat, 18);
}

void draw_other_sizes(Frame& frame, Rect& area) {
  const std::array colours = {theme::good, theme::number, theme::finding};
  constexpr std::array meanings = {"hidden", "right, but found", "wrong"};
  if (!frame.state.spec.input.is_generated()) return;
  const Reply<BugVisibilityQuery> visibilities = frame.session.ask(BugVisibilityQuery());
  Rect heading = area.cut_top(28);
  draw::text_in(heading, Font::label, theme::secondary, "At other sizes");
  for (int kind = 2; kind >= 0 && heading.width() > 130; --kind) {
    draw::text_in(heading.cut_right(draw::text_width(Font::axis, meanings[kind]) + 12), Font::axis,
                  colours[kind], meanings[kind], Align::right);
  }
  Rect row = area.cut_top(24);
  if (!visibilities) return;
  for (const auto& [size, visibility] : *visibilities) {
    const std::string text = std::to_string(size);
    const float width = draw::text_width(Font::tiny, text) + 13;
    if (width > row.width()) row = area.cut_top(24);
    const Rect box = row.cut_left(width).inset(1.5F, 1.5F);
    const Colour colour = colours[static_cast<int>(visibility)];
    const bool present = size == frame.run_info.settings.whole("size");
    // A size with a wrong result is filled, so that colour is not the only sign.
    draw::fill(box, with_alpha(colour, visibility == Visibility::wrong ? 1 : 0.12F),
               theme::cell_radius);
    if (present || visibility == Visibility::latent)
      draw::outline(box, present ? theme::selection : colour, theme::cell_radius, present ? 2 : 1);
    draw::text(box.centre(), Font::tiny, visibility == Visibility::wrong ? theme::canvas : colour,
               text, Align::centre);
    if (ui::control(text, box).clicked) frame.state.change("size", text);
  }
}

}  // namespace

void draw_findings_tab(Frame& frame, Rect& area) {
  if (const FaultText* fault = frame.run_info.fault) {
    draw::paragraph(area, Font::strong, theme::text, fault->summary, 22);
    draw::paragraph(area, Font::label, theme::secondary, fault->explanation, 18);
    draw_other_sizes(frame, area);
    area.cut_top(8);
  }
  draw_findings(frame, area);
}

}  // namespace warpwalk
