// Collects the choices, and puts them in the state once a file has been chosen.
#include "app/panels/compare_dialog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "app/io/expected.hpp"
#include "app/state/comparison.hpp"
#include "app/ui/widgets.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

constexpr float choice_row_height = theme::control_height + 8;

struct ComparisonForm {
  std::string buffer;
  int step;  ///< The one that is shown.
  bool at_end = true;
  std::string tolerance;

  void apply_tolerance(State& state) const {
    state.tolerance =
        trim(tolerance).empty() ? std::nullopt : std::optional(parse_tolerance(tolerance));
  }

  void expect(State& state, const std::string& path) const {
    check_expected_name(path);
    apply_tolerance(state);
    std::erase_if(state.expected, [this](const Expectation& old) { return old.buffer == buffer; });
    state.expected.push_back({buffer, path});
    // A command line has one step for all the files, and must be able to say what is shown.
    for (Expectation& each : state.expected) each.step = at_end ? Playback::end : step;
    state.speed = false;
  }

  void compare_with_run(State& state, const std::string& path) const {
    if (!is_source_file(path))
      throw BadInput("Another run is a .wwk, .cu, .npy or .npz file. Choose one of those.");
    apply_tolerance(state);
    state.against = SecondRun{.other = &open_source(path)};
    state.speed = false;
  }
};

Rect labelled_row(Rect& box, const char* label) {
  Rect row = box.cut_top(choice_row_height).inset(0, 4);
  draw::text_in(row.cut_left(110), Font::label, theme::secondary, label);
  return row;
}

void draw_comparison_form(ComparisonForm& form, const std::vector<std::string>& buffers,
                          Rect& box) {
  if (const auto picked = ui::combo("buffer", labelled_row(box, "Buffer"), form.buffer, buffers))
    form.buffer = buffers[*picked];
  const std::vector<std::string> steps = {"The last step", fmt::format("Step {}", form.step)};
  if (const auto picked =
          ui::combo("when", labelled_row(box, "At"), steps[form.at_end ? 0 : 1], steps))
    form.at_end = *picked == 0;
  form.tolerance = ui::text_field("tolerance", labelled_row(box, "Tolerance"), form.tolerance,
                                  {.hint = "1e-5 for a file’s floats, and else 0"})
                       .value_or(form.tolerance);
  box.cut_top(4);
  draw::paragraph(box, Font::label, theme::muted,
                  "Numbers are equal within the tolerance × max(1, |expected|).", 18);
}

}  // namespace

void offer_comparison(Dialogs& dialogs, const State& state, const Session& session,
                      const std::string& path) {
  const Timeline& timeline = *session.run_info()->timeline;
  std::vector<std::string> buffers;
  buffers.reserve(timeline.buffers.size());
  for (const BufferInfo& info : timeline.buffers) buffers.push_back(info.name);
  if (buffers.empty()) return;
  const auto form = std::make_shared<ComparisonForm>(ComparisonForm{
      buffers[buffer_to_show(timeline, timeline.steps(), state.buffer)], session.step(), true,
      state.tolerance ? fmt::format("{}", *state.tolerance) : ""});
  const std::string file_name = std::filesystem::path(path).filename();
  dialogs.show(
      path.empty() ? "Compare" : "Compare with " + file_name, {460, 270},
      [&dialogs, form, buffers, path](State& chosen, Rect box) {
        const ui::Scope scope("compare");
        draw_comparison_form(*form, buffers, box);
        Rect row = box.cut_bottom(theme::control_height);
        if (!path.empty()) {
          if (!ui::button("Compare", row)) return false;
          chosen.attempt([&] { form->expect(chosen, path); });
          return true;
        }
        if (ui::button("Expected values…", row.cut_left(row.width() / 2 - 4),
                       "A .npy, .npz, .csv or .txt file with what the buffer should hold.")) {
          dialogs.choose_file(fmt::format("Choose what {} should hold", form->buffer), "",
                              [form](State& to, const auto& file) { form->expect(to, file); });
        }
        row.cut_left(8);
        if (ui::button("Another run…", row,
                       "A recording, a .cu file or arrays. All the buffers of the same names are "
                       "compared.")) {
          dialogs.choose_file("Compare with another run", "", [form](State& to, const auto& file) {
            form->compare_with_run(to, file);
          });
        }
        return false;
      });
}

void offer_uses_of_arrays(Dialogs& dialogs, const Session& session, const std::string& path) {
  dialogs.show(std::filesystem::path(path).filename(), {420, 78 + choice_row_height * 3},
               [&dialogs, &session, path](State& state, Rect box) {
                 const auto row = [&] { return box.cut_top(choice_row_height).inset(0, 4); };
                 if (ui::button("Open its arrays", row())) {
                   state.switch_to(open_source(path));
                   return true;
                 }
                 if (ui::button("Use it as the input of " + state.spec.source->name, row())) {
                   state.open_file(path);
                   return true;
                 }
                 if (ui::button("Compare a buffer with it…", row()))
                   offer_comparison(dialogs, state, session, path);
                 return false;
               });
}

}  // namespace warpwalk
