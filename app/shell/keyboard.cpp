// What the keys do. help.cpp lists them.
#include <GLFW/glfw3.h>

#include "app/panels/help.hpp"
#include "app/shell/main_window.hpp"

namespace warpwalk {

ui::FocusKey MainWindow::focus_key_of(const FrameEvents& events) const {
  using ui::FocusKey;
  if (ui::is_mouse_down()) return FocusKey::leave;
  if (ui::is_typing() || events.keys.empty() || toggles_.blank) return FocusKey::none;
  // Each of these keys ends a frame's events.
  const Keystroke& stroke = events.keys.back();
  if (stroke.key == GLFW_KEY_TAB) return stroke.shift ? FocusKey::previous : FocusKey::next;
  if (stroke.key == GLFW_KEY_ENTER || stroke.key == GLFW_KEY_KP_ENTER) return FocusKey::enter;
  if (stroke.key == GLFW_KEY_ESCAPE && !ui::is_popup_open()) return FocusKey::leave;
  if (stroke.alt) return FocusKey::none;
  return stroke.key == GLFW_KEY_UP     ? FocusKey::up
         : stroke.key == GLFW_KEY_DOWN ? FocusKey::down
                                       : FocusKey::none;
}

void MainWindow::escape() {
  if (dialogs_.is_open() && !ui::is_popup_open()) {
    dialogs_.close();
  } else if (ui::is_typing() || ui::is_popup_open()) {
    return;
  } else if (exporter_.busy()) {
    exporter_.cancel(state_);
  } else if (session_.slow_job() && !state_.speed) {
    session_.cancel(state_);
  } else if (is_presenting()) {
    present(false);
  } else if (state_.notice) {
    state_.notice.reset();
  } else if (state_.speed) {
    state_.speed = false;
  } else {
    state_.select(std::nullopt);
    state_.threads.thread.reset();
  }
}

void MainWindow::turn(int direction) {
  if (!player_) return state_.playback.move(direction, *session_.run_info());
  toggles_.source = toggles_.settings = false;
  player_->turn(direction, state_);
}

void MainWindow::press_arrow(const Keystroke& stroke, glm::ivec2 way) {
  const RunInfo& run_info = *session_.run_info();
  if (stroke.alt) {
    state_.zoom.pan(0.1 * way.x);
    const int geometry = geometry_buffer(*run_info.timeline);
    if (geometry >= 0 && run_info.buffer(geometry).type.field_count > 2)
      return state_.camera.orbit(Vec2(way) * 0.12F);
    state_.camera.pan -= Vec2(way) * 0.08F;
  } else if (way.y != 0) {
    // Some clickers send these instead of the page keys.
    if (is_presenting() && !ui::has_focus()) turn(way.y);
  } else if (stroke.control) {
    const Timeline& timeline = *run_info.timeline;
    const CellId cell =
        find_cell(timeline, session_.step(), state_.selection)
            .value_or(CellId{buffer_to_show(timeline, session_.step(), state_.buffer), -1});
    const int length = timeline.length(session_.step(), cell.buffer);
    if (length > 0)
      state_.reveal(
          {run_info.buffer(cell.buffer).name, std::clamp(cell.index + way.x, 0, length - 1)});
  } else if (stroke.shift) {
    state_.playback.move_phase(way.x, run_info);
  } else {
    state_.playback.move(way.x, run_info);
  }
}

void MainWindow::press_with_control(const Keystroke& stroke) {
  if (stroke.key == GLFW_KEY_O) choose_input();
  if (stroke.key == GLFW_KEY_S) dialogs_.save_picture(state_, session_.step());
  if (stroke.key == GLFW_KEY_E) offer_export();
  if (stroke.key == GLFW_KEY_EQUAL || stroke.key == GLFW_KEY_KP_ADD) rescale(0.25F);
  if (stroke.key == GLFW_KEY_MINUS || stroke.key == GLFW_KEY_KP_SUBTRACT) rescale(-0.25F);
  if (stroke.key == GLFW_KEY_0) rescale(std::nullopt);
  if (stroke.key == GLFW_KEY_C && stroke.shift) copy_command();
  copy_due_ = stroke.key == GLFW_KEY_C && !stroke.shift && !ui::is_typing();
}

void MainWindow::type(unsigned character) {
  const RunInfo& run_info = *session_.run_info();
  const int letter = character < 128 ? std::tolower(static_cast<int>(character)) : 0;
  if (letter == ' ') state_.playback.toggle(run_info.steps());
  if (letter == '[' || letter == ']') state_.scale_size(letter == ']' ? 2 : 0.5, run_info);
  if (letter == '+' || letter == '=' || letter == '-') {
    const float factor = letter == '-' ? 1 / 1.5F : 1.5F;
    state_.zoom.scale(1 / factor, 0.5, run_info.settings.number("size"));
    state_.camera.magnify(factor, Vec2(0));
  }
  if (letter == 'f') {
    state_.zoom = {};
    state_.camera = {};
  }
  if (letter == 'c') toggles_.source = !toggles_.source;
  if (letter == 's') toggles_.settings = !toggles_.settings;
  if (letter == 'x') offer_faults();
  if (letter == 'l') offer_lessons();
  if (letter == 't') switch_theme();
  if (letter == 'm') preferences_.motion = !preferences_.motion;
  if (letter == 'p' && is_presenting()) toggles_.spotlight = !toggles_.spotlight;
  if ((letter == 'b' || letter == '.') && is_presenting()) toggles_.blank = !toggles_.blank;
}

void MainWindow::press(const Keystroke& stroke) {
  quit_ = quit_ || (stroke.control && stroke.key == GLFW_KEY_Q);
  if (stroke.key == GLFW_KEY_ESCAPE) return escape();
  if (session_.run_info() == nullptr) return;
  // Any key that steps also brings a blank screen back.
  if (stroke.key > GLFW_KEY_ESCAPE && std::exchange(toggles_.blank, false)) return;
  if (stroke.key == GLFW_KEY_F1) return dialogs_.is_open() ? dialogs_.close() : show_help(dialogs_);
  if (stroke.key == GLFW_KEY_F5) return present(!is_presenting());
  if (stroke.control) press_with_control(stroke);
  if (dialogs_.is_open() || ui::is_popup_open()) return;
  if (stroke.key == GLFW_KEY_PAGE_DOWN || stroke.key == GLFW_KEY_PAGE_UP)
    turn(stroke.key == GLFW_KEY_PAGE_DOWN ? 1 : -1);
  if (ui::is_typing()) return;

  const auto along = [&](int less, int more) {
    return stroke.key == more ? 1 : stroke.key == less ? -1 : 0;
  };
  if (const glm::ivec2 way(along(GLFW_KEY_LEFT, GLFW_KEY_RIGHT), along(GLFW_KEY_UP, GLFW_KEY_DOWN));
      way != glm::ivec2(0))
    press_arrow(stroke, way);
  if (stroke.key == GLFW_KEY_HOME) state_.playback.go_to(0);
  if (stroke.key == GLFW_KEY_END) state_.playback.go_to(Playback::end);
  type(stroke.character);
}

}  // namespace warpwalk
