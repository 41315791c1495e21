// Cuts the screen into panels, with splitters between them, and handles the keys.
#include "app/panels/desk.hpp"

#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <cmath>

#include "app/io/files.hpp"
#include "gpu/runtime/error.hpp"

namespace warpwalk {
namespace {

/// Gives where it is being dragged to.
std::optional<Vec2> splitter(const char* id, Rect line) {
  const ui::Pointer pointer = ui::area(id, line.inset(-3, -3));
  if (pointer.hovered || pointer.held) ui::show_resize_cursor(line.height() > line.width());
  return pointer.dragging ? std::optional(pointer.at) : std::nullopt;
}

float usual_source_share(InspectorTab tab) {
  return tab == InspectorTab::table ? 0.3F : tab == InspectorTab::findings ? 0.42F : 0.52F;
}

}  // namespace

void Desk::escape(Frame& frame) {
  State& state = frame.state;
  if (dialogs_.is_open()) {
    dialogs_.close();
  } else if (ui::is_typing() || ui::is_popup_open()) {
    return;
  } else if (frame.session.long_labour()) {
    frame.session.cancel(state);
  } else if (state.notice) {
    state.notice.reset();
  } else if (state.speed) {
    state.speed = false;
  } else {
    state.select(std::nullopt);
    state.threads.thread.reset();
  }
}

void Desk::press(Frame& frame, const Keystroke& stroke) {
  State& state = frame.state;
  if (stroke.key == GLFW_KEY_ESCAPE) return escape(frame);
  if (stroke.key == GLFW_KEY_F1) return dialogs_.toggle_help();
  if (stroke.control && stroke.key == GLFW_KEY_O) return dialogs_.open_input();
  if (stroke.control && stroke.key == GLFW_KEY_S) return dialogs_.save_picture(state, frame.step);
  if (ui::is_typing() || dialogs_.is_open()) return;
  if (stroke.control && stroke.key == GLFW_KEY_C) return inspector_.copy(frame);

  if (const int direction = stroke.key == GLFW_KEY_RIGHT  ? 1
                            : stroke.key == GLFW_KEY_LEFT ? -1
                                                          : 0) {
    stroke.shift ? state.playback.move_phase(direction, frame.outline)
                 : state.playback.move(direction, frame.outline);
  }
  if (stroke.key == GLFW_KEY_HOME) state.playback.go_to(0);
  if (stroke.key == GLFW_KEY_END) state.playback.go_to(Playback::end);
  if (stroke.character == ' ') state.playback.toggle(frame.outline.steps());
  if (stroke.character == '[' || stroke.character == ']')
    state.scale_size(stroke.character == ']' ? 2 : 0.5, frame.outline.largest_size);
  if (stroke.character == 'f' || stroke.character == 'F') {
    state.zoom = {};
    state.camera = {};
  }
}

void Desk::draw_right_column(Frame& frame, Rect column) {
  float& share = source_shares_.try_emplace(frame.state.tab, usual_source_share(frame.state.tab))
                     .first->second;
  const Rect whole = column;
  const Rect source = column.cut_top(std::round(share * column.height()));
  if (const auto to =
          splitter("source's end", {column.left, column.top, column.right, column.top})) {
    share = std::clamp((to->y - whole.top) / whole.height(), 0.08F, 0.9F);
  }
  draw::fill(whole, theme::panel);
  const draw::Clip clip(whole);
  source_.draw(frame, source);
  draw::rule_above(column);
  inspector_.draw(frame, column, dialogs_);
}

void Desk::draw_panels(Frame& frame, Rect screen) {
  const float width = screen.width();
  const Rect top = screen.cut_top(48);
  const Rect status = screen.cut_bottom(28);
  const Rect timeline = screen.cut_bottom(76);
  const Rect left = screen.cut_left(width > 1200 ? 224 : 190);
  const float usual = width >= 1500 ? 488 : width >= 1250 ? 416 : width >= 1000 ? 300 : 0;
  const Rect right =
      screen.cut_right(std::round(std::min(right_width_.value_or(usual), screen.width() - 320)));
  if (const auto to =
          splitter("right column's edge", {right.left - 1, right.top, right.left, right.bottom})) {
    right_width_ = width - to->x < 140 ? 0 : std::max(width - to->x, 280.0F);
  }
  views_ = screen;

  if (frame.state.speed) {
    speed_.draw(frame, screen, dialogs_);
  } else {
    ViewStack::draw_caption(frame, screen.cut_top(ViewStack::caption_height));
    stack_.draw_views(frame, screen);
  }
  if (right.width() > 0) draw_right_column(frame, right);
  draw_timeline(frame, timeline);
  draw_status(frame, status, machine_);
  settings_.draw(frame, left, dialogs_);
  draw_top_bar(frame, top, dialogs_);
  draw::rule_above({top.left, top.bottom - 1, top.right, 0});
  draw::rule_left_of({left.right - 1, left.top, 0, left.bottom});
  draw::rule_left_of(right);
}

void Desk::draw(State& state, Session& session, Gui& gui, Rect screen, const FrameEvents& events) {
  for (const Keystroke& stroke : events.keys)
    quit_ = quit_ || (stroke.control && stroke.key == GLFW_KEY_Q);
  if (!events.dropped.empty()) state.open_file(events.dropped.front());
  views_ = screen;
  if (session.outline() != nullptr) {
    Frame frame(state, session, gui, pointing_);
    for (const Keystroke& stroke : events.keys) press(frame, stroke);
    // A cell is revealed once the step and the links that go with it are on show.
    const bool revealed = state.revealing && frame.link &&
                          frame.step == std::min(state.playback.wanted(), frame.outline.steps());
    frame.revealing = revealed;
    if (revealed) state.revealing = false;
    draw_panels(frame, screen);
    pointing_ = frame.pointing;
  }
  dialogs_.draw(state, session, screen, views_);
}

void Desk::save_picture(State& state, glm::ivec2 pixels, float scale) {
  std::optional<std::filesystem::path> path = dialogs_.take_picture_path();
  if (!path) return;
  const glm::ivec2 corner = glm::round(Vec2(views_.left, views_.bottom) * scale);
  try {
    check_picture_name(*path);
    save_png(gl::read_pixels({corner.x, pixels.y - corner.y}, views_.size() * scale), *path);
    state.notice = {fmt::format("Saved the picture in {}.", path->string())};
  } catch (const Error& error) {
    state.notice = {error.what(), true};
  }
}

}  // namespace warpwalk
