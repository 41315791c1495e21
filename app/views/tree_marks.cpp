// Labels items, words a node's test, and draws rows of numbers.
#include "app/views/tree_marks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/views/marks.hpp"
#include "app/views/overlay_painter.hpp"
#include "app/views/registry.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr int letters = 26;

int item_count(const Frame& frame) {
  return frame.timeline.length(frame.step, geometry_buffer(frame.timeline));
}

}  // namespace

bool has_item_labels(const Frame& frame) { return item_count(frame) <= most_labelled_items; }

std::string item_label(const Frame& frame, int item) {
  if (!has_item_labels(frame)) return "";
  if (item < 0 || item >= item_count(frame)) return "?";
  return item_count(frame) <= letters ? std::string(1, static_cast<char>('A' + item))
                                      : std::to_string(item);
}

bool is_item_selected(const Frame& frame, int item) {
  return frame.link && frame.link->item == item;
}

void select_item(Frame& frame, int item) {
  if (item >= 0) frame.select({geometry_buffer(frame.timeline), item});
}

void draw_item(const Frame& frame, Vec2 centre, float radius, int item, Colour colour) {
  draw::dot(centre, radius, colour);
  const std::string label = item_label(frame, item);
  const Font font = radius >= 10 && item_count(frame) <= letters ? Font::strong
                    : radius >= 10                               ? Font::axis
                                                                 : Font::tiny;
  draw::text(centre, font, theme::ink_on(colour), label, Align::centre);
  if (is_item_selected(frame, item)) draw::ring(centre, radius + 3, frame.selection_colour(), 2);
}

bool is_view_shown(const Frame& frame, std::string_view name) {
  return shown_views(frame.state, frame.run_info).contains(name);
}

std::optional<FocusedNode> shown_focus(Frame& frame) {
  if (!is_view_shown(frame, "split") && !is_view_shown(frame, "events")) return std::nullopt;
  const Reply<FocusQuery> focus = frame.session.ask(FocusQuery{frame.state.selection});
  return focus ? *focus : std::nullopt;
}

float forward_blend(const Frame& frame) {
  return frame.state.playback.direction() > 0 ? frame.blend : 1;
}

Colour line_colour(TreePath tree_path) {
  return mix(node_colour(tree_path), rgb(0x000000), theme::is_light ? 0.35F : 0);
}

std::string coordinate_text(const Frame& frame, const Box& cell, int axis, double position) {
  const double number = position + (frame.run_info.origin ? (*frame.run_info.origin)[axis] : 0);
  const double extent = double{cell.high[axis]} - cell.low[axis];
  if (!std::isfinite(number) || std::abs(number) > 1e9 || !(extent > 1e-6))
    return fmt::format("{:.4g}", number);
  std::string exact = fmt::format("{}", static_cast<float>(number));
  if (!frame.run_info.origin && exact.size() <= 4) return exact;
  const int decimals =
      std::max(static_cast<int>(std::ceil(std::log10(80 / extent))), extent < 300 ? 1 : 0);
  // What rounds to zero has no sign.
  return fmt::format("{:.{}f}", std::abs(number) * std::pow(10, decimals) < 0.5 ? 0 : number,
                     decimals);
}

std::string test_text(const Frame& frame, const TreeNode& node) {
  return fmt::format("{} ≤ {}", axis_names[node.node.axis],
                     coordinate_text(frame, node.cell, node.node.axis, node.node.split));
}

float pill_width(Font font, std::string_view text) {
  return draw::text_width(font, text) + (font == Font::strong ? 24.0F : 12.0F);
}

void draw_pill(Vec2 centre, Font font, std::string_view text, Colour fill) {
  const float height = font == Font::strong ? 26 : 20;
  draw::fill(Rect::around(centre, pill_width(font, text), height), fill, height / 2);
  draw::text(centre, font, with_alpha(theme::ink_on(fill), static_cast<float>(fill >> 24) / 255),
             text, Align::centre);
}

std::optional<Font> font_for_all(std::span<const std::string> texts, float width,
                                 std::initializer_list<Font> fonts) {
  for (const Font font : fonts) {
    if (std::ranges::all_of(
            texts, [&](const std::string& text) { return draw::text_width(font, text) <= width; }))
      return font;
  }
  return std::nullopt;
}

Rect cell_in_row(Rect row, double at, std::size_t count) {
  const auto cells = static_cast<double>(std::max<std::size_t>(count, 1));
  const Rect box{row.across(at / cells), row.top, row.across((at + 1) / cells), row.bottom};
  return box.inset(box.width() > 24 ? 1.5F : box.width() > 4 ? 0.5F : 0, 0);
}

void draw_row_name(Rect row, float gutter, std::string_view name, bool written) {
  draw::text_in({row.left - gutter, row.top, row.left - 8, row.bottom}, Font::tiny,
                written ? theme::write : theme::secondary, name, Align::right);
}

void draw_value_row(Frame& frame, const ValueRow& values, Rect row, float gutter,
                    std::span<const Rect> boxes) {
  const std::size_t count = values.values.size();
  if (count == 0) return;
  const auto box_of = [&](std::size_t at) {
    const Rect box = boxes.empty() ? cell_in_row(row, static_cast<double>(at), count) : boxes[at];
    return Rect{box.left, row.top, box.right, row.bottom};
  };
  const Field& field = values.info.type.fields[values.field];
  Interval range{INFINITY, -INFINITY};
  for (const Value& value : values.values) {
    const double number = value.number(field);
    if (!value.is_unwritten() && std::isfinite(number))
      range = {std::min(range.low, number), std::max(range.high, number)};
  }
  draw_row_name(row, gutter, values.info.name, values.written);
  const CellLabels labels(values.info, values.values, values.field, box_of(0).width());
  const float shown = values.written ? forward_blend(frame) : 1;
  const ui::Pointer pointer = ui::area(values.info.name, row);
  for (std::size_t at = 0; at < count; ++at) {
    const Value& value = values.values[at];
    const Rect box = box_of(at);
    const Colour fill =
        value.is_unwritten()
            ? theme::control
            : mix(theme::control, colour_of(value.number(field), range), 0.5F * shown);
    draw::fill(box, fill, box.width() > 12 ? theme::cell_radius : 0);
    labels.write(box, value, theme::ink_on(fill));
    const CellId cell{values.buffer, values.indices[at]};
    if (frame.is_selected(cell)) draw::outline(box, frame.selection_colour(), 2, 2);
    mark_if_has_finding(frame, cell, box);
    if (!pointer.hovered || !box.contains(pointer.at)) continue;
    ui::tooltip(fmt::format("{}: {}", frame.run_info.cell_name(frame.step, cell),
                            cell_text(values.info, value, values.field, 12)));
    if (pointer.clicked) frame.select(cell);
  }
  if (values.written) draw::outline(row.inset(-1, -1.5F), theme::write, theme::cell_radius, 1.5F);
}

void draw_sides(const Frame& frame, const TreeNode& node, Rect box, float x,
                std::array<int, 2> counts, std::string_view noun, float opacity) {
  const std::string test = test_text(frame, node);
  const float half = pill_width(Font::strong, test) / 2;
  const Vec2 pill(std::max(std::min(x, box.right - half), box.left + half), box.top + 22);
  for (const bool right : {false, true}) {
    const Colour colour = with_alpha(line_colour(node.tree_path.child(right)), opacity);
    const float from = right ? std::min(x + 5, box.right) : box.left;
    const float to = right ? box.right : std::max(x - 5, box.left);
    draw::path(std::array{Vec2(from, box.top + 2), Vec2(from, box.top + 7), Vec2(to, box.top + 7),
                          Vec2(to, box.top + 2)},
               colour, 1.2F);
    const Rect words{right ? pill.x + half + 4 : from, box.top + 12, right ? to : pill.x - half - 4,
                     box.top + 32};
    const int count = counts[right ? 1 : 0];
    const int child = right ? node.node.right : node.node.left;
    const std::string target = child >= 0 ? fmt::format("to node {}", child)
                               : right    ? "right"
                                          : "left";
    for (const std::string& text :
         {counted(count, noun) + " " + target, counted(count, noun), format_count(count)}) {
      if (draw::text_width(Font::label, text) > words.width()) continue;
      draw::text(words.centre(), Font::label, colour, text, Align::centre);
      break;
    }
  }
  draw_pill(pill, Font::strong, test, with_alpha(theme::write, opacity));
}

}  // namespace warpwalk
