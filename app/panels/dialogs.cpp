// Draws what floats, and acts on the file that was chosen.
#include "app/panels/dialogs.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/io/files.hpp"
#include "app/state/commands.hpp"
#include "app/ui/widgets.hpp"
#include "gpu/runtime/error.hpp"

namespace warpwalk {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 15> keys = {{
    {"Space", "Play or pause"},
    {"←  →", "One step back or on"},
    {"Shift + ←  →", "One phase back or on"},
    {"Home, End", "The input, or the result"},
    {"[  ]", "Halve or double the size"},
    {"Click", "Select a cell, and see why it holds its value"},
    {"Wheel", "Zoom"},
    {"Drag", "Pan or orbit; with Shift, pan in space"},
    {"Drag a bar", "Change the input; so does a selected 2D point"},
    {"F", "Fit everything in view"},
    {"Esc", "Close, cancel, or let go of the selection"},
    {"Ctrl + O", "Open a file"},
    {"Ctrl + S", "Save a picture"},
    {"Ctrl + C", "Copy the table’s marked rows"},
    {"Ctrl + Q", "Quit"},
}};

void draw_card(Rect box) {
  draw::fill(box, theme::panel, 10);
  draw::outline(box, theme::raised, 10);
}

/// Gives whether the user clicked outside it.
bool draw_modal(Rect screen, Vec2 size, const std::function<void(Rect)>& content) {
  bool dismissed = false;
  ui::floating("dialog", screen, [&] {
    const Vec2 fitted = glm::min(size, screen.size() - 24.0F);
    const Rect box = Rect::around(glm::round(screen.centre()), fitted.x, fitted.y);
    draw::fill(screen, with_alpha(theme::canvas, 0.7F));
    draw_card(box);
    content(box.inset(24, 20));
    const ui::Pointer pointer = ui::area("outside", screen);
    dismissed = pointer.clicked && !box.contains(pointer.at);
  });
  return dismissed;
}

void draw_keys(Rect box) {
  draw::text_in(box.cut_top(28), Font::title, theme::text, "Keys and mouse");
  box.cut_top(8);
  const float row_height = box.height() / keys.size();
  for (const auto& [key, meaning] : keys) {
    Rect row = box.cut_top(row_height);
    draw::text_in(row.cut_left(140), Font::strong, theme::text, key);
    draw::text_in(row, Font::control, theme::secondary, meaning);
  }
}

void draw_notice(State& state, Rect views) {
  const Notice notice = *state.notice;
  const float width =
      std::min({draw::text_width(Font::label, notice.text) + 96, views.width() - 24, 720.0F});
  const float height =
      19.0F * static_cast<float>(draw::wrap(Font::label, notice.text, width - 84).size()) + 22;
  const Rect box = Rect::around(glm::round(Vec2(views.centre().x, views.bottom - 14 - height / 2)),
                                width, height);
  ui::floating("notice", box.inset(-1, -1), [&] {
    draw_card(box);
    const Vec2 mark(box.left + 22, box.top + 20);
    notice.is_error ? draw::warning(mark, 13) : draw::dot(mark, 4, theme::good);
    Rect words{box.left + 40, box.top + 11, box.right - 44, box.bottom};
    draw::paragraph(words, Font::label, theme::text, notice.text, 19);
    if (ui::chip("×", Rect::around({box.right - 22, mark.y}, 26, 26), false, {}, Font::control))
      state.notice.reset();
  });
}

void draw_labour(State& state, Session& session, Rect views, const Worker::Labour& labour) {
  const Rect box = Rect::around(glm::round(views.centre()), 380, 76);
  ui::floating("labour", box.inset(-1, -1), [&] {
    draw_card(box);
    Rect room = box.inset(20, 16);
    if (ui::button("Cancel", room.cut_right(80).with_height(theme::control_height), "Esc"))
      session.cancel(state);
    room.cut_right(16);
    draw::text_in(room.cut_top(26), Font::control, theme::text, fmt::format("{}…", labour.task));
    draw_progress(room, labour);
  });
}

}  // namespace

void draw_progress(Rect box, const Worker::Labour& labour) {
  box = box.with_height(4);
  draw::fill(box, theme::rule, 2);
  const double sweep = std::fmod(std::chrono::duration<double>(labour.elapsed).count() * 0.8, 1.3);
  const double from = labour.fraction < 0 ? std::max(sweep - 0.3, 0.0) : 0;
  draw::fill({box.across(from), box.top,
              box.across(std::min(labour.fraction < 0 ? sweep : labour.fraction, 1.0)), box.bottom},
             theme::text, 2);
}

void Dialogs::choose_file(std::string title, std::string suggested, Use use) {
  help_ = false;
  chooser_.emplace(std::move(title), folder_, std::move(suggested));
  use_ = std::move(use);
}

void Dialogs::open_input() {
  choose_file("Open a table, a .npy, a mesh, a picture or text", "",
              [](State& state, const std::filesystem::path& path) { state.open_file(path); });
}

void Dialogs::save_picture(const State& state, int step) {
  choose_file(
      "Save a picture", fmt::format("{}-{}.png", state.spec.lab->name, step),
      [this](State& /*state*/, const std::filesystem::path& path) { picture_chosen_ = path; });
}

void Dialogs::save_buffer(Session& session, const std::string& buffer, int step) {
  choose_file(fmt::format("Save {} as .npy, .csv or .txt", buffer),
              fmt::format("{}-{}.npy", buffer, step),
              [&session, buffer](State& /*state*/, const std::filesystem::path& path) {
                session.perform(warpwalk::save_buffer(buffer, path));
              });
}

void Dialogs::save_text(std::string title, std::string suggested, std::string text) {
  choose_file(std::move(title), std::move(suggested),
              [text = std::move(text)](State& state, const std::filesystem::path& path) {
                try {
                  OutputFile file(path);
                  file.write(text);
                  file.commit();
                  state.notice = {fmt::format("Saved {}.", path.string())};
                } catch (const Error& error) {
                  state.notice = {error.what(), true};
                }
              });
}

void Dialogs::close() {
  help_ = false;
  chooser_.reset();
}

void Dialogs::draw(State& state, Session& session, Rect screen, Rect views) {
  picture_due_ = std::exchange(picture_chosen_, std::nullopt);
  if (picture_due_) return;
  if (chooser_) {
    // What is saved is the step that was on show when it was asked for.
    if (state.playback.playing()) state.playback.go_to(session.step());
    FileDialog::Outcome outcome;
    const bool dismissed =
        draw_modal(screen, {640, 520}, [&](Rect box) { outcome = chooser_->draw(box); });
    folder_ = chooser_->folder();
    if (outcome.path) use_(state, *outcome.path);
    if (dismissed || outcome.closed) close();
  } else if (help_) {
    help_ = !draw_modal(screen, {540, 510}, draw_keys);
  } else {
    if (state.notice) draw_notice(state, views);
    if (const auto labour = session.long_labour(); labour && labour->holds_up_views)
      draw_labour(state, session, views, *labour);
  }
}

}  // namespace warpwalk
