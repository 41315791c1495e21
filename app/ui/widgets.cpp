// Draws the controls in the theme, over ImGui's handling of the mouse, popups and text.
#include "app/ui/widgets.hpp"

#include <cmath>
#include <map>

#include "app/ui/compat.hpp"
#include "app/ui/control_list.hpp"
#include "app/ui/fonts.hpp"
// It needs imgui.h before it.
#include <imgui_internal.h>

namespace warpwalk::ui {
namespace {

constexpr ImGuiWindowFlags bare_window = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                         ImGuiWindowFlags_NoNav |
                                         ImGuiWindowFlags_NoScrollWithMouse;

bool controls_hidden = false;

Vec2 from_im(ImVec2 point) { return {point.x, point.y}; }

void place_window(Rect box) {
  ImGui::SetNextWindowPos(im(glm::round(box.corner())));
  ImGui::SetNextWindowSize(im(glm::round(box.size())));
}

/// A box of this size next to `anchor`: below it if there is room, and always on the screen.
Rect beside(Rect anchor, Vec2 size) {
  const Vec2 screen = from_im(ImGui::GetIO().DisplaySize);
  const float top = anchor.bottom + size.y < screen.y ? anchor.bottom : anchor.top - size.y;
  const Vec2 corner =
      glm::round(glm::max(Vec2(std::min(anchor.left, screen.x - size.x - 4), top), 4.0F));
  return {corner.x, corner.y, corner.x + size.x, corner.y + size.y};
}

std::optional<int> option_list(Rect list, std::string_view shown,
                               const std::vector<std::string>& options,
                               const std::function<bool(int)>& ticked, float row_height) {
  float& first = *ImGui::GetStateStorage()->GetFloatRef(ImGui::GetID("first"));
  double offset = first;
  scroll(list, offset, static_cast<double>(options.size()), std::round(list.height() / row_height),
         1);
  first = static_cast<float>(offset);
  const FocusTrap trap;
  std::optional<int> picked;
  for (auto index = static_cast<int>(offset);
       index < std::ssize(options) && list.height() > row_height / 2; ++index) {
    const Rect row = list.cut_top(row_height);
    const Pointer pointer = control(std::to_string(index), row);
    ControlList::add(options[index], row);
    // Scroll when the focus is on the first or last visible row, so that it can always move on.
    if (pointer.focus.held && list.height() < row_height / 2) ++first;
    if (pointer.focus.held && index == static_cast<int>(offset)) --first;
    const bool on = ticked ? ticked(index) : options[index] == shown;
    if (pointer.hovered) draw::fill(row, theme::raised, theme::cell_radius);
    draw::text_in(row.inset(8, 0), Font::control,
                  on || pointer.hovered ? theme::text : theme::secondary, options[index]);
    if (on) draw::dot(row.right_middle() - Vec2(14, 0), 3, theme::text);
    if (pointer.clicked) picked = index;
  }
  return picked;
}

}  // namespace

Pointer area(std::string_view id, Rect box) {
  constexpr float click_reach = 4;
  ControlList::add(id, box);
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::SetCursorScreenPos(im(box.corner()));
  const bool released =
      ImGui::InvisibleButton(std::string(id).c_str(), im(glm::max(box.size(), 1.0F)),
                             ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                                 ImGuiButtonFlags_MouseButtonMiddle);
  const int button = io.MouseDown[1] || ImGui::IsMouseReleased(1)   ? 1
                     : io.MouseDown[2] || ImGui::IsMouseReleased(2) ? 2
                                                                    : 0;
  const bool wandered = io.MouseDragMaxDistanceSqr[button] > click_reach * click_reach;
  Pointer pointer{.hovered = ImGui::IsItemHovered() && ImGui::GetHoveredID() == ImGui::GetItemID(),
                  .pressed = ImGui::IsItemActivated(),
                  .held = ImGui::IsItemActive(),
                  .clicked = released && button == 0 && !wandered,
                  .secondary = button != 0 || io.KeyShift,
                  .at = from_im(io.MousePos),
                  .from = from_im(io.MouseClickedPos[button])};
  pointer.dragging = pointer.held && wandered;
  pointer.double_clicked = pointer.hovered && ImGui::IsMouseDoubleClicked(0);
  if (pointer.dragging) pointer.moved = from_im(io.MouseDelta);
  if (pointer.hovered) pointer.wheel = io.MouseWheel;
  return pointer;
}

Pointer control(std::string_view id, Rect box) {
  Pointer pointer = area(id, box);
  pointer.focus = focusable(ImGui::GetItemID(), box);
  pointer.hovered = pointer.hovered || pointer.focus.held;
  pointer.clicked = pointer.clicked || pointer.focus.entered;
  return pointer;
}

HiddenControls::HiddenControls() { controls_hidden = true; }
HiddenControls::~HiddenControls() { controls_hidden = false; }
bool shows_controls() { return !controls_hidden; }

Scope::Scope(std::string_view name) {
  ImGui::PushID(name.data(), name.data() + name.size());
  ControlList::push_scope(name);
}

Scope::~Scope() {
  ControlList::pop_scope();
  ImGui::PopID();
}

void explain(std::string_view text) {
  constexpr float rest_seconds = 0.5F;
  if (!text.empty() && ImGui::IsItemHovered() && !ImGui::IsAnyItemActive() &&
      ImGui::GetCurrentContext()->HoveredIdTimer > rest_seconds) {
    tooltip(text);
  }
}

void tooltip(std::string_view text) {
  constexpr float widest = 360;
  const std::vector<std::string_view> lines = draw::wrap(Font::label, text, widest);
  Vec2 size(0, 19.0F * static_cast<float>(lines.size()));
  for (const std::string_view line : lines)
    size.x = std::max(size.x, draw::text_width(Font::label, line));
  const Vec2 mouse = from_im(ImGui::GetIO().MousePos);
  const Rect box = beside({mouse.x + 12, mouse.y - 10, mouse.x, mouse.y + 20}, size + Vec2(20, 12));
  place_window(box);
  ImGui::Begin("tooltip", nullptr,
               bare_window | ImGuiWindowFlags_Tooltip | ImGuiWindowFlags_NoInputs |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoFocusOnAppearing);
  draw::fill(box, theme::rule, theme::radius);
  Rect room = box.inset(10, 6);
  for (const std::string_view line : lines)
    draw::text(room.cut_top(19).left_middle(), Font::label, theme::text, line);
  ImGui::End();
}

bool button(std::string_view label, Rect box, std::string_view help) {
  const Pointer pointer = control(label, box);
  explain(help);
  draw::fill(box,
             pointer.held      ? theme::raised
             : pointer.hovered ? theme::rule
                               : theme::control,
             theme::radius);
  draw::text_in(box.inset(4, 0), box.height() < theme::control_height ? Font::label : Font::control,
                theme::text, label, Align::centre);
  return pointer.clicked;
}

bool chip(std::string_view label, Rect box, bool on, std::string_view help, Font font) {
  if (controls_hidden) return false;
  const Pointer pointer = control(label, box);
  explain(help);
  if (on || pointer.hovered) draw::fill(box, on ? theme::rule : theme::control, theme::radius);
  draw::text_in(box, font,
                on || pointer.hovered ? theme::text
                : font == Font::label ? theme::muted
                                      : theme::secondary,
                label, Align::centre);
  return pointer.clicked;
}

float chip_width(std::string_view label, Font font) {
  return std::round(draw::text_width(font, label)) + (font == Font::label ? 18 : 26);
}

std::optional<int> combo(std::string_view id, Rect box, std::string_view shown,
                         const std::vector<std::string>& options,
                         const std::function<bool(int)>& ticked) {
  constexpr float row_height = 28;
  constexpr std::size_t most_rows = 15;
  if (controls_hidden) return std::nullopt;
  const Scope scope(id);
  const Pointer pointer = control("box", box);
  draw::fill(box, pointer.hovered ? theme::rule : theme::control, theme::radius);
  draw::text_in({box.left + 10, box.top, box.right - 26, box.bottom},
                box.height() < theme::control_height ? Font::label : Font::control, theme::text,
                shown);
  draw::chevron(box.right_middle() - Vec2(15, 0), {0, 1}, 4, theme::muted);
  if (pointer.clicked) ImGui::OpenPopup("options");
  if (!ImGui::IsPopupOpen("options")) return std::nullopt;

  Vec2 size(box.width(), row_height * static_cast<float>(std::min(options.size(), most_rows)) + 8);
  for (const std::string& option : options)
    size.x = std::max(size.x, std::min(draw::text_width(Font::control, option) + 48, 400.0F));
  const Rect list = beside(box.inset(0, -4), size);
  place_window(list);
  if (!ImGui::BeginPopup("options", bare_window)) return std::nullopt;
  const std::optional<int> picked =
      option_list(list.inset(4, 4), shown, options, ticked, row_height);
  if ((picked && !ticked) || ImGui::IsKeyPressed(compat::escape_key())) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return picked;
}

std::optional<float> slider(std::string_view id, Rect box, float share) {
  if (controls_hidden) return std::nullopt;
  const Pointer pointer = control(id, box);
  const Rect travel = box.inset(6, 0);
  const Vec2 knob(travel.across(std::clamp(share, 0.0F, 1.0F)), box.centre().y);
  Rect track = box.with_height(4);
  draw::fill(track, theme::rule, 2);
  draw::fill(track.cut_left(knob.x - box.left), theme::muted, 2);
  draw::dot(knob, pointer.hovered || pointer.held ? 7.5F : 6.5F, theme::text);
  if (pointer.focus.nudge != 0)
    return std::clamp(share + 0.1F * static_cast<float>(pointer.focus.nudge), 0.0F, 1.0F);
  if (!pointer.held) return std::nullopt;
  return std::clamp(static_cast<float>(travel.share_at(pointer.at.x)), 0.0F, 1.0F);
}

std::optional<std::string> text_field(std::string_view id, Rect box, const std::string& text,
                                      const FieldLook& look) {
  // Text that is being typed must persist between frames, but is not in the state until entered.
  static std::map<ImGuiID, std::string> drafts;
  ControlList::add(id, box);
  const std::string label = "##" + std::string(id);
  const ImGuiID key = ImGui::GetID(label.c_str());
  const bool editing = drafts.contains(key);
  std::string draft = editing ? drafts[key] : text;
  if (editing || !look.bare || ImGui::GetCurrentContext()->HoveredIdPreviousFrame == key)
    draw::fill(box, theme::control, theme::radius);

  const Face face = face_of(look.font);
  compat::push_font(face.font, face.size);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, ImVec2(10, (box.height() - face.size) / 2));
  ImGui::PushStyleColor(ImGuiCol_Text, editing ? theme::text : 0);
  ImGui::SetCursorScreenPos(im(box.corner()));
  ImGui::SetNextItemWidth(box.width());
  if (focusable(key, box).entered || look.focus) ImGui::SetKeyboardFocusHere();
  constexpr std::size_t room_to_paste = 1 << 16;
  draft.resize(draft.size() + room_to_paste);
  ImGui::InputText(label.c_str(), draft.data(), draft.size(), ImGuiInputTextFlags_AutoSelectAll);
  draft.resize(draft.find('\0'));
  const bool active = ImGui::IsItemActive();
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  ImGui::PopFont();

  if (editing) draw::outline(box, theme::faint, theme::radius);
  if (draft.empty() || !editing) {
    const std::string_view shown = draft.empty()        ? look.hint
                                   : look.shown.empty() ? draft
                                                        : look.shown;
    draw::text_in(box.inset(look.bare ? 6 : 10, 0), look.font,
                  draft.empty() ? theme::muted : theme::text, shown,
                  look.bare && !editing ? Align::right : Align::left);
  }
  if (active) {
    drafts[key] = draft;
    return std::nullopt;
  }
  drafts.erase(key);
  if (!editing || ImGui::IsKeyPressed(compat::escape_key())) return std::nullopt;
  // Only a click ends the editing without Enter.
  const bool clicked_away = ImGui::IsAnyMouseDown();
  return !clicked_away || (!look.on_enter && draft != text) ? std::optional(draft) : std::nullopt;
}

void scroll(Rect box, double& offset, double total, double visible, double notch) {
  const double most = std::max(total - visible, 0.0);
  if (most > 0) {
    if (ImGui::IsWindowHovered() && box.contains(from_im(ImGui::GetIO().MousePos)))
      offset -= ImGui::GetIO().MouseWheel * notch;
    const Rect track = box.cut_right(12).inset(0, 2);
    const float length = std::min(
        std::max(static_cast<float>(visible / total) * track.height(), 28.0F), track.height() - 1);
    const Pointer pointer = area("scroll bar", track);
    if (pointer.held)
      offset = most * (pointer.at.y - track.top - length / 2) / (track.height() - length);
    const float top = track.top + static_cast<float>(std::clamp(offset / most, 0.0, 1.0)) *
                                      (track.height() - length);
    draw::fill({track.left + 4, top, track.right - 3, top + length},
               pointer.hovered || pointer.held ? theme::muted : theme::raised, 2.5F);
  }
  offset = std::clamp(offset, 0.0, most);
}

void floating(std::string_view id, Rect box, const std::function<void()>& content) {
  place_window(box);
  ImGui::Begin(std::string(id).c_str(), nullptr,
               bare_window | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoFocusOnAppearing);
  {
    const Scope scope(id);
    content();
  }
  ImGui::End();
}

std::optional<Vec2> mouse() {
  return ImGui::IsMousePosValid() ? std::optional(from_im(ImGui::GetIO().MousePos)) : std::nullopt;
}

bool is_typing() { return ImGui::GetIO().WantTextInput; }
bool is_popup_open() { return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); }
bool is_shift_down() { return ImGui::GetIO().KeyShift; }
bool is_mouse_down() { return ImGui::IsAnyMouseDown(); }
void show_resize_cursor(bool sideways) {
  ImGui::SetMouseCursor(sideways ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
}
void set_clipboard(const char* text) { ImGui::SetClipboardText(text); }

Header::Header(Rect& area, std::string_view title, float padding)
    : room_(area.cut_top(theme::header_height).inset(padding, 10)) {
  room_.left = draw::text(room_.left_middle(), Font::strong, theme::text, title) + 10;
}

bool Header::chip(std::string_view label, bool on, std::string_view help) {
  return ui::chip(label, take(chip_width(label)), on, help);
}

Rect Header::take(float width) {
  const Rect taken = room_.cut_right(width);
  room_.cut_right(3);
  return taken;
}

void Header::note(std::string_view text) { draw::text_in(room_, Font::label, theme::muted, text); }

}  // namespace warpwalk::ui
