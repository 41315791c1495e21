// The top bar's buttons and menu, and what they and their keys do.
#include "app/shell/actions.hpp"

#include <fmt/core.h>

#include "app/io/array_file.hpp"
#include "app/io/files.hpp"
#include "app/panels/compare_dialog.hpp"
#include "app/panels/example_list.hpp"
#include "app/panels/help.hpp"
#include "app/panels/settings.hpp"
#include "app/sources/own/starters.hpp"
#include "app/sources/programs/examples.hpp"
#include "app/sources/programs/main_writer.hpp"
#include "app/state/step_name.hpp"
#include "app/views/view_arguments.hpp"

namespace warpwalk {

std::vector<Action> Actions::buttons() {
  std::vector<Action> actions = {
      {"Lessons", [this] { offer_lessons(); }, "Lessons to read or to teach from (L)."},
      {"Examples", [this] { offer_examples(window_.dialogs); },
       "Programs in plain CUDA, from vector add to a graph search."},
      {"Present", [this] { present(true); }, "Full screen, with large text (F5)."},
      {"Export", [this] { offer_export(); }, "A picture, a movie or a web page (Ctrl+E)."}};
  if (window_.player && window_.player->is_exploring())
    actions.insert(actions.begin(), {"Back to lesson", [this] { turn(0); },
                                     "Returns to the page that you left (PageDown)."});
  return actions;
}

std::vector<Action> Actions::menu() {
  std::vector<Action> actions = {
      {"Keys (F1)", [this] { show_help(window_.dialogs); }},
      {"Show or hide the code (C)", [this] { window_.toggles.source = !window_.toggles.source; }},
      {"Save picture…",
       [this] { window_.dialogs.save_picture(window_.state, window_.session.step()); }},
      {"Save a recording…",
       [this] { window_.dialogs.save_recording(window_.state, window_.session); }},
      {"Compare with a file…",
       [this] { offer_comparison(window_.dialogs, window_.state, window_.session); }},
      {"New lab of your own…", [this] { start_own_lab(); }},
      {"Copy as command", [this] { copy_command(); }},
      {"Add this view as a page…", [this] { add_page(); }},
      {theme::is_light ? "Dark theme" : "Light theme", [this] { switch_theme(); }},
      {window_.preferences.motion ? "Turn motion off" : "Turn motion on",
       [this] { window_.preferences.motion = !window_.preferences.motion; }},
      {"Larger text", [this] { rescale(0.25F); }},
      {"Smaller text", [this] { rescale(-0.25F); }}};
  for (const std::string& path : window_.preferences.recent)
    actions.push_back(
        {"Open " + std::filesystem::path(path).filename().string(), [this, path] { open(path); }});
  return actions;
}

void Actions::play(Lesson lesson) {
  window_.toggles = {};
  window_.lesson_panel = {};
  window_.player.emplace(std::move(lesson), window_.state);
}

void Actions::turn(int direction) {
  if (!window_.player) return window_.state.playback.move(direction, *window_.session.run_info());
  window_.toggles.source = window_.toggles.settings = false;
  window_.player->turn(direction, window_.state);
}

void Actions::open(const std::string& path) {
  window_.state.attempt([&] {
    const bool wants_text = window_.state.spec.input_kind() == InputKind::text;
    if (extension_of(path) == ".md" && !wants_text) {
      play(open_lesson(path));
    } else if (is_array_file(path) && window_.state.spec.input_kind() &&
               window_.session.run_info() != nullptr) {
      offer_uses_of_arrays(window_.dialogs, window_.session, path);
    } else {
      window_.state.open_file(path);
    }
    if (std::error_code ignored; std::filesystem::exists(path, ignored))
      window_.preferences.remember(path);
  });
}

void Actions::choose_input() {
  window_.dialogs.choose_file(
      "Open data, a lesson, a recording, or a .cu file to run", "",
      [this](State& /*state*/, const std::filesystem::path& path) { open(path); });
}

namespace {

void open_editor(State& state, const std::filesystem::path& path) {
  state.notice = {fmt::format(
      "{} {}. The window reloads it after each save.",
      open_in_editor(path) ? "Opened your editor on" : "No editor was found (set VISUAL). Edit",
      path.string())};
}

}  // namespace

void Actions::start_own_lab() {
  window_.dialogs.choose_file(
      "Write a starter to", "mine.cu",
      [](State& state, const std::filesystem::path& path) {
        write_own_file(path, starter_text(""));
        state.switch_to(open_source(path));
        open_editor(state, path);
      },
      true);
}

void Actions::edit_source() {
  const RunInfo& run_info = *window_.session.run_info();
  const Source& source = *window_.session.spec().source;
  const Example* example = example_in(source.path);
  if (source.can.edit_code && example == nullptr)
    return window_.state.attempt([&] { open_editor(window_.state, source.path); });
  window_.dialogs.choose_file(
      "Save your copy as",
      fmt::format("my-{}.cu", example != nullptr ? example->name : run_info.name),
      [text = example != nullptr ? std::string(example->text)
                                 : copy_of_variant(run_info, window_.session.spec().fault),
       spec = window_.session.spec()](State& state, const std::filesystem::path& path) {
        write_own_file(path, text);
        state.spec = spec;
        state.adopt(open_source(path));
        open_editor(state, path);
      },
      true);
}

void Actions::write_main() {
  const std::filesystem::path kernels = window_.state.compile_error->files.front()->path;
  window_.dialogs.choose_file(
      "Write the main() to", kernels.stem().string() + "-main.cu",
      [kernels](State& state, const std::filesystem::path& path) {
        write_own_file(path, main_for(kernels, path));
        const ProgramOptions options = state.spec.program;
        state.switch_to(open_source(path));
        state.spec.program = options;
      },
      true);
}

void Actions::offer_lessons() {
  window_.dialogs.show("Lessons", {1200, 500}, [this](State& /*state*/, Rect box) {
    const std::optional<std::string> name = gallery_.draw(box);
    if (name) play(open_lesson(*name));
    return name.has_value();
  });
}

void Actions::offer_faults() {
  constexpr float row_height = 38;
  const std::vector<const Fault*> faults = fault_choices(window_.state.spec);
  if (faults.empty()) return;
  window_.dialogs.show("Break it", {420, 78 + row_height * static_cast<float>(faults.size())},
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

void Actions::offer_export() {
  window_.exporter.offer(window_.dialogs, window_.state, window_.session, window_.view_area,
                         window_.player ? &window_.player->lesson() : nullptr);
}

void Actions::add_page() {
  const RunInfo& run_info = *window_.session.run_info();
  const StepText step_text = run_info.describe(window_.session.step(), nullptr);
  window_.dialogs.choose_file(
      "Add this view to a lesson", own_lesson_,
      [this, step_text,
       arguments = view_arguments_of(window_.state, run_info, window_.session.step())](
          State& state, const std::filesystem::path& path) {
        append_page(path, step_text.phase.empty() ? "The input" : step_text.phase,
                    plain_caption(step_text.caption), arguments);
        own_lesson_ = path;
        window_.preferences.remember(path);
        state.notice = {
            fmt::format("Added a page to {}. Write its text in any editor.", path.string())};
      },
      true);
}

void Actions::copy_command() {
  const std::string line = as_command(
      view_arguments_of(window_.state, *window_.session.run_info(), window_.session.step()));
  ui::set_clipboard(line.c_str());
  window_.state.notice = {"Copied: " +
                          (line.size() > 300 ? line.substr(0, line.rfind(' ', 300)) + " …" : line)};
}

void Actions::present(bool on) {
  window_.options.presenting = on;
  window_.toggles = {};
  window_.state.notice.reset();
}

void Actions::switch_theme() {
  window_.preferences.light = !theme::is_light;
  window_.options.light.reset();
}

void Actions::rescale(std::optional<float> change) {
  window_.preferences.scale.reset();
  window_.options.scale.reset();
  if (change)
    window_.preferences.scale = std::clamp(window_.gui.scale() + *change, Preferences::least_scale,
                                           Preferences::most_scale);
}

}  // namespace warpwalk
