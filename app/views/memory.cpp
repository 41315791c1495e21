// The memory view: a program's buffers side by side, with the shared arrays of one block.
#include <fmt/core.h>

#include <map>

#include "app/views/marks.hpp"
#include "app/views/memory_marks.hpp"
#include "app/views/view.hpp"
#include "app/worker/queries/memory.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

bool is_pictured(const MemoryPane& pane) { return pane.count > MemoryQuery::most_cells; }

void choose_block(Frame& frame, ui::Header& header) {
  const Stage* stage = frame.stage();
  if (stage == nullptr || !stage->is_kernel() || stage->grid.count() < 2) return;
  const std::int64_t blocks = stage->grid.count();
  std::int64_t& block = frame.state.threads.block;
  const std::int64_t shown = std::min(block, blocks - 1);
  if (header.chip("Next block", false, "Shows the next block’s shared memory and accesses."))
    block = (shown + 1) % blocks;
  if (header.chip("Previous", false, "Shows the block before."))
    block = (shown + blocks - 1) % blocks;
}

const char* why_absent(const Frame& frame, const BufferInfo& info, int buffer) {
  if (!info.shared) return "not in use";
  if (frame.timeline.length(frame.step, buffer) > 0) return "not kept for this block";
  return "only in its launch";
}

void draw_pane_title(Frame& frame, const MemoryPane& pane, const MemoryQuery::Contents* contents) {
  const BufferInfo& info = frame.run_info.buffer(pane.buffer);
  const Stage* stage = frame.stage();
  const bool is_freed = info.freed_after && frame.step > *info.freed_after;
  const bool is_used = stage != nullptr && stage->use_of(pane.buffer) != nullptr;
  Rect rest = pane.title;
  Rect row = rest.cut_top(22);
  row.left = draw::text_in(row, Font::code,
                           contents == nullptr || is_freed ? theme::muted
                           : !is_used || info.shared       ? theme::text
                           : stage->may_write(pane.buffer) ? theme::write
                                                           : theme::read,
                           info.name) +
             8;
  const std::string place =
      is_freed              ? "freed"
      : !info.shared        ? ""
      : contents == nullptr ? "shared"
                            : "shared, block " + format_count(contents->cells.first / pane.count);
  draw::text_in(row, Font::label, theme::secondary, place);
  const bool is_table = info.width > 0 && pane.count % info.width == 0;
  std::string facts = is_table
                          ? fmt::format("{} [{}][{}]", info.type.name, pane.rows(), pane.columns)
                          : fmt::format("{} [{}]", info.type.name, format_count(pane.count));
  if (!info.note.empty()) facts += " · " + info.note;
  if (!is_table && pane.rows() > 1) facts += " · rows of " + format_count(pane.columns);
  if (contents != nullptr && info.type.field_count() > 1)
    facts += fmt::format(" · .{}", info.type.fields[contents->field].name);
  if (contents != nullptr && contents->range && contents->range->extent() > 0 && !info.is_text())
    facts += fmt::format(" · {} to {}", format_short(contents->range->low, 6),
                         format_short(contents->range->high, 6));
  while (draw::text_width(Font::axis, facts) > rest.width() && facts.rfind(" · ") != facts.npos)
    facts.resize(facts.rfind(" · "));
  draw::text_in(rest.cut_top(15), Font::axis, theme::muted, facts);
}

void draw_pane_cells(const BufferInfo& info, const MemoryPane& pane,
                     const MemoryQuery::Contents& contents) {
  const Vec2 size = pane.cell_size();
  const float gap = size.x >= 22 ? 1 : size.x >= 7 ? 0.5F : 0;
  const CellLabels labels(info, contents.cells.values, contents.field, size.y >= 14 ? size.x : 0);
  for (int index = 0; index < std::min<int>(pane.count, contents.cells.values.size()); ++index) {
    const Value& value = contents.cells.values[index];
    const bool is_unwritten = info.is_unwritten(value);
    const Colour colour = is_unwritten ? theme::control
                                       : colour_of(value.number(info.type.fields[contents.field]),
                                                   contents.range.value_or(Interval()));
    const Rect box = pane.cell(index).inset(gap, gap);
    draw::fill(box, colour, gap == 1 ? 3 : 0);
    labels.write(box, value, is_unwritten ? theme::faint : theme::ink_on(colour));
  }
}

void handle_pane_pointer(Frame& frame, const MemoryPane& pane,
                         const MemoryQuery::Contents& contents) {
  const ui::Pointer pointer = ui::area("cells", pane.grid);
  const std::optional<int> index = pointer.hovered ? pane.cell_at(pointer.at) : std::nullopt;
  if (!index) return;
  const BufferInfo& info = frame.run_info.buffer(pane.buffer);
  const CellId cell{pane.buffer, contents.cells.first + *index};
  const Value* value = contents.cells.at(cell.index);
  ui::tooltip(frame.run_info.cell_name(frame.step, cell) +
              (value != nullptr ? " = " + info.text(*value) : ""));
  if (pointer.clicked) frame.state.reveal({info.name, cell.index});
  if (!pointer.double_clicked) return;
  frame.state.buffer = info.name;
  frame.state.views = ViewSet{"memory", "array"};
}

class MemoryView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 2}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  std::vector<MemoryPane> choose_panes(const Frame& frame);
  void draw_pane(Frame& frame, const MemoryPane& pane, const MemoryQuery::Contents* contents);

  std::shared_ptr<const Timeline> timeline_;  ///< Of `all_`.
  std::vector<MemoryPane> all_;
  std::map<std::string, int> fields_;  ///< By buffer.
};

std::vector<MemoryPane> MemoryView::choose_panes(const Frame& frame) {
  if (std::exchange(timeline_, frame.run_info.timeline) != timeline_)
    all_ = memory_panes(frame.timeline);
  return panes_at(
      all_, frame.timeline, frame.step,
      {frame.timeline.find(frame.state.buffer), frame.selected.value_or(CellId()).buffer});
}

void MemoryView::draw_pane(Frame& frame, const MemoryPane& pane,
                           const MemoryQuery::Contents* contents) {
  const BufferInfo& info = frame.run_info.buffer(pane.buffer);
  const ui::Scope scope(info.name);
  MemoryPane titled = pane;
  if (contents != nullptr && info.type.field_count() > 1 && !is_pictured(pane) &&
      ui::shows_controls()) {
    std::vector<std::string> names;
    for (const Field& field : info.type.fields) names.emplace_back(field.name);
    fields_[info.name] = ui::combo("field", titled.title.cut_right(92).with_height(26),
                                   names[contents->field], names)
                             .value_or(fields_[info.name]);
  }
  draw_pane_title(frame, titled, contents);
  if (contents == nullptr) {
    draw::outline(pane.grid, theme::rule, theme::cell_radius);
    if (cells_for_block(frame.timeline, frame.step, pane.buffer, frame.state.threads.block)
                .second == 0 &&
        pane.grid.height() >= 18)
      draw::text_in(pane.grid, Font::label, theme::muted, why_absent(frame, info, pane.buffer),
                    Align::centre);
    return;
  }
  if (contents->picture != nullptr) draw::fill(pane.grid, theme::control);
  frame.show(contents->picture, pane.grid);
  draw_pane_cells(info, pane, *contents);
  if (info.freed_after && frame.step > *info.freed_after)
    draw::fill(pane.grid, with_alpha(theme::canvas, 0.55F));
  handle_pane_pointer(frame, pane, *contents);
}

void MemoryView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  ui::Header header(area, "Memory", theme::view_padding);
  choose_block(frame, header);
  std::vector<MemoryPane> panes = choose_panes(frame);
  if (panes.empty()) {
    draw::text(area.centre(), Font::control, theme::muted,
               frame.session.spec().input_only ? "Its buffers appear here once it runs."
               : all_.empty()                  ? "This program uses no device memory."
                                               : "No device memory is in use at this step.",
               Align::centre);
    return;
  }
  // A cell in shared memory is shown by choosing its block.
  if (const int each =
          frame.selected ? frame.timeline.cells_per_block(frame.step, frame.selected->buffer) : 0;
      frame.revealing && each > 0)
    frame.state.threads.block = frame.selected->index / each;
  lay_out(panes, {area.left + theme::view_padding, area.top - 4, area.right - theme::view_padding,
                  area.bottom - 12});
  MemoryQuery query{.block = frame.state.threads.block};
  for (const MemoryPane& pane : panes) {
    const std::string& name = frame.run_info.buffer(pane.buffer).name;
    const int field = fields_.contains(name)       ? fields_[name]
                      : name == frame.state.buffer ? frame.state.field
                                                   : 0;
    query.panes.push_back(is_pictured(pane) ? MemoryQuery::Pane{name, 0, pane.columns,
                                                                frame.pixels(pane.grid.width()),
                                                                frame.pixels(pane.grid.height())}
                                            : MemoryQuery::Pane{name, field});
  }
  const Reply<MemoryQuery> memory = frame.session.ask(query);
  for (const MemoryPane& pane : panes) {
    const MemoryQuery::Contents* contents = nullptr;
    for (const auto& found :
         memory ? std::span(*memory) : std::span<const MemoryQuery::Contents>()) {
      if (found.cells.buffer == pane.buffer) contents = &found;
    }
    draw_pane(frame, pane, contents);
  }
  std::string note = draw_memory_marks(frame, panes);
  if (panes.size() < all_.size())
    note = fmt::format("{} of {} buffers{}{}", panes.size(), format_count(std::ssize(all_)),
                       note.empty() ? "" : " · ", note);
  header.note(note);
}

bool memory_applies(const RunInfo& run) { return run.program.has_value(); }

}  // namespace

ViewType memory_view() { return {"memory", "Memory", make_view<MemoryView>, memory_applies}; }

}  // namespace warpwalk
