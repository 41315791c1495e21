// The top bar: a tab for each lab, and a switch for each view.
#include "app/panels/bars.hpp"

namespace warpwalk {
namespace {

void draw_logo(Rect area) {
  const Vec2 foot(area.left + theme::panel_padding, area.centre().y + 10);
  for (int bar = 0; bar < 4; ++bar) {
    const auto place = static_cast<float>(bar);
    draw::fill({foot.x + 6 * place, foot.y - 8 - 4 * place, foot.x + 6 * place + 4, foot.y},
               value_colour(0.34F + 0.22F * place), 1.5F);
  }
  draw::text({foot.x + 32, area.centre().y}, Font::title, theme::text, "Warpwalk");
}

void draw_labs(State& state, Rect area) {
  std::vector<std::string> titles;
  float width = 0;
  for (const Lab& lab : all_labs()) {
    titles.push_back(lab.title);
    width += ui::chip_width(lab.title, Font::control) + 2;
  }
  if (width > area.width()) {
    if (const auto picked = ui::combo("lab", area.cut_left(170), state.spec.lab->title, titles))
      state.switch_to(all_labs()[*picked]);
    return;
  }
  for (const Lab& lab : all_labs()) {
    if (ui::chip(lab.title, area.cut_left(ui::chip_width(lab.title, Font::control)),
                 &lab == state.spec.lab, {}, Font::control))
      state.switch_to(lab);
    area.cut_left(2);
  }
}

void draw_view_switches(Frame& frame, Rect& area) {
  bool& speed = frame.state.speed;
  if (ui::chip("Speed", area.cut_right(ui::chip_width("Speed")).with_height(26), speed,
               "Measures every variant of this lab, at one size after another.")) {
    speed = !speed;
    frame.state.playback.go_to(frame.step);
  }
  draw::rule_left_of(area.cut_right(12).inset(5, 7));
  const ViewSet shown = frame.state.views_for(frame.outline);
  for (auto name = view_names.rbegin(); name != view_names.rend(); ++name) {
    if (!possible_views(frame.outline).has(name->view)) continue;
    const bool on = shown.has(name->view) && !speed;
    const ViewSet after = shown.with(name->view, !on);
    if (ui::chip(name->title, area.cut_right(ui::chip_width(name->title)).with_height(26), on,
                 "Shows or hides this view.")) {
      frame.state.views = after == usual_views(frame.outline) ? std::nullopt : std::optional(after);
      speed = false;
    }
    area.cut_right(3);
  }
}

}  // namespace

void draw_top_bar(Frame& frame, Rect area, Dialogs& dialogs) {
  const ui::Scope scope("top bar");
  draw::fill(area, theme::panel);
  draw_logo(area.cut_left(area.width() > 1100 ? 234 : 164));
  area = area.with_height(theme::control_height);
  area.cut_right(theme::panel_padding);
  if (ui::button("Help", area.cut_right(64), "Lists the keys (F1).")) dialogs.toggle_help();
  area.cut_right(8);
  if (area.width() > 700 && ui::button("Save picture", area.cut_right(116),
                                       "Saves the caption and the views as a PNG (Ctrl+S).")) {
    dialogs.save_picture(frame.state, frame.step);
  }
  area.cut_right(16);
  draw_view_switches(frame, area);
  area.cut_right(16);
  draw_labs(frame.state, area);
}

}  // namespace warpwalk
