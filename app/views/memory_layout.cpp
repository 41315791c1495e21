// Puts panes side by side in rows, and shrinks their cells until they fit.
#include "app/views/memory_layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/worker/queries/memory.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t most_panes = 8;
constexpr float widest_cell = 52;
constexpr float tallest_cell = 30;
constexpr float narrowest_pane = 170;
constexpr Vec2 pane_gap(24, 10);

/// `side` is the width of a cell of a pane with `most` cells. Shorter buffers get larger cells.
Vec2 size_of(MemoryPane& pane, float side, int most, float room) {
  const int drawn = std::min(pane.count, MemoryQuery::most_cells);
  side =
      std::min(side * std::sqrt(static_cast<float>(most) / static_cast<float>(drawn)), widest_cell);
  // The cells of a picture are a fraction of those that `side` is for.
  side *= std::sqrt(static_cast<float>(drawn) / static_cast<float>(pane.count));
  if (pane.columns == 0) {
    const auto fitting = static_cast<unsigned>(std::max(room / side, 1.0F));
    pane.columns = std::cmp_less_equal(pane.count, fitting)
                       ? pane.count
                       : static_cast<int>(std::bit_floor(fitting));
  }
  const auto columns = static_cast<float>(pane.columns);
  side = std::min(side, room / columns);
  if (side > 3) side = std::floor(side);
  return glm::max(glm::round(Vec2(side * columns,
                                  std::min(side, tallest_cell) * static_cast<float>(pane.rows()))),
                  Vec2(4));
}

/// Returns whether they fit. No pane is wider than would let `across` stand side by side.
bool place_panes(std::vector<MemoryPane>& panes, Rect area, float side, int most, float across) {
  const float room = (area.width() + pane_gap.x) / across - pane_gap.x;
  Vec2 at = area.corner();
  float bottom = at.y;
  for (MemoryPane& pane : panes) {
    const Vec2 size = size_of(pane, side, most, pane.columns > 0 ? area.width() : room);
    const float width = std::max(size.x, narrowest_pane);
    if (at.x > area.left && at.x + width > area.right) at = {area.left, bottom + pane_gap.y};
    pane.title = {at.x, at.y, at.x + width, at.y + MemoryPane::title_height};
    pane.grid = {at.x, pane.title.bottom, at.x + size.x, pane.title.bottom + size.y};
    bottom = std::max(bottom, pane.grid.bottom);
    at.x += width + pane_gap.x;
  }
  return bottom <= area.bottom;
}

}  // namespace

int row_of_threads(const Stage& stage, int cells) {
  const std::int64_t across = std::int64_t{stage.grid.x} * stage.block.x;
  const bool is_flat = stage.grid.y * stage.block.y > 1 && stage.grid.z * stage.block.z == 1;
  return stage.is_kernel() && is_flat && stage.threads() == cells ? static_cast<int>(across) : 0;
}

Rect MemoryPane::cell(int index) const {
  const Vec2 corner = grid.corner() + Vec2(index % columns, index / columns) * cell_size();
  return {corner.x, corner.y, corner.x + cell_size().x, corner.y + cell_size().y};
}

std::optional<int> MemoryPane::cell_at(Vec2 point) const {
  if (!grid.contains(point)) return std::nullopt;
  const glm::ivec2 place = (point - grid.corner()) / cell_size();
  const std::int64_t index = std::int64_t{place.y} * columns + std::min(place.x, columns - 1);
  return index < count ? std::optional(static_cast<int>(index)) : std::nullopt;
}

std::vector<MemoryPane> memory_panes(const Timeline& timeline) {
  std::vector<MemoryPane> panes;
  for (const BufferInfo& info : timeline.buffers) {
    const auto buffer = static_cast<int>(panes.size());
    const bool has_rows = info.width == 0 && !info.shared && info.shape.size() == 2;
    panes.push_back({buffer, info.shared ? 0 : timeline.first_length(buffer),
                     has_rows ? static_cast<int>(info.shape.back()) : info.width});
  }
  for (const Stage& stage : timeline.stages) {
    for (const BufferUse& use : stage.uses) {
      MemoryPane& pane = panes[use.buffer];
      if (use.shared) pane.count = std::max(pane.count, use.length);
      if (!use.shared && pane.columns == 0) pane.columns = row_of_threads(stage, pane.count);
    }
  }
  std::erase_if(panes, [](const MemoryPane& pane) { return pane.count <= 0; });
  return panes;
}

std::vector<MemoryPane> panes_at(const std::vector<MemoryPane>& panes, const Timeline& timeline,
                                 int step, std::vector<int> wanted) {
  constexpr int stages_back = 16;
  std::vector<MemoryPane> chosen;
  if (panes.size() <= most_panes) {
    chosen = panes;
  } else {
    const int last = step > 0 ? timeline.stage_index(step) : -1;
    for (int stage = last; stage >= 0 && stage > last - stages_back; --stage) {
      for (const BufferUse& use : timeline.stages[stage].uses) {
        if (stage == last || !use.shared) wanted.push_back(use.buffer);
      }
    }
    if (step == 0) std::ranges::copy(timeline.buffers_at(0), std::back_inserter(wanted));
    for (const int buffer : wanted) {
      const auto pane = std::ranges::lower_bound(panes, buffer, {}, &MemoryPane::buffer);
      if (chosen.size() < most_panes && pane != panes.end() && pane->buffer == buffer &&
          std::ranges::count(chosen, buffer, &MemoryPane::buffer) == 0)
        chosen.push_back(*pane);
    }
    std::ranges::sort(chosen, {}, &MemoryPane::buffer);
  }
  for (MemoryPane& pane : chosen) {
    if (const int count = cells_for_block(timeline, step, pane.buffer, 0).second; count > 0)
      pane.count = count;
  }
  return chosen;
}

void lay_out(std::vector<MemoryPane>& panes, Rect area) {
  int most = 1;
  for (const MemoryPane& pane : panes)
    most = std::max(most, std::min(pane.count, MemoryQuery::most_cells));
  const std::vector<MemoryPane> unplaced = panes;
  const int most_across =
      std::max(static_cast<int>((area.width() + pane_gap.x) / (narrowest_pane + pane_gap.x)), 1);
  for (float side = widest_cell; side > 0.1F;) {
    for (int across = 1; across <= most_across; ++across) {
      panes = unplaced;
      if (place_panes(panes, area, side, most, static_cast<float>(across))) return;
    }
    side *= 0.96F;
  }
}

}  // namespace warpwalk
