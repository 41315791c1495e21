// Divides the screen into panels, with splitters between them.
#include "app/shell/main_window.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "app/io/files.hpp"
#include "app/views/warp/moves.hpp"

namespace warpwalk {
namespace {

/// Returns the mouse position while the splitter is dragged.
std::optional<Vec2> splitter(const char* id, Rect line) {
  const ui::Pointer pointer = ui::area(id, line.inset(-3, -3));
  if (pointer.hovered || pointer.held) ui::show_resize_cursor(line.height() > line.width());
  return pointer.dragging ? std::optional(pointer.at) : std::nullopt;
}

/// The preferences key for a tab's layout, and the source panel's default fraction of the column.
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

void MainWindow::restyle(glm::ivec2 pixels, float desktop_scale) {
  // A presentation is laid out as if the screen were 600 units high. No layout is smaller than the
  // minimum window size.
  const Vec2 size(pixels);
  float scale = window_.options.scale.value_or(window_.preferences.scale.value_or(desktop_scale));
  if (window_.options.presenting)
    scale = std::max(scale, std::floor(8 * std::min(size.y / 600, size.x / 800)) / 8);
  scale = std::min(scale, std::max(std::floor(8 * std::min(size.x / 640, size.y / 450)) / 8, 1.0F));
  theme::use(window_.options.light.value_or(window_.preferences.light));
  window_.gui.restyle(scale);
  window_.state.playback.animates = window_.preferences.motion;
}

void MainWindow::draw_source(Frame& frame, Rect area) {
  if (frame.run_info.files.empty()) return summary_.draw_steps(frame, area);
  const SourcePanel::Request request = source_.draw(frame, area);
  if (request == SourcePanel::Request::edit) actions_.edit_source();
  if (request == SourcePanel::Request::write_main) actions_.write_main();
}

void MainWindow::draw_right_column(Frame& frame, Rect& screen, float window_width) {
  const Page* page = window_.follows_lesson() ? &window_.player->page() : nullptr;
  const bool spare = page == nullptr && !window_.options.presenting;
  // The hardware view has no cells to inspect, and in a narrow window it needs the room.
  const bool is_displaced = window_.state.views == ViewSet{"hardware"} && window_width < 1400;
  const bool roomy = spare && !window_.state.against && window_width >= 1000 && !is_displaced;
  const bool explains_difference = spare && window_width >= 1000 && window_.state.selection &&
                                   shows_difference_of_runs(window_.state);
  // A narrow window keeps the inspector, and shows the source only after the C key.
  const bool has_source =
      window_.state.compile_error != nullptr || window_.state.shows_ptx ||
      (page != nullptr ? page->shows_source
                       : roomy && (window_width >= 1250 || shows_warp_view(window_.state))) !=
          window_.toggles.source;
  const bool has_inspector = page != nullptr ? page->tab.has_value() : roomy || explains_difference;
  float width = window_width >= 1500 ? 488 : has_source || !spare ? 416 : 340;
  if (spare) width = window_.preferences.right_width.value_or(width);
  if (!has_source && !has_inspector) return;

  // Beside a lesson in a narrow window, the code goes below the views, which need the width.
  if (page != nullptr && !has_inspector && !window_.state.shows_ptx &&
      screen.width() - width < 440) {
    const Rect strip = screen.cut_bottom(std::round(0.32F * screen.height()));
    draw::fill(strip, theme::panel);
    draw::rule_above(strip);
    const draw::Clip clip(strip);
    return draw_source(frame, strip);
  }

  // The PTX has a column of its own in a wide window, and otherwise takes the inspector's place.
  const bool has_ptx_column = window_.state.shows_ptx && screen.width() - width >= 850;
  if (has_ptx_column) {
    const Rect box = screen.cut_right(300);
    draw::fill(box, theme::panel);
    draw::rule_left_of(box);
    ptx_.draw(frame, box);
    window_width -= box.width();
  }
  Rect column =
      screen.cut_right(std::round(std::min(std::max(width, 280.0F), screen.width() - 300)));
  const Rect whole = column;
  if (const auto to = spare ? splitter("right column's edge",
                                       {whole.left - 1, whole.top, whole.left, whole.bottom})
                            : std::nullopt)
    window_.preferences.right_width = std::max(window_width - to->x, 280.0F);
  draw::fill(whole, theme::panel);
  draw::rule_left_of(whole);
  const draw::Clip clip(whole);
  if (window_.state.shows_ptx && !has_ptx_column) {
    draw_source(frame, column.cut_top(std::round(column.height() / 2)));
    draw::rule_above(column);
    return ptx_.draw(frame, column);
  }
  if (!has_inspector) return draw_source(frame, column);
  if (has_source) {
    const auto [layout, usual_share] = layout_of(window_.state.tab);
    const auto kept = window_.preferences.source_shares.find(layout);
    const Rect source = column.cut_top(
        std::round(column.height() *
                   (kept != window_.preferences.source_shares.end() ? kept->second : usual_share)));
    if (const auto to =
            splitter("source's end", {column.left, column.top, column.right, column.top}))
      window_.preferences.source_shares[layout] =
          std::clamp((to->y - whole.top) / whole.height(), 0.08F, 0.9F);
    draw_source(frame, source);
    draw::rule_above(column);
  }
  inspector_.draw(frame, column, window_.dialogs);
}

void MainWindow::draw_left_column(Frame& frame, Rect& screen) {
  // The PTX needs this room, as do the warp view's 32 lanes in a small window.
  const bool is_displaced =
      window_.state.shows_ptx || (shows_warp_view(window_.state) && screen.width() < 1400);
  const bool has_settings = (!window_.follows_lesson() && !window_.options.presenting &&
                             !is_displaced) != window_.toggles.settings;
  if (has_settings) {
    const Rect column = screen.cut_left(screen.width() > 1200 ? 224 : 190);
    if (window_.state.spec.source->can.change_settings ? settings_.draw(frame, column)
        : frame.run_info.program &&
                frame.session.spec().source->path == window_.state.spec.source->path
            ? program_.draw(frame, column, window_.dialogs)
            : summary_.draw_facts(frame, column, window_.dialogs))
      actions_.choose_input();
  } else if (window_.follows_lesson()) {
    if (!window_.lesson_panel.draw(
            *window_.player, window_.state,
            screen.cut_left(std::round(std::clamp(screen.width() / 4, 280.0F, 400.0F))))) {
      window_.player.reset();
      window_.state.future_hidden = false;
    }
  } else {
    return;
  }
  draw::rule_left_of({screen.left - 1, screen.top, 0, screen.bottom});
}

void MainWindow::draw_panels(Frame& frame, Rect screen) {
  const float width = screen.width();
  if (!window_.options.presenting) {
    draw_top_bar(frame, screen.cut_top(48), actions_.buttons(), actions_.menu());
    draw::rule_above({screen.left, screen.top - 1, screen.right, 0});
  }
  const Rect status = screen.cut_bottom(window_.options.presenting ? 0 : 28);
  const Rect timeline = screen.cut_bottom(76);
  draw_left_column(frame, screen);
  draw_right_column(frame, screen, width);
  views_ = screen;
  if (window_.state.speed && window_.session.spec().source->benchmark() != nullptr) {
    speed_.draw(frame, screen, window_.dialogs);
  } else {
    window_.view_area.draw(frame, window_.gui, screen);
  }
  draw_timeline(frame, timeline);
  if (!window_.options.presenting) draw_status(frame, status, machine_);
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
    if (ui::chip("No thanks", decline, false) || taken) window_.preferences.toured = true;
    if (taken) actions_.play(open_lesson("tour"));
  });
}

void MainWindow::draw(Rect screen, const FrameEvents& events) {
  keyboard_.handle(events);
  if (!events.dropped.empty()) actions_.open(events.dropped.front());
  if (window_.player)
    window_.state.attempt([&] { window_.player->update(window_.state, window_.session); });
  window_.state.attempt([&] { make_line_moves(window_.state, window_.session); });
  views_ = screen;
  if (window_.toggles.blank) return draw::fill(screen, rgb(0x000000));
  if (window_.session.run_info() != nullptr) {
    Frame frame(window_.state, window_.session, window_.gui, pointing_);
    if (std::exchange(window_.copy_due, false)) inspector_.copy(frame);
    // Scroll to a cell only once its step and its linked cells are shown.
    frame.revealing =
        window_.state.revealing && frame.link &&
        frame.step == std::min(window_.state.playback.wanted(), frame.run_info.steps());
    if (frame.revealing) window_.state.revealing = false;
    draw_panels(frame, screen);
    pointing_ = frame.pointing;
    if (!window_.follows_lesson() && !window_.options.presenting && !window_.dialogs.is_open())
      ask_for_columns(frame, views_);
    if (window_.options.may_offer_tour && !window_.preferences.toured && !window_.player &&
        !window_.options.presenting && !window_.dialogs.is_open() && !window_.state.notice)
      draw_tour_offer();
  }
  if (window_.toggles.spotlight) draw_spotlight(screen);
  window_.dialogs.draw(window_.state, window_.session, screen, views_);
  window_.exporter.draw(window_.state, views_);
}

void MainWindow::save_picture(glm::ivec2 pixels) {
  const std::optional<std::filesystem::path> path = window_.dialogs.take_picture_path();
  if (!path) return;
  const glm::ivec2 corner = glm::round(Vec2(views_.left, views_.bottom) * window_.gui.scale());
  window_.state.attempt([&] {
    check_picture_name(*path);
    save_png(gl::read_pixels({corner.x, pixels.y - corner.y}, views_.size() * window_.gui.scale()),
             *path);
    window_.state.notice = {fmt::format("Saved the picture in {}.", path->string())};
  });
}

}  // namespace warpwalk
