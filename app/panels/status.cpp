// The status bar: device, display path, this launch, the run's totals, result check and legend.
#include <fmt/core.h>

#include <array>

#include "app/panels/bars.hpp"
#include "app/views/warp/position.hpp"
#include "app/worker/queries/launch.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// Returns whether it was clicked. An item that does not fit is left out.
bool item(Rect& area, std::string_view text, std::string_view help = {},
          Colour colour = theme::secondary) {
  const float width = draw::text_width(Font::axis, text);
  if (width > area.width()) return false;
  const Rect box = area.cut_left(width);
  draw::text(box.left_middle(), Font::axis, colour, text);
  const bool is_link = colour == theme::read || colour == theme::finding || colour == theme::number;
  const bool clicked = (is_link ? ui::control : ui::area)(text, box).clicked;
  ui::explain(help);
  area.cut_left(11);
  draw::rule_left_of(area.cut_left(12).with_height(14));
  return clicked;
}

void draw_result_check(Frame& frame, Rect& area) {
  if (!frame.run_info.can.reference || frame.session.spec().input_only) return;
  const bool due = frame.run_info.is_quick || frame.step == frame.run_info.steps();
  const Reply<ResultCheckQuery> mismatch =
      due ? frame.session.ask(ResultCheckQuery()) : Reply<ResultCheckQuery>();
  if (!mismatch) {
    item(area, due ? "result not yet checked" : "result is checked at the last step", {},
         theme::muted);
    return;
  }
  const Vec2 mark = area.cut_left(16).centre() - Vec2(3, 0);
  if (*mismatch) {
    draw::warning(mark, 11);
    if (item(area, "wrong result", **mismatch, theme::finding))
      frame.state.tab = InspectorTab::findings;
  } else {
    draw::path(std::array{mark + Vec2(-5, 0), mark + Vec2(-1.5F, 3.5F), mark + Vec2(5, -4)},
               theme::good, 1.8F);
    item(area, "result is correct", "An independent reference has checked the last step’s buffers.",
         theme::good);
  }
}

void draw_finding_count(Frame& frame, Rect& area) {
  const auto link = [&](const std::vector<Finding>& all, const char* noun, Colour colour) {
    if (all.empty() || !item(area, counted(std::ssize(all), noun), "Goes to the first.", colour))
      return;
    frame.state.tab = InspectorTab::findings;
    frame.state.go_to(all.front(), frame.timeline);
  };
  if (frame.findings) {
    link(frame.findings->all, "finding", theme::finding);
    link(frame.findings->warnings, "warning", theme::number);
  }
  if (!frame.run_info.program || frame.session.spec().input_only) return;
  if (!frame.is_checked) {
    if (item(area, "Check it", "This run is too large to be checked automatically.", theme::read))
      frame.state.checking = Checking::always;
  } else if (!frame.findings) {
    item(area, "not yet checked", {}, theme::muted);
  } else if (!frame.findings->caveat.empty()) {
    if (item(area, "not all was checked", frame.findings->caveat, theme::number))
      frame.state.tab = InspectorTab::findings;
  } else if (frame.findings->all.empty()) {
    item(area, "no findings", "The checker has watched every access of every launch.", theme::good);
  }
}

void draw_exit_status(const Frame& frame, Rect& area) {
  const std::optional<ProgramInfo>& program = frame.run_info.program;
  if (program && program->status.value_or(0) != 0)
    item(area, fmt::format("exit status {}", *program->status), "How the program ended.",
         theme::number);
}

void draw_line_count(const Frame& frame, Rect& area) {
  const WarpPosition at = warp_position(frame);
  if (!at.is_at_line) return;
  item(area,
       fmt::format("{} of this warp’s {} done", format_count(at.row + 1 - at.step_rows.first),
                   counted(at.step_rows.size(), "line")),
       "In this step. The buffers have this block’s writes up to this line, and no other block’s.",
       theme::text);
}

void draw_costs(Frame& frame, Rect& area) {
  const Costs* costs = known_costs(frame);
  const std::string where = frame.where_timed();
  if (!frame.run_info.can.launches) {
    if (frame.step > 0 && !frame.run_info.stored_costs.stages.empty())
      item(
          area,
          format_seconds(
              frame.run_info.stored_costs.stages[frame.timeline.stage_index(frame.step)]->seconds) +
              " since the step before",
          "Wall-clock time in the program, without the time spent saving.");
    return;
  }
  if (const Stage* stage = frame.stage()) {
    item(area, launch_shape(*stage));
    if (frame.timeline.ends_at_barrier(frame.step)) {
      item(area, fmt::format("barrier {} of {}", frame.timeline.barriers_before(frame.step) + 1,
                             stage->barriers.size()));
    }
    if (const auto& cost =
            costs != nullptr ? costs->stages[frame.timeline.stage_index(frame.step)] : std::nullopt;
        cost && cost->seconds > 0) {
      item(area,
           fmt::format("{} {}{}", stage->kind >= Stage::Kind::copy ? "took" : "launch",
                       format_seconds(cost->seconds), where),
           "The time of one whole launch, without tracing.");
    }
  }
  // The sums would leave out all that the host did.
  if (frame.run_info.program) return;
  if (costs != nullptr && costs->complete()) {
    item(area,
         fmt::format("run {} · work {}{} · depth {}", format_seconds(costs->seconds()),
                     format_count(static_cast<std::int64_t>(costs->work())),
                     costs->untraced_stages() > 0 ? "+" : "", costs->depth(frame.timeline)),
         "The sum of the launches’ times.\nWork is the reads and writes of all threads; a + means "
         "that some steps have no trace to count.\n"
         "Depth is the launches and barriers that must follow one another.");
  } else if (!frame.run_info.is_quick && !frame.state.measure_all) {
    frame.state.measure_all =
        item(area, "Measure the whole run", "Times every launch, and counts its reads and writes.",
             theme::read);
  }
}

void draw_legend(Rect& area) {
  const auto entry = [&](const char* text, float swatch) {
    draw::text_in(area.cut_right(draw::text_width(Font::axis, text)), Font::axis, theme::secondary,
                  text);
    return area.cut_right(swatch + 24).inset(12, 0).with_height(10);
  };
  const auto shifted = [](Rect box) {
    return Rect{box.left + 5, box.top, box.right + 5, box.bottom};
  };
  draw::warning(shifted(entry("finding", 10)).centre(), 10);
  draw::outline(shifted(entry("selected", 10)), theme::selection, 3, theme::wire);
  draw::fill(shifted(entry("write", 13)).with_height(2), theme::write);
  draw::fill(shifted(entry("read", 13)).with_height(2), theme::read);
  Rect ramp = shifted(entry("value", 40)).with_height(8);
  for (int part = 0; part < 20; ++part)
    draw::fill(ramp.cut_left(2), value_colour(static_cast<float>(part) / 19));
}

void draw_job_progress(Frame& frame, Rect& area, const Worker::JobProgress& job_progress) {
  if (ui::chip("Cancel", area.cut_right(64).inset(0, 3), true)) frame.session.cancel(frame.state);
  draw_progress(area.cut_right(120).inset(10, 0), job_progress);
  draw::text_in(area.cut_right(draw::text_width(Font::axis, job_progress.task)), Font::axis,
                theme::text, job_progress.task);
  area.cut_right(12);
}

}  // namespace

void draw_status(Frame& frame, Rect area, const Machine& machine) {
  const ui::Scope scope("status");
  draw::fill(area, theme::panel);
  draw::rule_above(area);
  area = area.inset(theme::panel_padding, 0);
  if (const auto job_progress = frame.session.slow_job();
      job_progress && !job_progress->blocks_views && !frame.run_info.is_partial) {
    draw_job_progress(frame, area, *job_progress);
  } else if (area.width() > 1380) {
    draw_legend(area);
  }
  draw::dot(area.cut_left(16).centre() - Vec2(4, 0), 3.5F,
            machine.advice.empty() ? theme::good : theme::number);
  item(area, frame.session.device().name());
  item(area, machine.path,
       "How pictures reach OpenGL: interop shares the GPU’s memory, copy goes through the host, "
       "and cpu draws there.");
  if (const char* why = frame.session.spec().source->why_cpu_only();
      why != nullptr && machine.path != "cpu" && item(area, "Run it on the GPU", why, theme::read))
    frame.state.notice = {why};
  if (!machine.advice.empty() && !frame.run_info.ran_on &&
      item(area, machine.path == "cpu" ? "Get the GPU path" : "Get interop", machine.advice,
           theme::read)) {
    frame.state.notice = {machine.advice};
  }
  if (frame.state.future_hidden || frame.run_info.is_partial) return;
  draw_result_check(frame, area);
  draw_finding_count(frame, area);
  draw_line_count(frame, area);
  draw_exit_status(frame, area);
  draw_costs(frame, area);
}

}  // namespace warpwalk
