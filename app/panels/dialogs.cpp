// Draws dialogs and notices, and acts on the file that was chosen.
#include "app/panels/dialogs.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/io/files.hpp"
#include "app/io/overwrite.hpp"
#include "app/state/commands.hpp"
#include "app/state/input_files.hpp"
#include "app/ui/widgets.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

/// Returns whether the user clicked outside it.
bool draw_modal(Rect screen, Vec2 size, const std::function<void(Rect)>& content) {
  bool dismissed = false;
  ui::floating("dialog", screen, [&] {
    const Vec2 fitted = glm::min(size, screen.size() - 24.0F);
    const Rect box = Rect::around(glm::round(screen.centre()), fitted.x, fitted.y);
    draw::fill(screen, with_alpha(theme::canvas, 0.7F));
    draw_card(box);
    const ui::FocusTrap trap;
    content(box.inset(24, 20));
    const ui::Pointer pointer = ui::area("outside", screen);
    dismissed = pointer.clicked && !box.contains(pointer.at);
  });
  return dismissed;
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

}  // namespace

void draw_card(Rect box) {
  draw::fill(box, theme::panel, 10);
  draw::outline(box, theme::raised, 10);
}

bool draw_progress_card(Rect views, const Worker::JobProgress& job_progress) {
  bool cancelled = false;
  const Rect box = Rect::around(glm::round(views.centre()), 380, 76);
  ui::floating("progress", box.inset(-1, -1), [&] {
    draw_card(box);
    Rect room = box.inset(20, 16);
    cancelled = ui::button("Cancel", room.cut_right(80).with_height(theme::control_height), "Esc");
    room.cut_right(16);
    draw::text_in(room.cut_top(26), Font::control, theme::text,
                  fmt::format("{}…", job_progress.task));
    draw_progress(room, job_progress);
  });
  return cancelled;
}

void draw_progress(Rect box, const Worker::JobProgress& job_progress) {
  box = box.with_height(4);
  draw::fill(box, theme::rule, 2);
  const double sweep =
      std::fmod(std::chrono::duration<double>(job_progress.elapsed).count() * 0.8, 1.3);
  const double from = job_progress.fraction < 0 ? std::max(sweep - 0.3, 0.0) : 0;
  draw::fill({box.across(from), box.top,
              box.across(std::min(job_progress.fraction < 0 ? sweep : job_progress.fraction, 1.0)),
              box.bottom},
             theme::text, 2);
}

void Dialogs::choose_file(std::string title, std::string suggested, Use use, bool appends) {
  const bool replaces = !suggested.empty() && !appends;
  modal_.reset();
  chooser_.emplace(std::move(title), folder_, std::move(suggested), appends);
  use_ = [replaces, use = std::move(use)](State& state, const std::filesystem::path& path) {
    if (replaces) check_no_input_is_overwritten(input_files(state), {path});
    use(state, path);
  };
}

void Dialogs::show(std::string title, Vec2 size, Content content) {
  chooser_.reset();
  modal_ = {std::move(title), size, std::move(content)};
}

void Dialogs::save_picture(const State& state, int step) {
  choose_file(
      "Save a picture", fmt::format("{}-{}.png", state.spec.source->name, step),
      [this](State& /*state*/, const std::filesystem::path& path) { picture_chosen_ = path; });
}

void Dialogs::save_buffer(Session& session, const std::string& buffer, int step) {
  choose_file(fmt::format("Save {} as .npy, .csv or .txt", buffer),
              fmt::format("{}-{}.npy", buffer, step),
              [&session, buffer](State& /*state*/, const std::filesystem::path& path) {
                session.perform(warpwalk::save_buffer(buffer, path));
              });
}

void Dialogs::save_recording(const State& state, Session& session) {
  choose_file("Save every step as a recording",
              std::filesystem::path(state.spec.source->name).replace_extension(".wwk"),
              [&session](State& /*state*/, const std::filesystem::path& path) {
                session.perform(warpwalk::save_recording(path));
              });
}

void Dialogs::save_text(std::string title, std::string suggested, std::string text) {
  choose_file(std::move(title), std::move(suggested),
              [text = std::move(text)](State& state, const std::filesystem::path& path) {
                write_file(path, text);
                state.notice = {fmt::format("Saved {}.", path.string())};
              });
}

void Dialogs::close() {
  modal_.reset();
  chooser_.reset();
}

void Dialogs::draw(State& state, Session& session, Rect screen, Rect views) {
  picture_due_ = std::exchange(picture_chosen_, std::nullopt);
  if (picture_due_) return;
  if (chooser_) {
    // Pause, so that the step that is saved is the one shown when the dialog opened.
    if (state.playback.playing()) state.playback.go_to(session.step());
    FileDialog::Outcome outcome;
    const bool dismissed =
        draw_modal(screen, chooser_->size(), [&](Rect box) { outcome = chooser_->draw(box); });
    folder_ = chooser_->folder();
    if (dismissed || outcome.closed) close();
    if (outcome.path) state.attempt([&] { use_(state, *outcome.path); });
  } else if (modal_) {
    // A copy, because its content may replace it with another dialog.
    const Modal shown = *modal_;
    bool done = false;
    const bool dismissed = draw_modal(screen, shown.size, [&](Rect box) {
      Rect heading = box.cut_top(28);
      done = ui::chip("×", heading.cut_right(28), false, "Esc", Font::control);
      draw::text_in(heading, Font::title, theme::text, shown.title);
      box.cut_top(10);
      done = shown.content(state, box) || done;
    });
    if (dismissed || done) modal_.reset();
  } else {
    if (state.notice) draw_notice(state, views);
    if (const auto job_progress = session.slow_job();
        job_progress && job_progress->blocks_views && draw_progress_card(views, *job_progress))
      session.cancel(state);
  }
}

}  // namespace warpwalk
