// The inspector's tabs, and the two that are plain lists: buffers, and a thread's accesses.
#include "app/panels/inspector.hpp"

#include <fmt/core.h>

#include "app/state/explain.hpp"
#include "app/worker/queries/launch.hpp"
#include "gpu/analysis/observed.hpp"
#include "gpu/base/format.hpp"
#include "gpu/model/host_array.hpp"

namespace warpwalk {
namespace {

const char* verb_of(AccessKind kind) {
  constexpr std::array verbs = {"read",   "write", "add",     "or",     "min",  "max",
                                "atomic", "swap",  "shuffle", "ballot", "fence"};
  return verbs[static_cast<int>(kind)];
}

/// The shape instead, if the buffer was given one.
std::string length_text(const Frame& frame, int buffer) {
  const BufferInfo& info = frame.run_info.buffer(buffer);
  if (info.shared || (info.shape.empty() && info.shape_from_step.empty()))
    return format_count(frame.timeline.length(frame.step, buffer));
  return shape_text(frame.timeline.shape(frame.step, buffer));
}

}  // namespace

void draw_buffers_tab(Frame& frame, Rect& area) {
  Columns table(area, {{"Buffer", 3},
                       {"Type", 2.4F},
                       {"Length", 3, Align::right},
                       {"Bytes", 2.4F, Align::right},
                       {"Memory", 1.9F, Align::right}});
  const int shown = buffer_to_show(frame.timeline, frame.step, frame.state.buffer);
  for (int buffer = 0; buffer < std::ssize(frame.timeline.buffers); ++buffer) {
    const BufferInfo& info = frame.run_info.buffer(buffer);
    const int length = frame.timeline.length(frame.step, buffer);
    const bool exists = length != Content::absent;
    const bool passed = exists && frame.step > 0 && frame.stage()->use_of(buffer) != nullptr;
    const Colour name = !exists                            ? theme::faint
                        : !passed                          ? theme::text
                        : frame.stage()->may_write(buffer) ? theme::write
                                                           : theme::read;
    const Colour rest = exists ? theme::secondary : theme::faint;
    const ui::Pointer pointer =
        table.row({{info.name, name},
                   {info.type.name, rest},
                   {exists ? length_text(frame, buffer) : "–", rest},
                   {exists ? format_bytes(std::size_t{1} * length * info.type.size) : "–", rest},
                   {info.memory_name(), rest}},
                  buffer == shown);
    if (!pointer.clicked) continue;
    frame.state.buffer = info.name;
    frame.state.tab = InspectorTab::table;
  }
}

void draw_thread_tab(Frame& frame, Rect& area) {
  constexpr int most_rows = 400;
  const std::optional<int> thread = frame.state.threads.thread;
  const Reply<BlockQuery> block = frame.session.ask(BlockQuery{frame.state.threads.block});
  const bool has_title = draw_variable_why(frame, area);
  if (has_title) area.cut_top(8);
  if (!thread || !block) return;
  const std::string title =
      fmt::format("thread {} of block {}", *thread, format_count(block->block));
  const Rect heading = area.cut_top(30);
  draw::text_in(heading, has_title ? Font::strong : Font::value, theme::text,
                has_title ? "Its accesses in the whole step" : title);
  draw::text_in(heading, Font::label, theme::muted,
                fmt::format("warp {} · lane {}", *thread / warp_size, *thread % warp_size),
                Align::right);
  if (std::ranges::count(block->accesses, *thread, &Access::thread) == 0) {
    draw::paragraph(area, Font::label, theme::secondary,
                    block->trace != nullptr ? "It reads and writes nothing in this step."
                                            : "This step’s threads are not traced.",
                    28);
    return;
  }
  Columns table(area, {{"Line", 1}, {"Does", 1.8F}, {"Cell", 4}, {"Value", 3.6F, Align::right}});
  int rows = 0;
  for (int index = 0; index < std::ssize(block->trace->accesses); ++index) {
    const Access& access = block->trace->accesses[index];
    if (access.block != block->block || access.thread != *thread ||
        access.barriers != frame.timeline.barriers_before(block.step))
      continue;
    if (++rows > most_rows)
      return draw::paragraph(area, Font::label, theme::muted, "It has too many accesses to list.",
                             28);
    const bool in_memory = access.buffer >= 0;
    const int field =
        in_memory ? field_of(frame.run_info.buffer(access.buffer).type, access.offset, access.width)
                  : -1;
    const Colour colour = access.outside                    ? theme::finding
                          : !in_memory                      ? theme::keyword
                          : access.kind == AccessKind::read ? theme::read
                                                            : theme::write;
    const std::string cell =
        in_memory ? name_cell(frame.run_info, block.step, cell_of(access), field, false)
        : access.kind == AccessKind::shuffle ? fmt::format("from lane {}", access.cell)
        : access.kind == AccessKind::vote    ? (access.cell != 0 ? "votes yes" : "votes no")
                                             : "";
    const std::string value =
        in_memory ? field_text(frame.run_info.buffer(access.buffer),
                               value_of(frame.timeline, *block->trace, index), field)
                  : "";
    const ui::Pointer pointer = table.row({{std::to_string(access.place.line), colour},
                                           {verb_of(access.kind), colour},
                                           {cell, theme::text},
                                           {value}},
                                          in_memory && frame.selected == cell_of(access));
    if (pointer.hovered) frame.pointing.lines_of_cell = {access.place};
    if (pointer.clicked && access.touches_cell())
      frame.state.reveal({frame.run_info.buffer(access.buffer).name, access.cell});
  }
}

void Inspector::draw(Frame& frame, Rect area, Dialogs& dialogs) {
  const ui::Scope scope("inspector");
  InspectorTab& tab = frame.state.tab;
  if (tab == InspectorTab::thread && !frame.state.threads.thread) tab = InspectorTab::cell;
  ui::Header header(area, area.width() > 440 ? "Inspector" : "", theme::panel_padding);
  if (header.chip("Findings", tab == InspectorTab::findings)) tab = InspectorTab::findings;
  if (frame.state.threads.thread && header.chip("Thread", tab == InspectorTab::thread))
    tab = InspectorTab::thread;
  if (header.chip("Table", tab == InspectorTab::table)) tab = InspectorTab::table;
  if (header.chip("Buffers", tab == InspectorTab::buffers)) tab = InspectorTab::buffers;
  if (header.chip("Cell", tab == InspectorTab::cell)) tab = InspectorTab::cell;
  if (tab == InspectorTab::table) return table_.draw(frame, area, dialogs);
  const auto content = tab == InspectorTab::cell      ? draw_cell_tab
                       : tab == InspectorTab::buffers ? draw_buffers_tab
                       : tab == InspectorTab::thread  ? draw_thread_tab
                                                      : draw_findings_tab;
  scrollers_[tab].draw(area, [&](Rect& room) { content(frame, room); });
}

}  // namespace warpwalk
