// Lists the settings that have any effect, above the controls of the input.
#include "app/panels/settings.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "app/panels/setting_control.hpp"
#include "gpu/runtime/format.hpp"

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

/// A list of numbers takes one column, and points take two or three.
void draw_columns(Frame& frame, Rect& area, bool several) {
  const std::vector<std::string>& available = frame.outline.available_columns;
  std::vector<std::string> chosen = frame.outline.chosen_columns;
  if (available.size() < 2 || frame.session.spec().source.path != frame.state.spec.source.path)
    return;
  const ui::Scope scope("columns");
  draw_control_label(area, several ? "Columns" : "Column",
                     "Which of the file’s numeric columns to read.");
  const auto is_chosen = [&](int column) {
    return std::ranges::count(chosen, available[column]) > 0;
  };
  const auto joined = [&] {
    std::string list;
    for (const std::string& name : chosen) list += (list.empty() ? "" : ",") + name;
    return list;
  };
  const auto picked = ui::combo("combo", area.cut_top(theme::control_height), joined(), available,
                                several ? is_chosen : std::function<bool(int)>());
  if (!picked) return;
  if (several && is_chosen(*picked)) {
    if (chosen.size() > 2) std::erase(chosen, available[*picked]);
  } else {
    if (!several || chosen.size() == 3) chosen.erase(chosen.begin());
    chosen.push_back(available[*picked]);
  }
  frame.state.spec.source.columns = joined();
  frame.state.spec.edits.clear();
}

void draw_own_data(Frame& frame, Rect& area, InputKind kind) {
  Spec& spec = frame.state.spec;
  const ui::Scope scope("data");
  const Rect label = draw_control_label(area, "Your data", "Its length sets the size.");
  draw::text_in(label, Font::control, theme::text,
                format_count(frame.outline.settings.whole("size")), Align::right);
  Rect box = area.cut_top(theme::control_height);
  draw::outline(box, theme::rule, theme::radius);
  const bool dropped = ui::chip("×", box.cut_right(30).inset(3, 3), false,
                                "Goes back to a generated input.", Font::control);
  draw::text_in(
      box.inset(10, 0), Font::control, theme::text,
      spec.source.values ? "Typed" : std::filesystem::path(spec.source.path).filename().string());
  draw_columns(frame, area, kind == InputKind::points);
  if (dropped) spec.read_from({});
}

void draw_break_it(State& state, Rect box) {
  std::vector<const Fault*> faults = faults_of(*state.spec.lab);
  const Fault* present = state.spec.fault;
  if (present != nullptr) faults.push_back(nullptr);
  std::vector<std::string> names(faults.size());
  std::ranges::transform(faults, names.begin(), [](const Fault* fault) {
    return fault != nullptr ? fault->summary : "Mend it";
  });
  const auto picked = ui::combo("break", box, "", names);
  ui::explain("Puts a classic bug into the code, and has the checker find it.");
  draw::warning(box.left_middle() + Vec2(17, 0), 12,
                present != nullptr ? theme::finding : theme::secondary);
  draw::text_in({box.left + 32, box.top, box.right - 26, box.bottom}, Font::control,
                present != nullptr ? theme::finding : theme::text,
                present != nullptr ? present->name : "Break it");
  if (picked) state.put_in(faults[*picked]);
}

void draw_sources(Frame& frame, Rect& area, Dialogs& dialogs, InputKind kind) {
  Spec& spec = frame.state.spec;
  if (ui::button("Open file…", area.cut_bottom(theme::control_height),
                 "Reads a table, a .npy, a mesh, a picture or text (Ctrl+O). You can also drop a "
                 "file on the window.")) {
    dialogs.open_input();
  }
  area.cut_bottom(8);
  const auto typed = ui::text_field("values", area.cut_bottom(theme::control_height),
                                    spec.source.values.value_or(""), {.hint = example_of(kind)});
  if (typed && *typed != spec.source.values.value_or(""))
    spec.read_from(typed->empty() ? InputSource() : InputSource{.values = typed});
  area.cut_bottom(8);
  if (spec.edits.empty()) return;
  if (ui::button("Undo " + counted(std::ssize(spec.edits), "edit"),
                 area.cut_bottom(theme::control_height), "Puts the input back as it was."))
    spec.edits.clear();
  area.cut_bottom(8);
}

}  // namespace

void SettingsPanel::draw(Frame& frame, Rect area, Dialogs& dialogs) {
  const ui::Scope scope("settings");
  const Spec& spec = frame.state.spec;
  const Lab& lab = *spec.lab;
  const InputKind kind = lab.wants(lab.resolve(spec.given));
  draw::fill(area, theme::panel);
  Rect inner = area.inset(theme::panel_padding, 0);
  inner.cut_bottom(theme::panel_padding);
  draw_break_it(frame.state, inner.cut_bottom(theme::control_height));
  inner.cut_bottom(8);
  draw_sources(frame, inner, dialogs, kind);

  area.bottom = inner.bottom;
  ui::scroll(area, scroll_, content_height_, area.height(), 40);
  const draw::Clip clip(area);
  const float top = area.top + 9 - static_cast<float>(scroll_);
  Rect list{inner.left, top, inner.right, INFINITY};
  for (const Setting& setting : lab.settings) {
    const bool heeded = !setting.cpu_only || frame.session.device().backend() == Backend::cpu;
    if (heeded && spec.uses(setting) && (!setting.applies_to || setting.applies_to(frame.script)))
      draw_setting(frame, list, setting);
    if (setting.name != "seed") continue;
    if (!spec.source.is_generated()) draw_own_data(frame, list, kind);
    list.cut_top(12);
    draw::rule_above(list.cut_top(2));
  }
  content_height_ = list.top - top + 16;
}

}  // namespace warpwalk
