// Collects the cells to mark, and draws a line around each group of them.
#include "app/views/memory_marks.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "app/views/marks.hpp"
#include "app/views/warp/position.hpp"
#include "app/worker/queries/launch.hpp"
#include "app/worker/queries/memory.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

class MemoryMarks {
 public:
  MemoryMarks(Frame& frame, std::span<const MemoryPane> panes) : frame_(frame), panes_(panes) {}

  std::string draw() {
    const Reply<PastQuery> past = frame_.selected ? frame_.past() : Reply<PastQuery>();
    const Write* write = past && !past->history.empty() ? &past->history.front() : nullptr;
    std::string meaning =
        write != nullptr && !write->sources.empty() ? mark_sources(*past, *write) : mark_accesses();
    for (const auto& [pane, cells] : read_) outline_cells(*pane, cells, theme::read);
    for (const auto& [pane, cells] : written_) outline_cells(*pane, cells, theme::write);
    if (write != nullptr) draw_wires(*write);
    mark_selection_and_findings(frame_, [&](CellId cell) { return box_of(cell); });
    return meaning;
  }

 private:
  using CellSets = std::map<const MemoryPane*, std::set<int>>;

  /// The pane that shows a cell, or null, and the cell's index there.
  std::pair<const MemoryPane*, int> find(CellId cell) const {
    const auto pane = std::ranges::find(panes_, cell.buffer, &MemoryPane::buffer);
    if (pane == panes_.end()) return {};
    const auto [first, count] =
        cells_for_block(frame_.timeline, frame_.step, cell.buffer, frame_.state.threads.block);
    if (cell.index < first || cell.index >= first + count) return {};
    return {&*pane, cell.index - first};
  }

  std::optional<Rect> box_of(CellId cell) const {
    const auto [pane, index] = find(cell);
    return pane != nullptr ? std::optional(pane->cell(index)) : std::nullopt;
  }

  void add(CellSets& sets, CellId cell) const {
    constexpr std::size_t most = 1 << 14;
    if (const auto [pane, index] = find(cell); pane != nullptr && sets[pane].size() < most)
      sets[pane].insert(index);
  }

  std::string mark_sources(const Provenance& past, const Write& write) {
    for (const Read& read : write.sources) add(read_, read.cell);
    for (const CellId input : past.inputs) add(read_, input);
    return fmt::format("outlines: the cells that {} comes from",
                       frame_.run_info.local_cell_name(frame_.step, *frame_.selected));
  }

  std::string mark_accesses() {
    const Stage* stage = frame_.stage();
    if (stage == nullptr) return "";
    for (const CopiedRange& copy : stage->copies) {
      if (copy.rows > 1) continue;
      outline_range(copy.from_buffer, copy.from_offset, copy.bytes, theme::read);
      outline_range(copy.to_buffer, copy.to_offset, copy.bytes, theme::write);
    }
    if (!stage->is_kernel()) return "";
    if (const WarpPosition at = warp_position(frame_); at.is_at_line) {
      for (const LaneAccess& access :
           at.current() != nullptr ? at.lines->accesses(at.row) : std::vector<LaneAccess>())
        add(access.kind == AccessKind::read ? read_ : written_, access.cell);
      return "outlines: what the warp reads and writes in this line";
    }
    const Reply<BlockQuery> block = frame_.session.ask(BlockQuery{frame_.state.threads.block});
    if (!block || block.step != frame_.step || block->trace == nullptr) return "";
    const std::optional<int> thread = frame_.state.threads.thread;
    for (const Access& access : block->accesses) {
      if (!access.touches_cell() || (thread && access.thread != *thread) ||
          (frame_.pointed.line && access.place != frame_.pointed.line))
        continue;
      const int size = frame_.run_info.buffer(access.buffer).type.size;
      for (int next = 0; next * size < std::max(access.offset + access.width, 1); ++next)
        add(access.writes() ? written_ : read_, {access.buffer, access.cell + next});
    }
    return fmt::format("outlines: what {}block {} reads and writes{}",
                       thread ? fmt::format("thread {} of ", *thread) : "",
                       format_count(block->block), frame_.pointed.line ? " on this line" : "");
  }

  /// A range of any length is at most three boxes: a part of a row, whole rows, and another part.
  void outline_range(int buffer, std::int64_t offset, std::int64_t bytes, Colour colour) const {
    const auto pane = std::ranges::find(panes_, buffer, &MemoryPane::buffer);
    if (pane == panes_.end() || bytes <= 0) return;
    const int size = frame_.run_info.buffer(buffer).type.size;
    const auto end =
        static_cast<int>(std::min<std::int64_t>((offset + bytes - 1) / size + 1, pane->count));
    for (auto first = static_cast<int>(offset / size); first < end;) {
      const int rows = first % pane->columns == 0 ? (end - first) / pane->columns : 0;
      const int next = rows > 0 ? first + rows * pane->columns
                                : std::min((first / pane->columns + 1) * pane->columns, end);
      const Rect from = pane->cell(first);
      const Rect to = pane->cell(next - 1);
      draw::outline(Rect{from.left, from.top, to.right, to.bottom}.inset(-1, -1), colour, 0, 2);
      first = next;
    }
  }

  void draw_wires(const Write& write) const {
    constexpr std::size_t most_wires = 8;
    const std::optional<Rect> to = box_of(*frame_.selected);
    if (!to || write.sources.size() > most_wires) return;
    for (const Read& read : write.sources) {
      const std::optional<Rect> from = box_of(read.cell);
      if (!from || from->centre() == to->centre()) continue;
      const float down = from->top < to->top ? 0.5F : -0.5F;
      const Vec2 start = from->centre() + Vec2(0, down * from->height());
      const Vec2 end = to->centre() - Vec2(0, down * to->height());
      draw::wire(start, end, theme::canvas, theme::canvas, 4);
      draw::wire(start, end, theme::read, theme::write, 2);
    }
  }

  Frame& frame_;
  std::span<const MemoryPane> panes_;
  CellSets read_;
  CellSets written_;
};

}  // namespace

void outline_cells(const MemoryPane& pane, const std::set<int>& cells, Colour colour) {
  std::vector<Rect> edges;
  for (const int index : cells) {
    const auto [left, top, right, bottom] = pane.cell(index);
    const int column = index % pane.columns;
    if (!cells.contains(index - pane.columns)) edges.push_back({left, top, right, top});
    if (!cells.contains(index + pane.columns)) edges.push_back({left, bottom, right, bottom});
    if (column == 0 || !cells.contains(index - 1)) edges.push_back({left, top, left, bottom});
    if (column == pane.columns - 1 || !cells.contains(index + 1))
      edges.push_back({right, top, right, bottom});
  }
  // The dark line under it keeps it visible on any value's colour.
  for (const auto& [width, shade] : {std::pair(2.0F, theme::canvas), std::pair(1.0F, colour)}) {
    for (const Rect edge : edges) draw::fill(edge.inset(-width, -width), shade);
  }
}

void mark_selection_and_findings(const Frame& frame,
                                 const std::function<std::optional<Rect>(CellId)>& box_of) {
  if (const std::optional<Rect> box = frame.selected ? box_of(*frame.selected) : std::nullopt) {
    draw::outline(box->inset(-2.5F, -2.5F), theme::canvas, 3, 2);
    draw::outline(box->inset(-1, -1), frame.selection_colour(), 2, 2);
  }
  for (const Finding* finding : frame.findings_here()) {
    const std::optional<CellId> cell = marked_cell(*finding, frame.timeline);
    if (const std::optional<Rect> box = cell ? box_of(*cell) : std::nullopt)
      mark_if_has_finding(frame, *cell, *box);
  }
}

std::string draw_memory_marks(Frame& frame, std::span<const MemoryPane> panes) {
  return MemoryMarks(frame, panes).draw();
}

}  // namespace warpwalk
