// Chooses panes by what a launch uses, and fits their cells to slots.
#include "app/views/matrix/layout.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace warpwalk {
namespace {

constexpr std::size_t most_matrices = 6;
constexpr std::size_t most_tiles = 4;
constexpr float pane_title_height = 26;
constexpr Vec2 largest_cell(64, 56);

/// 0 if nothing states it. An array's shape may change from step to step.
int stated_columns(const Timeline& timeline, int step, int buffer) {
  const BufferInfo& info = timeline.buffers[buffer];
  if (info.shape_from_step.empty() || timeline.length(step, buffer) <= 0)
    return info.width == 0 && info.shape.size() > 1 ? static_cast<int>(info.shape.back())
                                                    : info.width;
  const std::vector<std::int64_t> shape = timeline.shape(step, buffer);
  return shape.size() < 2 ? 0 : static_cast<int>(shape.back());
}

MatrixPane pane_in_rows(int buffer, int count, int stated, const std::map<int, int>& inferred,
                        int threads_across) {
  constexpr int longest_single_row = 16;
  const auto found = inferred.find(buffer);
  if (stated > 0) return {{buffer, count, std::min(stated, count)}};
  if (found != inferred.end())
    return {{buffer, count, found->second}, MatrixPane::Rows::from_addresses};
  if (threads_across > 0) return {{buffer, count, threads_across}, MatrixPane::Rows::from_launch};
  const auto side = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::sqrt(count))));
  return {{buffer, count, count <= longest_single_row ? count : side}, MatrixPane::Rows::wrapped};
}

std::vector<int> buffers_to_show(const Timeline& timeline, int step, const Stage* launch) {
  std::vector<int> buffers;
  for (const bool written : {false, true}) {
    for (const BufferUse& use : launch != nullptr ? launch->uses : std::vector<BufferUse>()) {
      if (use.written == written) buffers.push_back(use.buffer);
    }
  }
  for (const BufferUse& use : step > 0 ? timeline.stage_of(step).uses : std::vector<BufferUse>())
    buffers.push_back(use.buffer);
  const auto has_rows = [&](int buffer) {
    return !timeline.buffers[buffer].shared && stated_columns(timeline, step, buffer) > 0;
  };
  if (launch == nullptr || std::ranges::none_of(buffers, has_rows))
    std::ranges::copy_if(timeline.buffers_at(step), std::back_inserter(buffers), has_rows);
  return buffers;
}

}  // namespace

std::vector<CellBox> boxes_of(const RangeSet& cells, int columns) {
  std::vector<CellBox> boxes;
  std::map<std::pair<int, int>, std::size_t> lowest;  // By their left and right sides.
  for (const KeyRange range : cells.ranges()) {
    for (std::int64_t first = range.begin; first < range.end;) {
      const glm::ivec2 begin(first % columns, first / columns);
      const std::int64_t whole_rows = begin.x == 0 ? (range.end - first) / columns : 0;
      const glm::ivec2 size(std::min<std::int64_t>(columns - begin.x, range.end - first),
                            std::max<std::int64_t>(whole_rows, 1));
      first += std::int64_t{size.x} * size.y;
      const auto [above, is_new] = lowest.try_emplace({begin.x, begin.x + size.x}, boxes.size());
      if (!is_new && boxes[above->second].end.y == begin.y) {
        boxes[above->second].end.y += size.y;
      } else {
        above->second = boxes.size();
        boxes.push_back({begin, begin + size});
      }
    }
  }
  return boxes;
}

CellBox bounds_of(const std::vector<CellBox>& boxes) {
  CellBox all = boxes.empty() ? CellBox() : boxes.front();
  for (const CellBox& box : boxes)
    all = {glm::min(all.begin, box.begin), glm::max(all.end, box.end)};
  return all;
}

glm::ivec2 MatrixPane::covered() const {
  return block_cells.x > 0 ? (sides() + block_cells - 1) / block_cells * block_cells : sides();
}

Rect MatrixPane::box(CellBox cells) const {
  // A line that is far out of view is drawn badly, so it is brought nearer.
  const auto point = [&](glm::ivec2 at) {
    return glm::clamp(grid.corner() + Vec2(at) * cell_size(), port.corner() - 20.0F,
                      port.corner() + port.size() + 20.0F);
  };
  return {point(cells.begin).x, point(cells.begin).y, point(cells.end).x, point(cells.end).y};
}

glm::dvec2 MatrixPane::cells_at(Vec2 point) const {
  return (glm::dvec2(point) - glm::dvec2(grid.corner())) / glm::dvec2(cell_size());
}

CellBox MatrixPane::visible() const {
  const auto inside = [&](glm::dvec2 at) {
    return glm::ivec2(glm::clamp(at, glm::dvec2(0), glm::dvec2(sides())));
  };
  const glm::ivec2 begin = inside(glm::floor(cells_at(port.corner())));
  return {begin, glm::max(inside(glm::ceil(cells_at(port.corner() + port.size()))), begin)};
}

void MatrixPane::place(Rect slot, const Camera& camera) {
  constexpr int most_widened_columns = 32;
  title = slot.cut_top(pane_title_height);
  const Vec2 room = glm::max(slot.size(), Vec2(8)) / Vec2(covered());
  Vec2 cell = glm::min(Vec2(std::min(room.x, room.y)), largest_cell);
  // Numbers are wider than they are tall.
  if (covered().x <= most_widened_columns)
    cell.x = std::min({room.x, cell.y * 1.3F, largest_cell.x});
  if (cell.y >= 12) cell = glm::floor(cell);
  const Vec2 size = glm::max(cell * Vec2(covered()), Vec2(2));
  const float left = std::round(slot.centre().x - size.x / 2);
  fitted = {left, slot.top, left + size.x, slot.top + size.y};
  const Rect all = Rect::around(fitted.centre() + camera.pan * size.y, size.x * camera.zoom,
                                size.y * camera.zoom);
  const Vec2 own = all.size() * Vec2(sides()) / Vec2(covered());
  grid = {all.left, all.top, all.left + own.x, all.top + own.y};
  port = camera.zoom > 1 ? slot : fitted;
  constexpr float narrowest_title = 200;
  title.left = std::max(std::min(port.left, title.right - narrowest_title), title.left);
  if (port.left - title.left < 24) title.left = port.left;
}

int launch_to_show(const Timeline& timeline, int step) {
  const auto is_launch = [&](int index) {
    const Stage& stage = timeline.stages[index];
    const bool has_run = stage.is_kernel() && stage.refusal.empty() && stage.threads() > 0;
    return (has_run || stage.kind == Stage::Kind::library) && !stage.uses.empty();
  };
  const int present = step > 0 ? timeline.stage_index(step) : 0;
  const auto count = static_cast<int>(timeline.stages.size());
  int next = present;
  while (next < count && !is_launch(next)) ++next;
  int previous = std::min(present, count - 1);
  while (previous >= 0 && !is_launch(previous)) --previous;
  const bool prepares =
      step == 0 || std::ranges::any_of(timeline.stages[present].uses, &BufferUse::written);
  return next < count && (prepares || previous < 0) ? next : previous;
}

std::vector<MatrixPane> matrix_panes(const Timeline& timeline, int step,
                                     const std::map<int, int>& inferred,
                                     const std::vector<int>& wanted) {
  const int stage = launch_to_show(timeline, step);
  const Stage* launch = stage >= 0 ? &timeline.stages[stage] : nullptr;
  std::vector<MatrixPane> panes;
  const auto add = [&](int buffer, bool is_wanted) {
    if (buffer < 0 || timeline.buffers[buffer].shared ||
        std::ranges::count(panes, buffer, &MatrixPane::buffer) > 0)
      return;
    int count = timeline.length(step, buffer);
    if (count <= 0 && launch != nullptr) count = timeline.length(launch->last_step(), buffer);
    if (count <= 0 || (panes.size() == most_matrices && !is_wanted)) return;
    if (panes.size() == most_matrices) panes.erase(panes.end() - 2);
    panes.push_back(pane_in_rows(
        buffer, count, stated_columns(timeline, step, buffer), inferred,
        launch != nullptr && !launch->traceable() ? row_of_threads(*launch, count) : 0));
  };
  for (const int buffer : buffers_to_show(timeline, step, launch)) add(buffer, false);
  for (const int buffer : wanted) add(buffer, true);
  if (launch != nullptr && launch->is_kernel())
    cover_with_blocks(panes, *launch, {launch->block.x, launch->block.y});
  return panes;
}

std::vector<MatrixPane> tile_panes(const Timeline& timeline, const Stage& launch,
                                   const std::map<int, int>& inferred, std::int64_t block) {
  std::vector<MatrixPane> panes;
  for (const BufferUse& use : launch.uses) {
    if (!use.shared || use.length <= 0 || panes.size() == most_tiles) continue;
    const bool is_as_block = launch.block.y > 1 && use.length == launch.block.count();
    panes.push_back(pane_in_rows(use.buffer, use.length, stated_columns(timeline, 0, use.buffer),
                                 inferred, is_as_block ? static_cast<int>(launch.block.x) : 0));
    panes.back().first = static_cast<int>(std::min<std::int64_t>(block * use.length, INT_MAX / 2));
  }
  return panes;
}

void cover_with_blocks(std::vector<MatrixPane>& panes, const Stage& launch, glm::ivec2 cells) {
  for (MatrixPane& pane : panes) {
    // A single block of threads would cover any small buffer, whatever it does with it.
    const bool is_small = launch.grid.count() == 1 && pane.count < panes.front().count;
    if (pane.block_cells.x == 0 && pane.rows_from != MatrixPane::Rows::wrapped && !is_small &&
        (pane.sides() + cells - 1) / cells == glm::ivec2(launch.grid.x, launch.grid.y))
      pane.block_cells = cells;
  }
}

float square_in(Rect slot) { return std::min(slot.width(), slot.height() - pane_title_height); }

MatrixSlots divide_into_slots(Rect area, int count, bool has_lead, Vec2 gap) {
  const int needed = count + (has_lead ? 1 : 0);
  glm::ivec2 best(1, std::max(needed, 1));
  const auto slot_size = [&](glm::ivec2 slots) { return (area.size() + gap) / Vec2(slots) - gap; };
  const auto side = [&](glm::ivec2 slots) {
    const bool is_product = has_lead && count == 3 && slots == glm::ivec2(2, 2);
    return (is_product ? 1.3F : 1) * square_in({0, 0, slot_size(slots).x, slot_size(slots).y});
  };
  for (int columns = 2; columns <= needed; ++columns) {
    if (const glm::ivec2 slots(columns, (needed + columns - 1) / columns); side(slots) > side(best))
      best = slots;
  }
  const auto slot = [&](int index) {
    const Vec2 corner =
        glm::round(area.corner() + Vec2(index % best.x, index / best.x) * (slot_size(best) + gap));
    return Rect{corner.x, corner.y, corner.x + slot_size(best).x, corner.y + slot_size(best).y};
  };
  const int spare = has_lead || count == 3 ? best.x * best.y - count : 0;
  MatrixSlots made{slot(0), {}};
  if (spare > 0) made.lead.right = slot(std::min(spare, best.x) - 1).right;
  for (int index = 0; index < count; ++index) made.panes.push_back(slot(spare + index));
  if (count == 3 && best == glm::ivec2(2, 2)) std::swap(made.panes[0], made.panes[1]);
  return made;
}

}  // namespace warpwalk
