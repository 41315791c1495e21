// The inspector's tab for the selected cell: its value, why it is there, and where it goes.
#include <fmt/core.h>

#include "app/panels/inspector.hpp"
#include "app/state/commands.hpp"
#include "app/state/explain.hpp"
#include "app/views/marks.hpp"
#include "app/views/warp/position.hpp"
#include "app/worker/queries/table.hpp"
#include "app/worker/queries/warp.hpp"
#include "gpu/base/format.hpp"
#include "gpu/model/host_array.hpp"

namespace warpwalk {
namespace {

constexpr int cell_user = 2;
constexpr std::size_t most_rows = 200;

void edit(Frame& frame, CellId origin, int field, const std::string& typed) {
  const BufferInfo& info = frame.run_info.buffer(origin.buffer);
  std::optional<double> number = parse_number(trim(typed));
  if (info.is_text() && (typed.size() == 1 || (typed.size() == 3 && typed[0] == '\'')))
    number = static_cast<unsigned char>(typed[typed.size() / 2]);
  if (!number) {
    frame.state.notice = {fmt::format("'{}' is not a number.", typed), true};
    return;
  }
  frame.state.spec.edit({origin, field, *number});
  frame.state.notice = {fmt::format("The input’s {}[{}] is now {}, and the run has been updated.",
                                    info.name, origin.index, trim(typed))};
}

/// Draws a field. It is editable if its value is a copy of an input.
void draw_field(Frame& frame, Rect box, CellId cell, const Value& value, int field, Font font,
                Colour colour) {
  const BufferInfo& info = frame.run_info.buffer(cell.buffer);
  const char* unwritten = frame.run_info.is_quick_to_settle ? "not yet written" : "holds the fill";
  const std::string exact = info.is_unwritten(value)       ? unwritten
                            : info.type.field_count() == 1 ? info.text(value)
                                                           : value.text(info.type.fields[field]);
  const std::optional<CellId> origin = frame.editable_origin(cell);
  if (!origin) {
    const int room = static_cast<int>(box.width() / draw::text_width(font, "0"));
    draw::text_in(box, font, info.is_unwritten(value) ? theme::muted : colour,
                  std::ssize(exact) > room ? cell_text(info, value, field, room) : exact);
    return;
  }
  const auto typed = ui::text_field(info.type.fields[field].name, box, exact, {.font = font});
  ui::explain(
      fmt::format("Type over it to change the input’s {}.", frame.run_info.cell_name(0, *origin)));
  if (typed && *typed != exact) edit(frame, *origin, field, *typed);
}

void draw_value(Frame& frame, Rect& area, CellId cell) {
  const BufferInfo& info = frame.run_info.buffer(cell.buffer);
  const auto rows = frame.session.ask_exactly(RowsQuery{info.name, cell.index, 1}, cell_user);
  const Value* value = rows ? rows->now.at(cell.index) : nullptr;
  const Value* before = rows ? rows->before.at(cell.index) : nullptr;
  const bool plain = info.type.field_count() == 1;
  Rect row = area.cut_top(theme::control_height);
  const float name_end =
      draw::text_in(row, Font::value, theme::text,
                    frame.run_info.local_cell_name(frame.step, cell) + (plain ? " = " : ""));
  if (plain && value != nullptr) {
    const float width = std::max(draw::text_width(Font::value, info.text(*value)) + 24,
                                 info.is_unwritten(*value) ? 170.0F : 72.0F);
    draw_field(frame, {name_end, row.top, std::min(name_end + width, row.right), row.bottom}, cell,
               *value, 0, Font::value, theme::text);
  }
  std::string about = fmt::format("{} · {} memory", info.type.name, info.memory_name());
  if (info.shared)
    about += fmt::format(" of block {}", format_count(cell.index / frame.timeline.cells_per_block(
                                                                       frame.step, cell.buffer)));
  if (const auto shape = frame.timeline.shape(frame.step, cell.buffer);
      !info.shared && shape.size() > 1)
    about += " · " + coordinates_text(shape, cell.index);
  if (plain && value != nullptr && before != nullptr && *before != *value &&
      !info.is_unwritten(*before))
    about += " · was " + info.text(*before);
  draw::text_in(area.cut_top(22), Font::label, theme::muted, about);

  constexpr int per_row = 3;
  for (int field = 0; !plain && field < info.type.field_count(); ++field) {
    if (field % per_row == 0) row = area.cut_top(28).inset(0, 1);
    Rect box = row.cut_left(area.width() / per_row);
    const Field& named = info.type.fields[field];
    draw::text_in(box.cut_left(info.type.form == CellType::Form::vector ? 18 : 42), Font::axis,
                  theme::muted, named.name);
    if (value == nullptr) continue;
    const bool changed = before == nullptr || before->text(named) != value->text(named);
    box.cut_right(6);
    draw_field(frame, box, cell, *value, field, Font::code, changed ? theme::write : theme::text);
  }
}

void draw_actions(Frame& frame, Rect row, const NamedCell& cell) {
  State& state = frame.state;
  const float third = (row.width() - 12) / 3;
  if (ui::button("← Change", row.cut_left(third),
                 "Goes to the previous step that changes this cell."))
    frame.session.perform(seek_change(cell, -1));
  row.cut_left(6);
  if (ui::button("Change →", row.cut_left(third), "Goes to the next step that changes this cell."))
    frame.session.perform(seek_change(cell, 1));
  row.cut_left(6);
  if (frame.run_info.can.trace &&
      ui::button(state.follow_forwards ? "Stop following" : "Follow forwards", row,
                 "Also traces where this value goes from here."))
    state.follow_forwards = !state.follow_forwards;
}

/// "12 → 8" within one buffer, and otherwise the cell that was written.
std::string movement(const RunInfo& run_info, const Write& write) {
  const bool within = write.copied && write.field < 0 &&
                      write.sources.front().cell.buffer == write.cell.buffer &&
                      !run_info.buffer(write.cell.buffer).shared;
  return within ? fmt::format("{} → {}", write.sources.front().cell.index, write.cell.index)
                : name_cell(run_info, write.step, write.cell, write.field, false);
}

std::string describe_reads(const RunInfo& run_info, const Write& write) {
  std::string text =
      write.sources.empty() ? "" : "From " + name_reads(run_info, write.sources, true);
  if (!write.decided_by.empty())
    text += (text.empty() ? "Decided by " : "; decided by ") + name_deciders(run_info, write, true);
  return text;
}

/// Goes to the write's step, and with `to_line` to its thread and line in the warp view.
void go_to_write(Frame& frame, const Write& write, bool to_line) {
  State& state = frame.state;
  state.playback.go_to(write.step);
  state.reveal({frame.run_info.buffer(write.cell.buffer).name, write.cell.index});
  if (!to_line || write.thread == Write::no_thread) return;
  const auto thread = static_cast<int>(write.thread);
  state.threads = {write.block, thread / warp_size, thread};
  state.line_moves = {{LineMove::Kind::finding, 1, {write.place}, write.cell}};
}

/// "70 = 54 + 16", and what decided that write.
void draw_arithmetic(Frame& frame, Rect& area, const Write& write) {
  if (write.thread == Write::no_thread || !why_no_lines(frame.run_info, write.step).empty()) return;
  const auto made = frame.session.ask_exactly(
      ArithmeticQuery{write.step, write.block, static_cast<int>(write.thread), write.cell,
                      frame.run_info.buffer(write.cell.buffer).text(write.value)});
  if (!made || !*made) return;
  area.cut_top(8);
  if (ui::button("Show the line", Rect(area).cut_top(22).cut_right(104),
                 "Opens the warp view where this value was written."))
    go_to_write(frame, write, true);
  Rect words{area.left, area.top + 1, area.right - 112, INFINITY};
  draw::paragraph(words, Font::code, theme::write, (*made)->text(), 20);
  area.top = words.top + 1;
  if (!(*made)->decided_by.empty())
    draw::paragraph(area, Font::label, theme::secondary,
                    fmt::format("Decided by: {}", (*made)->decided_by.front().text()), 19);
}

/// At a line, the step may not yet have written the cell, or may write it again. Returns false if
/// it has had no value so far.
bool draw_writes_to_come(const Frame& frame, Rect& area, CellId cell) {
  const WarpPosition at = warp_position(frame);
  if (!at.is_at_line) return true;
  const int size = frame.run_info.buffer(cell.buffer).type.size;
  bool is_written = false;
  bool will_be = false;
  for (const WarpLines::BlockWrite& write : at.lines->writes) {
    if (write.step == frame.step && write.buffer == cell.buffer &&
        write.offset / size <= cell.index && cell.index <= (write.offset + write.size - 1) / size)
      (write.row <= at.row ? is_written : will_be) = true;
  }
  const bool is_new =
      !is_written && frame.timeline.length(frame.step - 1, cell.buffer) <= cell.index;
  if (is_new || will_be) {
    area.cut_top(8);
    draw::paragraph(area, Font::label, theme::number,
                    is_new       ? "Nothing has written it yet."
                    : is_written ? "A later line writes it again. What follows is about that value."
                                 : "A later line of this step writes it.",
                    19);
  }
  return !is_new;
}

void draw_chain(Frame& frame, Rect& area, const char* title,
                const std::vector<std::string>& sentences, const Chain& chain) {
  const ui::Scope scope(title);
  area.cut_top(8);
  draw::text_in(area.cut_top(24), Font::strong, theme::text, title);
  for (const std::string& sentence : sentences)
    draw::paragraph(area, Font::label, theme::secondary, sentence, 19);
  if (chain.writes.empty()) return;
  area.cut_top(4);
  Columns table(area, {{"Step", 1.1F},
                       {"Block", 1.5F},
                       {"Thread", 1.4F},
                       {"Line", 1},
                       {"Wrote", 3.8F},
                       {"Value", 1.8F, Align::right}});
  for (const Write& write :
       std::span(chain.writes).first(std::min(chain.writes.size(), most_rows))) {
    const BufferInfo& info = frame.run_info.buffer(write.cell.buffer);
    const bool by_thread = write.thread != Write::no_thread;
    const bool is_number = write.field >= 0 || info.type.field_count() == 1;
    const ui::Pointer pointer =
        table.row({{std::to_string(write.step), theme::text},
                   {by_thread ? std::to_string(write.block) : "–"},
                   {by_thread ? std::to_string(write.thread) : "–"},
                   {write.place.line > 0 ? std::to_string(write.place.line) : "–", theme::write},
                   {movement(frame.run_info, write), theme::text},
                   {is_number ? cell_text(info, write.value, std::max(write.field, 0), 8) : "…"}},
                  write.step == frame.step && write.cell == frame.selected);
    if (pointer.hovered) frame.pointing.lines_of_cell = {write.place};
    if (pointer.hovered && !(write.sources.empty() && write.decided_by.empty()))
      ui::explain(describe_reads(frame.run_info, write));
    if (pointer.clicked) go_to_write(frame, write, shows_warp_view(frame.state));
  }
  if (chain.writes.size() > most_rows) {
    draw::text_in(area.cut_top(24), Font::label, theme::muted,
                  "and " + counted(std::int64_t(chain.writes.size() - most_rows), "more write"));
  }
}

}  // namespace

void draw_cell_tab(Frame& frame, Rect& area) {
  const std::optional<NamedCell> named = frame.state.selection;
  if (!named) {
    draw::paragraph(area, Font::label, theme::secondary,
                    !frame.run_info.can.trace ? "Click any cell to see when it changes."
                    : geometry_buffer(frame.timeline) >= 0
                        ? "Click a point, a node or a cell to see why it holds its value."
                        : "Click any cell to see why it holds its value.");
    area.cut_top(8);
    draw_buffers_tab(frame, area);
    return;
  }
  if (!frame.selected) {
    draw::paragraph(area, Font::label, theme::secondary,
                    fmt::format("{}[{}] does not exist at this step.", named->buffer, named->index),
                    30);
    if (frame.timeline.find(named->buffer) >= 0) draw_actions(frame, area.cut_top(26), *named);
    return;
  }
  draw_value(frame, area, *frame.selected);
  area.cut_top(6);
  draw_actions(frame, area.cut_top(26), *named);
  if (const Reply<FutureQuery> future = frame.future())
    draw_chain(frame, area, "Where does it go?", explain_future(frame.run_info, *future), *future);
  if (!draw_writes_to_come(frame, area, *frame.selected)) return;
  const Reply<PastQuery> past = frame.past();
  if (past && !past->history.empty()) draw_arithmetic(frame, area, past->history.front());
  if (!past)
    return draw_chain(frame, area, "Why is it here?",
                      {frame.session.busy() ? "Tracing…" : "The trace was stopped."}, {});
  draw_chain(frame, area, "Why is it here?", explain_past(frame.run_info, *past), past->chain);
  area.cut_top(6);
  if (past->has_more && ui::button("Trace back to the input", area.cut_top(26),
                                   "Replays the run, and traces this value."))
    frame.state.trace_fully = true;
}

}  // namespace warpwalk
