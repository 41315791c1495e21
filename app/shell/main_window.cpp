// Cuts the screen into panels, with splitters between them.
#include "app/shell/main_window.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "app/io/files.hpp"

namespace warpwalk {
namespace {

/// Gives where it is being dragged to.
std::optional<Vec2> splitter(const char* id, Rect line) {
  const ui::Pointer pointer = ui::area(id, line.inset(-3, -3));
  if (pointer.hovered || pointer.held) ui::show_resize_cursor(line.height() > line.width());
  return pointer.dragging ? std::optional(pointer.at) : std::nullopt;
}

/// The name under which a tab's layout is remembered, and the source's usual share beside it.
std::pair<const char*, float> layout_of(InspectorTab tab) {
  if (tab == InspectorTab::table) return {"table", 0.3F};
  return tab == InspectorTab::findings ? std::pair("findings", 0.42F) : std::pair("other", 0.52F);
}

/// Dims all but a disc around the mouse.
void draw_spotlight(Rect screen) {
  constexpr int corners = 96;
  constexpr float radius = 90;
  const std::optional<Vec2> centre = ui::mouse();
  if (!centre) return;
  const float width = 2 * glm::length(screen.size());
  std::vector<Vec2> circle;
  for (int corner = 0; corner < corners; ++corner) {
    const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(corner) / corners;
    circle.push_back(*centre + (radius + width / 2) * Vec2(std::cos(angle), std::sin(angle)));
  }
  draw::path(circle, with_alpha(rgb(0x000000), 0.6F), width, true);
}

}  // namespace

MainWindow::MainWindow(Parts parts, Machine machine, Opening opening)
    : state_(parts.state),
      session_(parts.session),
      view_area_(parts.view_area),
      gui_(parts.gui),
      preferences_(parts.preferences),
      machine_(std::move(machine)),
      opening_(opening) {}

void MainWindow::restyle(glm::ivec2 pixels, float desktop_scale) {
  // A talk is laid out as a screen 600 units high would be; no layout is smaller than the least
  // window.
  const Vec2 size(pixels);
  float scale = opening_.scale.value_or(preferences_.scale.value_or(desktop_scale));
  if (is_presenting())
    scale = std::max(scale, std::floor(8 * std::min(size.y / 600, size.x / 800)) / 8);
  scale = std::min(scale, std::max(std::floor(8 * std::min(size.x / 640, size.y / 450)) / 8, 1.0F));
  theme::use(opening_.light.value_or(preferences_.light));
  gui_.restyle(scale);
  state_.playback.animates = preferences_.motion;
}

void MainWindow::draw_source(Frame& frame, Rect area) {
  if (frame.run_info.saved != nullptr) return recording_.draw_steps(frame, area);
  if (source_.draw(frame, area)) edit_source();
}

void MainWindow::draw_right_column(Frame& frame, Rect& screen, float window_width) {
  const Page* page = follows_lesson() ? &player_->page() : nullptr;
  const bool spare = page == nullptr && !is_presenting();
  const bool roomy = spare && !state_.against && window_width >= 1000;
  // A narrow window keeps the inspector, and leaves the source to its key.
  const bool has_source =
      state_.compile_error != nullptr ||
      (page != nullptr ? page->shows_source : roomy && window_width >= 1250) != toggles_.source;
  const bool has_inspector = page != nullptr ? page->tab.has_value() : roomy;
  float width = window_width >= 1500 ? 488 : has_source || !spare ? 416 : 340;
  if (spare) width = preferences_.right_width.value_or(width);
  if (!has_source && !has_inspector) return;

  Rect column =
      screen.cut_right(std::round(std::min(std::max(width, 280.0F), screen.width() - 300)));
  const Rect whole = column;
  if (const auto to = spare ? splitter("right column's edge",
                                       {whole.left - 1, whole.top, whole.left, whole.bottom})
                            : std::nullopt)
    preferences_.right_width = std::max(window_width - to->x, 280.0F);
  draw::fill(whole, theme::panel);
  draw::rule_left_of(whole);
  const draw::Clip clip(whole);
  if (!has_inspector) return draw_source(frame, column);
  if (has_source) {
    const auto [layout, usual_share] = layout_of(state_.tab);
    const auto kept = preferences_.source_shares.find(layout);
    const Rect source = column.cut_top(std::round(
        column.height() * (kept != preferences_.source_shares.end() ? kept->second : usual_share)));
    if (const auto to =
            splitter("source's end", {column.left, column.top, column.right, column.top}))
      preferences_.source_shares[layout] =
          std::clamp((to->y - whole.top) / whole.height(), 0.08F, 0.9F);
    draw_source(frame, source);
    draw::rule_above(column);
  }
  inspector_.draw(frame, column, dialogs_);
}

void MainWindow::draw_left_column(Frame& frame, Rect& screen) {
  const bool has_settings = (!follows_lesson() && !is_presenting()) != toggles_.settings;
  if (has_settings) {
    const Rect column = screen.cut_left(screen.width() > 1200 ? 224 : 190);
    if (state_.spec.lab->is_recording() ? recording_.draw_facts(frame, column, dialogs_)
                                        : settings_.draw(frame, column))
      choose_input();
  } else if (follows_lesson()) {
    if (!lesson_panel_.draw(
            *player_, state_,
            screen.cut_left(std::round(std::clamp(screen.width() / 4, 280.0F, 400.0F))))) {
      player_.reset();
      state_.future_hidden = false;
    }
  } else {
    return;
  }
  draw::rule_left_of({screen.left - 1, screen.top, 0, screen.bottom});
}

void MainWindow::draw_panels(Frame& frame, Rect screen) {
  const float width = screen.width();
  if (!is_presenting()) {
    draw_top_bar(frame, screen.cut_top(48), buttons(), menu());
    draw::rule_above({screen.left, screen.top - 1, screen.right, 0});
  }
  const Rect status = screen.cut_bottom(is_presenting() ? 0 : 28);
  const Rect timeline = screen.cut_bottom(76);
  draw_left_column(frame, screen);
  draw_right_column(frame, screen, width);
  views_ = screen;
  if (state_.speed && frame.run_info.lab->origin == Lab::Origin::built_in) {
    speed_.draw(frame, screen, dialogs_);
  } else {
    view_area_.draw(frame, gui_, screen);
  }
  draw_timeline(frame, timeline);
  if (!is_presenting()) draw_status(frame, status, machine_);
}

void MainWindow::draw_tour_offer() {
  const Rect box = Rect::around(glm::round(Vec2(views_.centre().x, views_.bottom - 44)),
                                std::min(views_.width() - 16, 500.0F), 56);
  ui::floating("tour", box.inset(-1, -1), [&] {
    draw_card(box);
    Rect row = box.inset(16, 13);
    const Rect decline = row.cut_right(84);
    row.cut_right(6);
    const bool taken = ui::button("Take the tour", row.cut_right(120));
    draw::text_in(row, Font::control, theme::text, "New here? It takes one minute.");
    if (ui::chip("No thanks", decline, false) || taken) preferences_.toured = true;
    if (taken) play(open_lesson("tour"));
  });
}

void MainWindow::draw(Rect screen, const FrameEvents& events) {
  ui::move_focus(focus_key_of(events));
  for (const Keystroke& stroke : events.keys) press(stroke);
  if (!events.dropped.empty()) open(events.dropped.front());
  if (player_) state_.attempt([&] { player_->update(state_, session_); });
  views_ = screen;
  if (toggles_.blank) return draw::fill(screen, rgb(0x000000));
  if (session_.run_info() != nullptr) {
    Frame frame(state_, session_, gui_, pointing_);
    if (std::exchange(copy_due_, false)) inspector_.copy(frame);
    // A cell is revealed once the step and the links that go with it are on show.
    frame.revealing = state_.revealing && frame.link &&
                      frame.step == std::min(state_.playback.wanted(), frame.run_info.steps());
    if (frame.revealing) state_.revealing = false;
    draw_panels(frame, screen);
    pointing_ = frame.pointing;
    if (!follows_lesson() && !is_presenting() && !dialogs_.is_open())
      ask_for_columns(frame, views_);
    if (opening_.may_offer_tour && !preferences_.toured && !player_ && !is_presenting() &&
        !dialogs_.is_open() && !state_.notice)
      draw_tour_offer();
  }
  if (toggles_.spotlight) draw_spotlight(screen);
  dialogs_.draw(state_, session_, screen, views_);
  exporter_.draw(state_, views_);
}

void MainWindow::save_picture(glm::ivec2 pixels) {
  const std::optional<std::filesystem::path> path = dialogs_.take_picture_path();
  if (!path) return;
  const glm::ivec2 corner = glm::round(Vec2(views_.left, views_.bottom) * gui_.scale());
  state_.attempt([&] {
    check_picture_name(*path);
    save_png(gl::read_pixels({corner.x, pixels.y - corner.y}, views_.size() * gui_.scale()), *path);
    state_.notice = {fmt::format("Saved the picture in {}.", path->string())};
  });
}

}  // namespace warpwalk
