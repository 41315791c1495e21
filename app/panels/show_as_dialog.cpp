// Offers the usual forms of --as as buttons, and any other in a text field.
#include "app/panels/show_as_dialog.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/panels/setting_control.hpp"
#include "app/sources/shown_as.hpp"

namespace warpwalk {
namespace {

class ShowAsDialog {
 public:
  ShowAsDialog(const Frame& frame, int buffer)
      : timeline_(frame.run_info.timeline), buffer_(buffer) {}

  bool operator()(State& state, Rect box) {
    const ui::Scope scope("show as");
    std::vector<std::string> names;
    for (const BufferInfo& each : timeline_->buffers) names.push_back(each.name);
    draw_control_label(box, "Buffer", "Its bytes stay as they are, and nothing runs again.");
    buffer_ = ui::combo("buffer", box.cut_top(theme::control_height), names[buffer_], names)
                  .value_or(buffer_);
    const auto known = state.spec.shown_as.find(names[buffer_]);
    const std::string present = known != state.spec.shown_as.end() ? known->second : "";
    std::optional<std::string> form = draw_forms(box, present);
    draw_control_label(box, "Another type or shape", "Press Enter to apply it.");
    if (const auto typed = ui::text_field("form", box.cut_top(theme::control_height), present,
                                          {.hint = "f16:32x32, f32x3, image:640, rgba:640",
                                           .on_enter = true,
                                           .font = Font::code}))
      form = trim(*typed);
    if (form) state.attempt([&] { apply(state, *form); });
    return form.has_value();
  }

 private:
  /// The width of the squarest picture that has all the cells, which may be a single row.
  int picture_width() const {
    const BufferInfo& info = timeline_->buffers[buffer_];
    const int cells = std::max(timeline_->first_length(buffer_), 1);
    auto rows = static_cast<int>(std::sqrt(cells));
    while (cells % rows != 0) --rows;
    return info.width > 0 ? info.width : cells / rows;
  }

  std::optional<std::string> draw_forms(Rect& box, const std::string& present) const {
    std::vector<std::pair<std::string, std::string>> forms = {{"As declared", ""},
                                                              {"Text", "text"}};
    if (!timeline_->buffers[buffer_].shared) {
      forms.insert(forms.end(), {{"Image", fmt::format("image:{}", picture_width())},
                                 {"Points", "points"},
                                 {"Flat points", "points:2"}});
    }
    for (const char* type : {"f16", "bf16", "f32", "f64", "i8", "u8", "i16", "u16", "i32", "u32",
                             "i64", "u64", "bool"})
      forms.emplace_back(type, type);
    draw_control_label(box, "Show it as", "An image is taken to be as square as it can be.");
    std::optional<std::string> picked;
    Rect row;
    for (const auto& [title, form] : forms) {
      const float width = ui::chip_width(title) + 10;
      if (row.width() < width || form == "f16") row = box.cut_top(theme::control_height + 6);
      const Rect place = row.cut_left(width).inset(0, 3);
      if (ui::button(title, place)) picked = form;
      if (form == present) draw::outline(place, theme::secondary, theme::radius);
      row.cut_left(6);
    }
    return picked;
  }

  void apply(State& state, const std::string& form) const {
    const std::string& name = timeline_->buffers[buffer_].name;
    if (!form.empty()) check_shown_as(form);
    state.spec.shown_as.erase(name);
    if (!form.empty()) state.spec.shown_as[name] = form;
    state.views.reset();
    state.select(std::nullopt);
    state.field = 0;
    state.camera = {};
  }

  std::shared_ptr<const Timeline> timeline_;
  int buffer_;
};

}  // namespace

void draw_show_as_button(Frame& frame, Rect box, Dialogs& dialogs) {
  if (!ui::button("Show as…", box,
                  "Shows a buffer as points, an image, text, or another type or shape."))
    return;
  const int buffer = frame.selected
                         ? frame.selected->buffer
                         : buffer_to_show(frame.timeline, frame.step, frame.state.buffer);
  // The dialog draws a copy of its content, so the choice of buffer must be kept outside that.
  dialogs.show("Show as", {480, 340},
               [dialog = std::make_shared<ShowAsDialog>(frame, buffer)](State& state, Rect room) {
                 return (*dialog)(state, room);
               });
}

}  // namespace warpwalk
