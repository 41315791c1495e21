// What the keys do. help.cpp lists them.
#include "app/shell/keyboard.hpp"

#include <GLFW/glfw3.h>

#include "app/panels/help.hpp"
#include "app/views/warp/moves.hpp"
#include "app/views/warp/position.hpp"

namespace warpwalk {
namespace {

bool is_waiting(const Session& session) {
  const RunInfo* shown = session.run_info();
  return session.slow_job() || (shown != nullptr && shown->is_partial && session.busy());
}

}  // namespace

void Keyboard::handle(const FrameEvents& events) {
  ui::move_focus(focus_key_of(events));
  for (const Keystroke& stroke : events.keys) press(stroke);
}

ui::FocusKey Keyboard::focus_key_of(const FrameEvents& events) const {
  using ui::FocusKey;
  if (ui::is_mouse_down()) return FocusKey::leave;
  if (ui::is_typing() || events.keys.empty() || window_.toggles.blank) return FocusKey::none;
  // Each of these keys is always the last event of its frame.
  const Keystroke& stroke = events.keys.back();
  if (stroke.key == GLFW_KEY_TAB) return stroke.shift ? FocusKey::previous : FocusKey::next;
  if (stroke.key == GLFW_KEY_ENTER || stroke.key == GLFW_KEY_KP_ENTER) return FocusKey::enter;
  if (stroke.key == GLFW_KEY_ESCAPE && !ui::is_popup_open()) return FocusKey::leave;
  if (stroke.alt) return FocusKey::none;
  return stroke.key == GLFW_KEY_UP     ? FocusKey::up
         : stroke.key == GLFW_KEY_DOWN ? FocusKey::down
                                       : FocusKey::none;
}

void Keyboard::escape() {
  if (window_.dialogs.is_open() && !ui::is_popup_open()) {
    window_.dialogs.close();
  } else if (ui::is_typing() || ui::is_popup_open()) {
    return;
  } else if (window_.exporter.busy()) {
    window_.exporter.cancel(window_.state);
  } else if (is_waiting(window_.session) && !window_.state.speed) {
    window_.session.cancel(window_.state);
  } else if (window_.options.presenting) {
    actions_.present(false);
  } else if (window_.state.notice) {
    window_.state.notice.reset();
  } else if (window_.state.speed) {
    window_.state.speed = false;
  } else if (window_.state.playback.wanted_position().line && !window_.state.future_hidden) {
    window_.state.playback.go_to(window_.state.playback.wanted());
  } else {
    window_.state.select(std::nullopt);
    window_.state.threads.thread.reset();
  }
}

void Keyboard::press_line_key(int direction, bool over, bool out) {
  using Kind = LineMove::Kind;
  move_by_line(window_.state, {out ? Kind::out : over ? Kind::over : Kind::into, direction});
}

bool Keyboard::moves_lane(int direction) {
  State& state = window_.state;
  if (!shows_warp_view(state) || (state.selection && state.tab != InspectorTab::thread))
    return false;
  const WarpPosition at = ask_for_warp(state, window_.session, window_.session.step());
  const int lane = state.threads.thread ? *state.threads.thread % warp_size + direction : 0;
  if (at) choose_lane(state, *at.lines, std::clamp(lane, 0, count_lanes(at.lines->present) - 1));
  return static_cast<bool>(at);
}

void Keyboard::press_arrow(const Keystroke& stroke, glm::ivec2 way) {
  const RunInfo& run_info = *window_.session.run_info();
  if (stroke.alt) {
    window_.state.zoom.pan(0.1 * way.x);
    const int geometry = geometry_buffer(*run_info.timeline);
    if (geometry >= 0 && run_info.buffer(geometry).type.field_count() > 2)
      return window_.state.camera.orbit(Vec2(way) * 0.12F);
    window_.state.camera.pan -= Vec2(way) * 0.08F;
  } else if (way.y != 0) {
    if (ui::has_focus()) return;
    // Some presentation remotes send these instead of the page keys.
    if (window_.options.presenting && (window_.follows_lesson() || !shows_warp_view(window_.state)))
      return actions_.turn(way.y);
    press_line_key(way.y, stroke.shift, stroke.control);
  } else if (stroke.control) {
    if (moves_lane(way.x)) return;
    const Timeline& timeline = *run_info.timeline;
    const CellId cell =
        find_cell(timeline, window_.session.step(), window_.state.selection)
            .value_or(
                CellId{buffer_to_show(timeline, window_.session.step(), window_.state.buffer), -1});
    const int length = timeline.length(window_.session.step(), cell.buffer);
    if (length > 0)
      window_.state.reveal(
          {run_info.buffer(cell.buffer).name, std::clamp(cell.index + way.x, 0, length - 1)});
  } else if (stroke.shift) {
    window_.state.playback.move_phase(way.x, run_info);
  } else {
    window_.state.playback.move(way.x, run_info);
  }
}

void Keyboard::press_with_control(const Keystroke& stroke) {
  if (stroke.key == GLFW_KEY_O) actions_.choose_input();
  if (stroke.key == GLFW_KEY_S) window_.dialogs.save_picture(window_.state, window_.session.step());
  if (stroke.key == GLFW_KEY_E) actions_.offer_export();
  if (stroke.key == GLFW_KEY_EQUAL || stroke.key == GLFW_KEY_KP_ADD) actions_.rescale(0.25F);
  if (stroke.key == GLFW_KEY_MINUS || stroke.key == GLFW_KEY_KP_SUBTRACT) actions_.rescale(-0.25F);
  if (stroke.key == GLFW_KEY_0) actions_.rescale(std::nullopt);
  if (stroke.key == GLFW_KEY_C && stroke.shift) actions_.copy_command();
  window_.copy_due = stroke.key == GLFW_KEY_C && !stroke.shift && !ui::is_typing();
}

void Keyboard::type(unsigned character) {
  const RunInfo& run_info = *window_.session.run_info();
  const int letter = character < 128 ? std::tolower(static_cast<int>(character)) : 0;
  if (letter == ' ') window_.state.playback.toggle(run_info);
  if (letter == '[' || letter == ']')
    window_.state.scale_size(letter == ']' ? 2 : 0.5,
                             window_.session.spec().source == window_.state.spec.source
                                 ? std::optional(run_info.largest_size)
                                 : std::nullopt);
  if (letter == '+' || letter == '=' || letter == '-') {
    const float factor = letter == '-' ? 1 / 1.5F : 1.5F;
    window_.state.zoom.scale(1 / factor, 0.5,
                             run_info.settings.has("size")
                                 ? run_info.settings.number("size")
                                 : std::max(run_info.timeline->primary_length(), 1));
    window_.state.camera.magnify(factor, Vec2(0));
  }
  if (letter == 'f') {
    window_.state.zoom = {};
    window_.state.camera = {};
  }
  if (letter == 'w') show_warp_view(window_.state, !shows_warp_view(window_.state));
  if (letter == 'a') window_.state.shows_ptx = !window_.state.shows_ptx;
  if (letter == 'c') window_.toggles.source = !window_.toggles.source;
  if (letter == 's') window_.toggles.settings = !window_.toggles.settings;
  if (letter == 'x') actions_.offer_faults();
  if (letter == 'l') actions_.offer_lessons();
  if (letter == 't') actions_.switch_theme();
  if (letter == 'm') window_.preferences.motion = !window_.preferences.motion;
  if (letter == 'p' && window_.options.presenting)
    window_.toggles.spotlight = !window_.toggles.spotlight;
  if ((letter == 'b' || letter == '.') && window_.options.presenting)
    window_.toggles.blank = !window_.toggles.blank;
}

void Keyboard::press(const Keystroke& stroke) {
  window_.quit = window_.quit || (stroke.control && stroke.key == GLFW_KEY_Q);
  if (stroke.key == GLFW_KEY_ESCAPE) return escape();
  if (window_.session.run_info() == nullptr) return;
  // Any key that steps also ends the blank screen.
  if (stroke.key > GLFW_KEY_ESCAPE && std::exchange(window_.toggles.blank, false)) return;
  if (stroke.key == GLFW_KEY_F1)
    return window_.dialogs.is_open() ? window_.dialogs.close() : show_help(window_.dialogs);
  if (stroke.key == GLFW_KEY_F5) return actions_.present(!window_.options.presenting);
  if (stroke.control) press_with_control(stroke);
  if (window_.dialogs.is_open() || ui::is_popup_open()) return;
  if (stroke.key == GLFW_KEY_PAGE_DOWN || stroke.key == GLFW_KEY_PAGE_UP)
    actions_.turn(stroke.key == GLFW_KEY_PAGE_DOWN ? 1 : -1);
  if (ui::is_typing()) return;

  const auto along = [&](int less, int more) {
    return stroke.key == more ? 1 : stroke.key == less ? -1 : 0;
  };
  if (const glm::ivec2 way(along(GLFW_KEY_LEFT, GLFW_KEY_RIGHT), along(GLFW_KEY_UP, GLFW_KEY_DOWN));
      way != glm::ivec2(0))
    press_arrow(stroke, way);
  if (stroke.key == GLFW_KEY_F10) press_line_key(stroke.shift ? -1 : 1, true, false);
  if (stroke.key == GLFW_KEY_F11) press_line_key(1, false, stroke.shift);
  if (stroke.key == GLFW_KEY_HOME) window_.state.playback.go_to(0);
  if (stroke.key == GLFW_KEY_END) window_.state.playback.go_to(Playback::end);
  type(stroke.character);
}

}  // namespace warpwalk
