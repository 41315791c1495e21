// The top bar's buttons and menu, and what they and their keys do.
#include <fmt/core.h>

#include "app/io/files.hpp"
#include "app/panels/help.hpp"
#include "app/shell/main_window.hpp"
#include "app/sources/own/starters.hpp"
#include "app/state/step_name.hpp"

namespace warpwalk {

std::vector<Action> MainWindow::buttons() {
  std::vector<Action> actions = {
      {"Lessons", [this] { offer_lessons(); }, "Ten lessons to read or to teach from (L)."},
      {"Present", [this] { present(true); }, "Full screen, in large type (F5)."},
      {"Export", [this] { offer_export(); }, "A picture, a movie or a web page (Ctrl+E)."}};
  if (player_ && player_->is_exploring())
    actions.insert(actions.begin(), {"Back to lesson", [this] { turn(0); },
                                     "Returns to the page that you left (PageDown)."});
  return actions;
}

std::vector<Action> MainWindow::menu() {
  std::vector<Action> actions = {
      {"Keys (F1)", [this] { show_help(dialogs_); }},
      {"Show or hide the code (C)", [this] { toggles_.source = !toggles_.source; }},
      {"Save picture…", [this] { dialogs_.save_picture(state_, session_.step()); }},
      {"Save a recording…", [this] { dialogs_.save_recording(state_, session_); }},
      {"New lab of your own…", [this] { start_own_lab(); }},
      {"Copy as command", [this] { copy_command(); }},
      {"Add this view as a page…", [this] { add_page(); }},
      {theme::is_light ? "Dark theme" : "Light theme", [this] { switch_theme(); }},
      {preferences_.motion ? "Turn motion off" : "Turn motion on",
       [this] { preferences_.motion = !preferences_.motion; }},
      {"Larger text", [this] { rescale(0.25F); }},
      {"Smaller text", [this] { rescale(-0.25F); }}};
  for (const std::string& path : preferences_.recent)
    actions.push_back(
        {"Open " + std::filesystem::path(path).filename().string(), [this, path] { open(path); }});
  return actions;
}

void MainWindow::play(Lesson lesson) {
  toggles_ = {};
  lesson_panel_ = {};
  player_.emplace(std::move(lesson), state_);
}

void MainWindow::open(const std::string& path) {
  state_.attempt([&] {
    const bool wants_text =
        state_.spec.lab->wants(state_.spec.lab->resolve(state_.spec.given)) == InputKind::text;
    extension_of(path) == ".md" && !wants_text ? play(open_lesson(path)) : state_.open_file(path);
    if (std::error_code ignored; std::filesystem::exists(path, ignored))
      preferences_.remember(path);
  });
}

void MainWindow::choose_input() {
  dialogs_.choose_file("Open data, a lesson, a recording, or a .cu file to run", "",
                       [this](State& /*state*/, const std::filesystem::path& path) { open(path); });
}

namespace {

void hand_to_editor(State& state, const std::filesystem::path& path) {
  state.notice = {fmt::format("{} {}. The window follows each save.",
                              open_in_editor(path) ? "Opened your editor on"
                                                   : "Set VISUAL to have an editor opened, or edit",
                              path.string())};
}

}  // namespace

void MainWindow::start_own_lab() {
  dialogs_.choose_file(
      "Write a starter to", "mine.cu",
      [](State& state, const std::filesystem::path& path) {
        write_own_file(path, starter_text(""));
        state.switch_to(open_source(path));
        hand_to_editor(state, path);
      },
      true);
}

void MainWindow::edit_source() {
  const RunInfo& run_info = *session_.run_info();
  if (run_info.lab->origin == Lab::Origin::own)
    return state_.attempt([&] { hand_to_editor(state_, run_info.lab->path); });
  dialogs_.choose_file(
      "Save your copy as", fmt::format("my-{}.cu", run_info.lab->name),
      [text = copy_of_variant(run_info), spec = session_.spec()](
          State& state, const std::filesystem::path& path) {
        write_own_file(path, text);
        state.spec = spec;
        state.adopt(open_source(path));
        hand_to_editor(state, path);
      },
      true);
}

void MainWindow::offer_lessons() {
  dialogs_.show("Lessons", {1040, 500}, [this](State& /*state*/, Rect box) {
    const std::optional<std::string> name = gallery_.draw(box);
    if (name) play(open_lesson(*name));
    return name.has_value();
  });
}

void MainWindow::offer_faults() {
  constexpr float row_height = 38;
  const std::vector<const Fault*> faults = fault_choices(state_.spec);
  if (faults.empty()) return;
  dialogs_.show("Break it", {420, 78 + row_height * static_cast<float>(faults.size())},
                [faults](State& state, Rect box) {
                  for (const Fault* fault : faults) {
                    if (!ui::button(fault_title(fault), box.cut_top(row_height).inset(0, 3)))
                      continue;
                    state.set_fault(fault);
                    return true;
                  }
                  return false;
                });
}

void MainWindow::offer_export() {
  exporter_.offer(dialogs_, state_, session_, player_ ? player_->lesson().source : "");
}

void MainWindow::add_page() {
  const RunInfo& run_info = *session_.run_info();
  const StepText step_text = run_info.word(session_.step(), nullptr);
  dialogs_.choose_file(
      "Add this view to a lesson", own_lesson_,
      [this, step_text, arguments = view_arguments_of(state_, run_info, session_.step())](
          State& state, const std::filesystem::path& path) {
        append_page(path, step_text.phase.empty() ? "The input" : step_text.phase,
                    plain_caption(step_text.caption), arguments);
        own_lesson_ = path;
        preferences_.remember(path);
        state.notice = {
            fmt::format("Added a page to {}. Write its words in any editor.", path.string())};
      },
      true);
}

void MainWindow::copy_command() {
  const std::string line =
      as_command(view_arguments_of(state_, *session_.run_info(), session_.step()));
  ui::set_clipboard(line.c_str());
  state_.notice = {"Copied: " +
                   (line.size() > 300 ? line.substr(0, line.rfind(' ', 300)) + " …" : line)};
}

void MainWindow::present(bool on) {
  opening_.presenting = on;
  toggles_ = {};
  state_.notice.reset();
}

void MainWindow::switch_theme() {
  preferences_.light = !theme::is_light;
  opening_.light.reset();
}

void MainWindow::rescale(std::optional<float> change) {
  preferences_.scale.reset();
  opening_.scale.reset();
  if (change)
    preferences_.scale =
        std::clamp(gui_.scale() + *change, Preferences::least_scale, Preferences::most_scale);
}

}  // namespace warpwalk
