// Draws the table's tools, the buffer's statistics, and its rows.
#include "app/panels/table_tab.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/state/commands.hpp"
#include "app/views/marks.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float row_height = 21;
constexpr float tool_height = 26;

Rect take(Rect& row, float width) {
  const Rect box = row.cut_right(width);
  row.cut_right(5);
  return box;
}

void draw_statistics(Frame& frame, Rect area, int buffer) {
  const auto statistics = frame.session.ask(StatisticsQuery{frame.state.buffer, frame.state.field});
  if (!statistics || statistics->buffer != buffer) return;
  const Summary& summary = statistics->summary;
  const Rect chart = area.cut_right(std::min(area.width() * 0.4F, 144.0F)).inset(0, 3);
  const unsigned most = statistics->histogram.empty() ? 0 : std::ranges::max(statistics->histogram);
  const auto bins = static_cast<double>(statistics->histogram.size());
  for (int bin = 0; bin < bins; ++bin) {
    const unsigned count = statistics->histogram[bin];
    const float height =
        count == 0
            ? 0
            : std::max(chart.height() * static_cast<float>(count) / static_cast<float>(most), 2.0F);
    draw::fill({chart.across(bin / bins), chart.bottom - height, chart.across((bin + 1) / bins),
                chart.bottom},
               value_colour(static_cast<float>(bin / bins)));
  }
  draw::rule_above({chart.left, chart.bottom, chart.right, chart.bottom});
  draw::text_in(area.cut_top(area.height() / 2), Font::label, theme::secondary,
                summary.all ? fmt::format("min {} · max {}", format_short(summary.all->low, 11),
                                          format_short(summary.all->high, 11))
                            : "no numbers");
  draw::text_in(
      area, Font::label, theme::muted,
      fmt::format("{} NaN · {} {}", format_count(summary.nans), format_count(summary.unwritten),
                  frame.run_info.is_quick_to_settle ? "not yet written" : "hold the fill"));
}

/// The width of a row's index. The fields share the rest.
float index_width(const Frame& frame, int buffer) {
  const auto digits =
      static_cast<float>(std::to_string(frame.timeline.length(frame.step, buffer)).size());
  return std::max(8 * digits + (frame.run_info.buffer(buffer).shared ? 44.0F : 8.0F), 40.0F);
}

void write_fitted(Rect box, Colour colour, const std::string& text) {
  draw::text_in(box, draw::text_width(Font::code, text) > box.width() ? Font::tiny : Font::code,
                colour, text, Align::right);
}

}  // namespace

std::optional<std::pair<int, int>> TableTab::marked(const Frame& frame, int buffer) const {
  if (anchor_ && frame.selected && frame.selected->buffer == buffer &&
      anchor_ == frame.state.selection)
    return std::minmax(anchor_->index, other_end_);
  for (const CellId cell : frame.link ? frame.link->cells : std::vector<CellId>()) {
    if (cell.buffer == buffer) return std::pair(cell.index, cell.index);
  }
  return std::nullopt;
}

void TableTab::copy(Frame& frame) const {
  const int buffer = buffer_to_show(frame.timeline, frame.step, frame.state.buffer);
  const auto [first, last] =
      marked(frame, buffer).value_or(std::pair(0, frame.timeline.length(frame.step, buffer) - 1));
  frame.session.perform(copy_cells(frame.run_info.buffer(buffer).name, first, last - first + 1,
                                   notation_, ui::set_clipboard));
}

void TableTab::draw_tools(Frame& frame, Rect row, int buffer, Dialogs& dialogs) {
  const BufferInfo& info = frame.run_info.buffer(buffer);
  if (ui::button("Save…", take(row, 54),
                 "Saves this buffer, as it is at this step, as .npy, .csv or .txt.")) {
    dialogs.save_buffer(frame.session, info.name, frame.step);
  }
  if (ui::button(
          "Copy", take(row, 46),
          "Copies the selected rows, or else all (Ctrl+C). Drag or Shift-click to select several."))
    copy(frame);
  const std::vector<std::string> notations = {"dec", "hex", "bits"};
  if (const auto picked =
          ui::combo("notation", take(row, 64), notations[static_cast<int>(notation_)], notations))
    notation_ = static_cast<Notation>(*picked);
  if (info.type.field_count() > 1) choose_field(frame, take(row, 74), buffer);
  choose_buffer(frame, row, buffer);
}

void TableTab::draw_search(Frame& frame, Rect row, int buffer) {
  State& state = frame.state;
  const std::string& name = frame.run_info.buffer(buffer).name;
  const int start =
      frame.selected && frame.selected->buffer == buffer ? frame.selected->index + 1 : 0;
  const auto seek = [&](Sought sought, double value) {
    frame.session.perform(seek_cell(name, state.field, sought, value, start));
  };
  if (ui::button("Changed", take(row, 72), "Finds the next cell that this step changed."))
    seek(Sought::change, 0);
  if (ui::button("NaN", take(row, 44), "Finds the next NaN.")) seek(Sought::nan, 0);
  if (const auto typed =
          ui::text_field("find", take(row, row.width() / 2), sought_,
                         {.hint = "Find a value", .on_enter = true, .font = Font::label})) {
    sought_ = *typed;
    if (const std::optional<double> value = parse_number(trim(sought_))) {
      seek(std::isnan(*value) ? Sought::nan : Sought::value, *value);
    } else if (!sought_.empty()) {
      state.notice = {fmt::format("'{}' is not a number.", sought_), true};
    }
  }
  auto typed = ui::text_field("index", row, "",
                              {.hint = "Go to an index", .on_enter = true, .font = Font::label});
  if (!typed || typed->empty()) return;
  std::erase(*typed, ',');
  const int length = frame.timeline.length(frame.step, buffer);
  const double index = parse_count(trim(*typed)).value_or(-1);
  if (index >= 0 && index < length) return state.reveal({name, static_cast<int>(index)});
  state.notice = {fmt::format("There is no {}[{}]: it has {} at this step.", name, *typed,
                              counted(std::max(length, 0), "cell")),
                  true};
}

void TableTab::draw_row(const Frame& frame, Rect row, int index,
                        const RowsQuery::Answer& rows) const {
  const int buffer = rows.now.buffer;
  const BufferInfo& info = frame.run_info.buffer(buffer);
  const int per_block = frame.timeline.cells_per_block(frame.step, buffer);
  draw::text_in(row.cut_left(index_width(frame, buffer)), Font::code, theme::muted,
                per_block > 0 ? fmt::format("{} · {}", index / per_block, index % per_block)
                              : std::to_string(index));
  const Value* value = rows.now.at(index);
  if (value == nullptr) return;
  if (info.is_unwritten(*value)) {
    draw::text_in(row, Font::label, theme::faint, "not yet written", Align::right);
    return;
  }
  const Value* before = rows.before.at(index);
  const bool was_written = before != nullptr && !info.is_unwritten(*before);
  // Hex and bits are too wide for several fields, so they show the chosen one.
  const bool all = notation_ == Notation::decimal;
  const int first = all ? 0 : std::min(frame.state.field, info.type.field_count() - 1);
  const int count = all ? info.type.field_count() : 1;
  const float width = row.width() / static_cast<float>(count);
  for (int field = first; field < first + count; ++field) {
    const auto text_of = [&](const Value& of) {
      return all ? cell_text(info, of, field, count > 1 ? static_cast<int>(width / 7) - 1 : 24)
                 : of.text(info.type.fields[field], notation_);
    };
    const bool changed = !was_written || before->text(info.type.fields[field], Notation::hex) !=
                                             value->text(info.type.fields[field], Notation::hex);
    Rect box = row.cut_left(width);
    write_fitted(box, changed ? theme::write : theme::text, text_of(*value));
    box.cut_right(draw::text_width(Font::code, text_of(*value)) + 6);
    const std::string earlier = changed && was_written ? text_of(*before) + " →" : "";
    if (draw::text_width(Font::tiny, earlier) < box.width())
      write_fitted(box, theme::muted, earlier);
  }
}

void TableTab::draw_rows(Frame& frame, Rect area, int buffer) {
  constexpr int page = 128;
  const BufferInfo& info = frame.run_info.buffer(buffer);
  const int length = std::max(frame.timeline.length(frame.step, buffer), 0);
  Rect headings = area.cut_top(row_height).inset(theme::panel_padding, 0);
  draw::rule_above({headings.left, headings.bottom - 1, headings.right, 0});
  draw::text_in(headings.cut_left(index_width(frame, buffer)), Font::axis, theme::muted,
                info.shared ? "block · cell" : "cell");
  const bool all = notation_ == Notation::decimal;
  const float width = headings.width() / static_cast<float>(all ? info.type.field_count() : 1);
  for (int field = 0; field < info.type.field_count(); ++field) {
    if (all || field == std::min(frame.state.field, info.type.field_count() - 1))
      draw::text_in(headings.cut_left(width), Font::axis, theme::muted,
                    info.type.fields[field].name, Align::right);
  }

  const double visible = (area.height() - 4) / row_height;
  const auto range = marked(frame, buffer);
  const std::optional<CellId> wanted = range && anchor_ != frame.state.selection
                                           ? std::optional(CellId{buffer, range->first})
                                           : std::nullopt;
  if (wanted && (std::exchange(followed_, wanted) != wanted || frame.revealing) &&
      (wanted->index < first_row_ || wanted->index + 1 > first_row_ + visible)) {
    first_row_ = std::round(wanted->index - visible / 2);
  }
  ui::scroll(area, first_row_, length, visible, 3);
  const int first = static_cast<int>(first_row_);
  const auto rows = frame.session.ask(
      RowsQuery{frame.state.buffer, std::max(first / page - 1, 0) * page, 4 * page});
  const draw::Clip clip(area);
  const ui::Pointer pointer = ui::area("rows", area);
  for (int index = first; index < length && index < first_row_ + visible; ++index) {
    const float top =
        area.top + 2 + std::round(static_cast<float>(index - first_row_) * row_height);
    const Rect row{area.left + theme::panel_padding, top, area.right - theme::panel_padding,
                   top + row_height};
    if (range && index >= range->first && index <= range->second)
      draw::fill(row.inset(-8, 0), theme::rule, theme::cell_radius);
    if (rows && rows->now.buffer == buffer) draw_row(frame, row, index, *rows);
    if (!pointer.held || pointer.at.y < row.top || pointer.at.y >= row.bottom) continue;
    if (pointer.pressed &&
        !(ui::is_shift_down() && frame.selected && frame.selected->buffer == buffer))
      frame.select({buffer, index});
    anchor_ = frame.state.selection;
    other_end_ = index;
  }
  if (length == 0)
    draw::text(area.centre(), Font::label, theme::muted, info.name + " has no cells at this step.",
               Align::centre);
}

void TableTab::draw(Frame& frame, Rect area, Dialogs& dialogs) {
  const int buffer = buffer_to_show(frame.timeline, frame.step, frame.state.buffer);
  const auto next_row = [&](float height) {
    return area.cut_top(height + 6).inset(theme::panel_padding, 0).cut_top(height);
  };
  draw_tools(frame, next_row(tool_height), buffer, dialogs);
  draw_search(frame, next_row(tool_height), buffer);
  draw_statistics(frame, next_row(38), buffer);
  draw_rows(frame, area, buffer);
}

}  // namespace warpwalk
