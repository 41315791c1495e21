// How items, tests and rows of numbers look, the same in the views of space and trees.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "app/views/frame.hpp"
#include "app/worker/queries/focus.hpp"
#include "app/worker/queries/rows.hpp"

namespace warpwalk {

/// Whether the run has few enough points or triangles for each to have a label.
bool has_item_labels(const Frame& frame);
/// A letter if there are enough of those, or else the index. Empty if there are no labels.
std::string item_label(const Frame& frame, int item);
bool is_item_selected(const Frame& frame, int item);
void select_item(Frame& frame, int item);
/// A disc with the item's label, and a ring if it is selected.
void draw_item(const Frame& frame, Vec2 centre, float radius, int item, Colour colour);

/// The focused node, if a view that is about it is shown.
std::optional<FocusedNode> shown_focus(Frame& frame);
bool is_view_shown(const Frame& frame, std::string_view name);
/// The blend, but 1 after a step back: what a step did is animated only forwards.
float forward_blend(const Frame& frame);

/// A node's colour, dark enough for lines and text in the light theme.
Colour line_colour(TreePath tree_path);

/// In the input's own coordinates, with enough digits to tell places in the cell apart.
std::string coordinate_text(const Frame& frame, const Box& cell, int axis, double position);
/// "x ≤ 37"
std::string test_text(const Frame& frame, const TreeNode& node);
float pill_width(Font font, std::string_view text);
void draw_pill(Vec2 centre, Font font, std::string_view text, Colour fill);

/// The largest of `fonts` in which every text fits.
std::optional<Font> font_for_all(std::span<const std::string> texts, float width,
                                 std::initializer_list<Font> fonts);

/// The cell `at` of `count` that share a row, less the gap between them.
Rect cell_in_row(Rect row, double at, std::size_t count);
void draw_row_name(Rect row, float gutter, std::string_view name, bool written);
/// Draws its cells in `boxes`, which are all as wide, and its name to the left of `row`.
void draw_value_row(Frame& frame, const ValueRow& values, Rect row, float gutter,
                    std::span<const Rect> boxes = {});

/// Under a cut: a bracket and a count for each side, and between them the node's test at `x`.
void draw_sides(const Frame& frame, const TreeNode& node, Rect box, float x,
                std::array<int, 2> counts, std::string_view noun, float opacity);

}  // namespace warpwalk
