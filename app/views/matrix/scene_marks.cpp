// Turns a block's trace and a cell's sources into outlines and ribbons.
#include "app/views/matrix/scene_marks.hpp"

#include <fmt/core.h>

#include "app/views/matrix/links.hpp"
#include "app/views/memory_marks.hpp"
#include "app/views/warp/position.hpp"

namespace warpwalk {
namespace {

/// Returns whether any tile has a halo.
bool draw_tile_links(const MatrixScene& scene) {
  bool has_halo = false;
  for (const MatrixPane& source : scene.matrices) {
    RangeSet loaded;
    for (const MatrixPane& pane : scene.tiles) {
      if (const SharedTile* tile = scene.tile(pane.buffer)) {
        for (const KeyRange range : cells_in(source, tile->sources).ranges()) loaded.add(range);
      }
    }
    if (!loaded.empty()) dim_outside(source, bounds_of(boxes_of(loaded, source.columns)));
  }
  for (const MatrixPane& pane : scene.tiles) {
    const SharedTile* tile = scene.tile(pane.buffer);
    for (const MatrixPane& source : scene.matrices) {
      if (tile == nullptr) break;
      const auto from = outline_region(source, cells_in(source, tile->sources), theme::read);
      if (from) draw_ribbon(from->inset(-2, -2), pane.port.inset(-2, -2), theme::read);
      const std::optional<CellBox> own = scene.own_cells(source);
      const auto inside = own ? inside_of_halo(*tile, pane.columns, source, *own) : std::nullopt;
      if (!inside) continue;
      has_halo = true;
      for (const auto& [shown, cells] : {std::pair(&pane, *inside), std::pair(&source, *own)}) {
        const draw::Clip clip(shown->port);
        draw::outline(shown->box(cells), theme::canvas, 0, 3.5F);
        draw::outline(shown->box(cells), theme::write, 0, 1.5F);
      }
    }
  }
  return has_halo;
}

}  // namespace

void mark_block(MatrixScene& scene, const BlockVariable& variable) {
  if (scene.traced == nullptr || scene.colours.shows_reads) return;
  if (draw_tile_links(scene)) scene.note += " · the halo is outside the orange line";
  for (const MatrixPane& pane : scene.matrices) {
    if (scene.tiles.empty())
      outline_region(pane, cells_in(pane, scene.traced->read), theme::read, 1.5F);
    const auto own =
        outline_region(pane, cells_in(pane, scene.traced->written), theme::write, 1.5F);
    if (own && scene.variable && variable.stored_to() == pane.buffer)
      draw_dashed_arrow(scene.variable->inset(-3, -3), own->inset(-3, -3), theme::write);
  }
}

void SelectionMarks::draw(Frame& frame, MatrixScene& scene) {
  State& state = frame.state;
  CellRanges marked;
  if (frame.selected && state.selection && frame.run_info.can.trace) {
    const auto sources =
        frame.session.ask_exactly(CellSourcesQuery{*state.selection, !state.future_hidden});
    if (sources) marked = sources->cells;
    if (!marked.empty() && !scene.colours.shows_reads)
      scene.note =
          fmt::format("outlined: {} {} {} from", sources->is_complete ? "what" : "some of what",
                      frame.run_info.local_cell_name(frame.step, *frame.selected),
                      sources->is_later ? "will come" : "comes");
    // A thread that a flag or a lesson has chosen stays chosen.
    const bool is_free = was_clicked_ || (state.threads.block == 0 && !state.threads.thread);
    if (sources && std::exchange(followed_, state.selection) != state.selection) {
      if (const auto writer = sources->writer; writer && is_free)
        state.threads = {writer->first, writer->second / warp_size, writer->second};
      was_clicked_ = false;
    }
  }
  if (const WarpPosition at = warp_position(frame); at.current() != nullptr) {
    std::erase_if(marked,
                  [&](const auto& entry) { return frame.run_info.buffer(entry.first).shared; });
    for (const LaneAccess& access : at.lines->accesses(at.row)) {
      if (access.cell.buffer >= 0 && access.lane == at.lane.value_or(access.lane))
        add_cell(marked, access.cell);
    }
  }
  for (const auto* panes : {&scene.matrices, &scene.tiles}) {
    for (const MatrixPane& pane : *panes) {
      outline_region(pane, cells_in(pane, marked), theme::selection, 1.5F);
      const auto box_of = [&](CellId cell) {
        const bool is_here = cell.buffer == pane.buffer && cell.index >= pane.first &&
                             cell.index - pane.first < pane.count;
        return is_here ? std::optional(pane.cell(cell.index - pane.first)) : std::nullopt;
      };
      const draw::Clip clip(pane.port.inset(-10, -10));
      mark_selection_and_findings(frame, box_of);
    }
  }
}

}  // namespace warpwalk
