// The top bar: a tab for each lab, a switch for each view, and the actions.
#include "app/panels/bars.hpp"

#include "app/views/registry.hpp"

namespace warpwalk {
namespace {

constexpr float lab_list = 150;
constexpr float view_list = 110;

void draw_logo(Rect area) {
  const Vec2 foot(area.left + theme::panel_padding, area.centre().y + 10);
  for (int bar = 0; bar < 4; ++bar) {
    const auto place = static_cast<float>(bar);
    draw::fill({foot.x + 6 * place, foot.y - 8 - 4 * place, foot.x + 6 * place + 4, foot.y},
               value_colour(0.34F + 0.22F * place), 1.5F);
  }
  draw::text({foot.x + 32, area.centre().y}, Font::title, theme::text, "Warpwalk");
}

/// The built-in labs, and then the user's latest file.
std::vector<const Source*> tabs_of(const State& state) {
  std::vector<const Source*> tabs = built_in_sources();
  if (state.opened != nullptr) tabs.push_back(state.opened);
  return tabs;
}

/// A long file name is cut short. `tightness` is what each tab gives up of its padding.
float width_of_tab(const Source& source, float tightness) {
  return std::min(ui::chip_width(source.title, Font::control), 150.0F) - tightness;
}

float width_of_tabs(const State& state, float tightness) {
  float width = 0;
  for (const Source* source : tabs_of(state)) width += width_of_tab(*source, tightness);
  return width;
}

constexpr float loose_tabs = 4;
constexpr float tight_tabs = 12;

/// Cuts the tabs from the left of `area`, or a drop-down list if they would not fit in `most`.
void draw_labs(State& state, Rect& area, float most) {
  const std::vector<const Source*> tabs = tabs_of(state);
  if (most < width_of_tabs(state, tight_tabs)) {
    std::vector<std::string> titles(tabs.size());
    std::ranges::transform(tabs, titles.begin(), &Source::title);
    if (const auto picked =
            ui::combo("lab", area.cut_left(lab_list), state.spec.source->title, titles))
      state.switch_to(*tabs[*picked]);
    return;
  }
  const float tightness = most < width_of_tabs(state, loose_tabs) ? tight_tabs : loose_tabs;
  for (const Source* source : tabs) {
    if (ui::chip(source->title, area.cut_left(width_of_tab(*source, tightness)),
                 source == state.spec.source, {}, Font::control))
      state.switch_to(*source);
  }
}

/// Draws toggle buttons if there is room for them, and otherwise a drop-down list.
void draw_view_switches(Frame& frame, Rect area) {
  State& state = frame.state;
  const ViewSet shown = shown_views(state, frame.run_info);
  std::vector<std::string> views;
  std::vector<std::string> titles;
  for (const ViewType& type : view_types()) {
    if (!type.applies(frame.run_info)) continue;
    views.emplace_back(type.name);
    titles.emplace_back(type.title);
  }
  if (frame.session.spec().source->benchmark() != nullptr) titles.emplace_back("Speed");
  const auto is_on = [&](int index) {
    return index == std::ssize(views) ? state.speed : shown.contains(views[index]) && !state.speed;
  };

  float width = 0;
  for (const std::string& title : titles) width += ui::chip_width(title) + 2;
  std::optional<int> picked;
  const bool roomy = width <= area.width();
  if (!roomy) picked = ui::combo("views", area.cut_right(90), "Views", titles, is_on);
  Rect row = area.cut_right(width).with_height(26);
  for (int index = 0; roomy && index < std::ssize(titles); ++index) {
    if (ui::chip(titles[index], row.cut_left(ui::chip_width(titles[index])), is_on(index),
                 index == std::ssize(views)
                     ? "Measures every variant of this lab, at one size after another."
                     : "Shows or hides this view."))
      picked = index;
    row.cut_left(2);
  }
  if (!picked) return;
  if (*picked == std::ssize(views)) {
    state.speed = !state.speed;
    state.playback.go_to(frame.step);
    return;
  }
  // The hardware view needs all the room, so it replaces the others.
  ViewSet after = views[*picked] == "hardware" && !is_on(*picked) ? ViewSet() : shown;
  if (shown.size() == 1 && !is_on(*picked)) after.erase("hardware");
  after.insert(views[*picked]);
  if (is_on(*picked)) after.erase(views[*picked]);
  state.views = after == default_views(frame.run_info) ? std::nullopt : std::optional(after);
  state.speed = false;
}

float width_of_button(const Action& action) {
  return ui::chip_width(action.title, Font::control) + 6;
}

/// How many of them fit, and the width that those take.
std::pair<std::size_t, float> fitting_buttons(const std::vector<Action>& buttons, float room) {
  float width = 0;
  std::size_t count = 0;
  while (count < buttons.size() && width + width_of_button(buttons[count]) <= room)
    width += width_of_button(buttons[count++]);
  return {count, width};
}

}  // namespace

void draw_top_bar(Frame& frame, Rect area, const std::vector<Action>& buttons,
                  std::vector<Action> menu) {
  const ui::Scope scope("top bar");
  draw::fill(area, theme::panel);
  draw_logo(area.cut_left(area.width() > 1750 ? 232 : 150));
  area = area.with_height(theme::control_height);
  area.cut_right(theme::panel_padding);
  const Rect more = area.cut_right(72);
  // The tabs come before the buttons, as long as two of those are left.
  const float tabs = width_of_tabs(frame.state, tight_tabs);
  const float room = area.width() - view_list;
  const float labs = fitting_buttons(buttons, room - tabs).first >= 2 ? tabs : lab_list;
  const auto [fitting, wanted] = fitting_buttons(buttons, room - labs);
  Rect row = area.cut_right(wanted);

  draw_labs(frame.state, area, area.width() - view_list + 1);
  draw_view_switches(frame, area.inset(10, 0));
  for (const Action& button : std::span(buttons).first(fitting)) {
    if (ui::button(button.title, row.cut_left(width_of_button(button) - 6), button.help))
      button.perform();
    row.cut_left(6);
  }
  menu.insert(menu.begin(), buttons.begin() + static_cast<std::ptrdiff_t>(fitting), buttons.end());
  std::vector<std::string> titles(menu.size());
  std::ranges::transform(menu, titles.begin(), &Action::title);
  if (const auto picked = ui::combo("more", more, "More", titles)) menu[*picked].perform();
}

}  // namespace warpwalk
