// Lists the settings that have any effect, above the controls of the input.
#include "app/panels/settings.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "app/panels/dialogs.hpp"
#include "app/panels/setting_control.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

const char* example_of(InputKind kind) {
  switch (kind) {
    case InputKind::points:
      return "Type points: 0,1; 2,3";
    case InputKind::triangles:
      return "Type 9 numbers each";
    case InputKind::text:
      return "Type some text";
    default:
      return "Type values: 3,1,2";
  }
}

std::string with_commas(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ",") + name;
  return list;
}

bool has_choice_of_columns(const Frame& frame) {
  return frame.run_info.available_columns.size() > 1 && frame.is_current() &&
         frame.session.spec().input.path == frame.state.spec.input.path;
}

/// A list of numbers takes one column, and points take two or three.
void draw_columns(Frame& frame, Rect box) {
  const std::vector<std::string>& available = frame.run_info.available_columns;
  std::vector<std::string> chosen = frame.run_info.chosen_columns;
  const bool several = chosen.size() > 1;
  const auto is_chosen = [&](int column) {
    return std::ranges::count(chosen, available[column]) > 0;
  };
  const auto picked = ui::combo("columns", box, with_commas(chosen), available,
                                several ? is_chosen : std::function<bool(int)>());
  if (!picked) return;
  if (several && is_chosen(*picked)) {
    if (chosen.size() == 3) std::erase(chosen, available[*picked]);
  } else {
    if (chosen.size() != 2) chosen.erase(chosen.begin());
    chosen.push_back(available[*picked]);
  }
  frame.state.spec.input.columns = with_commas(chosen);
  frame.state.spec.edits.clear();
}

void draw_own_data(Frame& frame, Rect& area) {
  Spec& spec = frame.state.spec;
  const ui::Scope scope("data");
  const Rect label = draw_control_label(area, "Your data", "Its length sets the size.");
  draw::text_in(label, Font::control, theme::text,
                format_count(frame.run_info.settings.whole("size")), Align::right);
  Rect box = area.cut_top(theme::control_height);
  draw::outline(box, theme::rule, theme::radius);
  const bool dropped = ui::chip("×", box.cut_right(30).inset(3, 3), false,
                                "Goes back to a generated input.", Font::control);
  draw::text_in(
      box.inset(10, 0), Font::control, theme::text,
      spec.input.values ? "Typed" : std::filesystem::path(spec.input.path).filename().string());
  if (has_choice_of_columns(frame)) {
    const ui::Scope columns("columns");
    draw_control_label(area, frame.run_info.chosen_columns.size() > 1 ? "Columns" : "Column",
                       "Which of the file’s numeric columns to read.");
    draw_columns(frame, area.cut_top(theme::control_height));
  }
  if (dropped) spec.read_from({});
}

void draw_break_it(State& state, Rect box) {
  const std::vector<const Fault*> faults = fault_choices(state.spec);
  const Fault* present = state.spec.fault;
  std::vector<std::string> names(faults.size());
  std::ranges::transform(faults, names.begin(), fault_title);
  const auto picked = ui::combo("break", box, "", names);
  ui::explain("Puts a classic bug into the code, and has the checker find it (X).");
  draw::warning(box.left_middle() + Vec2(17, 0), 12,
                present != nullptr ? theme::finding : theme::secondary);
  draw::text_in({box.left + 32, box.top, box.right - 26, box.bottom}, Font::control,
                present != nullptr ? theme::finding : theme::text,
                present != nullptr ? present->name : "Break it");
  if (picked) state.set_fault(faults[*picked]);
}

bool has_effect(const Frame& frame, const Setting& setting) {
  return (!setting.cpu_only || frame.session.device().backend() == Backend::cpu) &&
         frame.state.spec.uses(setting) &&
         (!setting.applies_to || setting.applies_to(frame.timeline));
}

/// Offers the runs that have the same input as this one, and differ in one thing.
void draw_compare(Frame& frame, Rect box) {
  State& state = frame.state;
  const Settings settings = frame.is_current() ? frame.run_info.settings : state.spec.settings();
  std::vector<std::string> names;
  std::vector<std::optional<SecondRun>> second_runs;
  const auto offer = [&](std::string name, std::optional<SecondRun> second_run) {
    names.push_back(std::move(name));
    second_runs.push_back(std::move(second_run));
  };
  if (state.against) offer("Nothing", std::nullopt);
  if (state.spec.fault != nullptr) offer("The correct code", SecondRun{{}, true});
  for (const Setting& setting : state.spec.source->settings()) {
    if (setting.generates || !has_effect(frame, setting) || setting.name == "keep") continue;
    std::vector<std::string> others = setting.choices;
    for (const double factor : {0.5, 2.0}) {
      const double number =
          setting.is_whole() ? std::floor(settings.number(setting.name) * factor) : -1;
      if (number >= setting.min && number < setting.max + 1 && setting.is_whole())
        others.push_back(fmt::format("{}", number));
    }
    for (const std::string& other : others) {
      if (other != settings.text(setting.name))
        offer(fmt::format("{} {}", setting.name, other), SecondRun{{{setting.name, other}}});
    }
  }
  const auto present =
      static_cast<std::size_t>(std::ranges::find(second_runs, state.against) - second_runs.begin());
  const auto picked = ui::combo("compare", box,
                                !state.against           ? "Compare with"
                                : present < names.size() ? "vs " + names[present]
                                                         : "Comparing",
                                names);
  ui::explain("Shows a second run beside this one, on the same input.");
  if (picked) state.against = second_runs[*picked];
}

bool draw_sources(Spec& spec, Rect& area, InputKind kind) {
  const auto row = [&] { return area.cut_top(theme::control_height + 6).inset(0, 3); };
  if (!spec.edits.empty() && ui::button("Undo " + counted(std::ssize(spec.edits), "edit"), row(),
                                        "Puts the input back as it was."))
    spec.edits.clear();
  const auto typed =
      ui::text_field("values", row(), spec.input.values.value_or(""), {.hint = example_of(kind)});
  ui::explain("Your own data, instead of a generated input.");
  if (typed && *typed != spec.input.values.value_or(""))
    spec.read_from(typed->empty() ? InputSource() : InputSource{.values = typed});
  return ui::button("Open file…", row(),
                    "Reads a table, a NumPy array, a point cloud, a mesh, a picture or text "
                    "(Ctrl+O). You can also drop a file on the window.");
}

}  // namespace

std::vector<const Fault*> fault_choices(const Spec& spec) {
  std::vector<const Fault*> faults = spec.source->faults();
  if (spec.fault != nullptr) faults.push_back(nullptr);
  return faults;
}

std::string fault_title(const Fault* fault) { return fault != nullptr ? fault->summary : "Fix it"; }

void ask_for_columns(Frame& frame, Rect views) {
  InputSource& source = frame.state.spec.input;
  const RunInfo& run_info = frame.run_info;
  if (!has_choice_of_columns(frame) ||
      run_info.available_columns.size() == run_info.chosen_columns.size())
    return;
  if (source.columns.empty()) frame.state.columns_in_question = source.path;
  if (frame.state.columns_in_question != source.path) return;
  const Rect box = Rect::around(glm::round(Vec2(views.centre().x, views.top + 104)),
                                std::min(views.width() - 16, 620.0F), 56);
  ui::floating("which columns", box.inset(-1, -1), [&] {
    draw_card(box);
    Rect row = box.inset(16, 13);
    if (ui::button("Done", row.cut_right(64))) {
      if (source.columns.empty()) source.columns = with_commas(run_info.chosen_columns);
      frame.state.columns_in_question.clear();
    }
    row.cut_right(8);
    draw_columns(frame, row.cut_right(row.width() * 0.48F));
    draw::text_in(row, Font::control, theme::text,
                  fmt::format("Which {} of these {}?",
                              run_info.chosen_columns.size() > 1 ? "columns" : "column",
                              run_info.available_columns.size()));
  });
}

bool SettingsPanel::draw(Frame& frame, Rect area) {
  constexpr float row_height = theme::control_height + 6;
  const ui::Scope scope("settings");
  Spec& spec = frame.state.spec;
  const InputKind kind = spec.input_kind().value();
  draw::fill(area, theme::panel);
  area.cut_bottom(12);
  const float action_rows = spec.source->faults().empty() ? 1 : 2;
  Rect foot = area.cut_bottom(row_height * (action_rows + (spec.edits.empty() ? 2.0F : 3.0F)))
                  .inset(theme::panel_padding, 0);
  area.cut_bottom(6);
  scroller_.draw(area, [&](Rect& list) {
    list.cut_top(9);
    for (const Setting& setting : spec.source->settings()) {
      if (has_effect(frame, setting)) draw_setting(frame, list, setting);
      if (setting.name != "seed") continue;
      if (!spec.input.is_generated()) draw_own_data(frame, list);
      list.cut_top(12);
      draw::rule_above(list.cut_top(2));
    }
  });
  Rect actions = foot.cut_bottom(action_rows * row_height);
  const bool opens = draw_sources(spec, foot, kind);
  draw_compare(frame, actions.cut_top(row_height).inset(0, 3));
  if (action_rows > 1) draw_break_it(frame.state, actions.inset(0, 3));
  return opens;
}

}  // namespace warpwalk
