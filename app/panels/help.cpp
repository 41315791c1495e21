// Lays the keys out in two columns, or in one that scrolls.
#include "app/panels/help.hpp"

#include <array>
#include <span>

#include "app/panels/columns.hpp"

namespace warpwalk {
namespace {

/// An entry with no meaning is a heading.
using Entry = std::pair<std::string_view, std::string_view>;

constexpr auto keys =
    std::to_array<Entry>({{"Stepping", ""},
                          {"Space", "Play or pause"},
                          {"←  →", "Previous or next step"},
                          {"Shift + ←  →", "Previous or next phase"},
                          {"Home, End", "The input, or the result"},
                          {"[  ]", "Halve or double the size"},
                          {"Looking", ""},
                          {"Click", "Select a cell, and see why it holds its value"},
                          {"Ctrl + ←  →", "Select the cell before or after"},
                          {"Wheel,  +  −", "Zoom"},
                          {"Drag, Alt + arrows", "Pan or orbit; Shift + drag pans in space"},
                          {"Drag a bar", "Change the input (also a selected 2D point)"},
                          {"F", "Fit everything in view"},
                          {"Tab, Enter", "Go to a control, and activate it"},
                          {"↑  ↓", "Move a slider, or through a list"},
                          {"Esc", "Close, cancel, or clear the selection"},
                          {"A warp’s lines", ""},
                          {"W,  A", "The warp view, and the PTX"},
                          {"↓  ↑,  F11", "Next or previous line, into calls"},
                          {"Shift + ↓  ↑,  F10", "The same, over calls"},
                          {"Ctrl + ↓  ↑", "Out of the call, or else of the loop"},
                          {"Ctrl + ←  →", "The lane before or after"},
                          {"Click a source line", "Go to the next time that it runs"},
                          {"Teaching", ""},
                          {"F5", "Present, in full screen"},
                          {"PageUp, PageDown", "A lesson’s page, or else a step"},
                          {"C,  S,  X", "The code, the settings, and Break it"},
                          {"P,  B", "When presenting: spotlight, blank screen"},
                          {"L,  T,  M", "Lessons, the theme, and motion"},
                          {"Ctrl +  +  −  0", "Larger, smaller or default text size"},
                          {"Files", ""},
                          {"Ctrl + O", "Open data, a lesson, a recording or code"},
                          {"Ctrl + S", "Save a picture"},
                          {"Ctrl + E", "Export for slides"},
                          {"Ctrl + C", "Copy the table’s selected rows"},
                          {"Ctrl + Shift + C", "Copy this view as a command"},
                          {"Ctrl + Q", "Quit"}});
constexpr std::size_t first_column = 16;

void draw_keys(Rect& column, std::span<const Entry> entries) {
  for (const auto& [key, meaning] : entries) {
    Rect row = column.cut_top(meaning.empty() ? 34 : 26);
    draw::text_in(row.cut_left(150), meaning.empty() ? Font::label : Font::strong,
                  meaning.empty() ? theme::muted : theme::text, key);
    draw::text_in(row, Font::label, theme::secondary, meaning);
  }
}

}  // namespace

void show_help(Dialogs& dialogs) {
  dialogs.show("Keys and mouse", {940, 660},
               [scroller = std::make_shared<Scroller>()](State& /*state*/, Rect box) {
                 scroller->draw(box.inset(-theme::panel_padding, 0), [](Rect& room) {
                   if (room.width() < 800) return draw_keys(room, keys);
                   Rect right = room.cut_right(room.width() / 2 - 20);
                   draw_keys(room, std::span(keys).first(first_column));
                   draw_keys(right, std::span(keys).subspan(first_column));
                 });
                 return false;
               });
}

}  // namespace warpwalk
