// Takes the commonest distance between the cells of neighbouring threads, and of successive passes.
#include "gpu/analysis/row_width.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <vector>

#include "gpu/analysis/block_tiles.hpp"

namespace warpwalk {
namespace {

/// Of each thread, on each line and for each buffer.
constexpr std::size_t most_compared_accesses = 8;

class Distances {
 public:
  void add(int from, int to) { ++counts_[std::abs(to - from)]; }

  /// 0 unless one distance makes up half of all, which scattered accesses never do.
  int commonest() const {
    int total = 0;
    std::pair<int, int> best;
    for (const auto& [distance, count] : counts_) {
      total += count;
      best = std::max(best, {count, distance});
    }
    return 2 * best.first >= total ? best.second : 0;
  }

 private:
  std::map<int, int> counts_;
};

struct RowEvidence {
  Distances across;  ///< Between neighbours in x.
  Distances down;    ///< Between neighbours in y.
  Distances passes;
};

/// A buffer, a line, whether it is a write, and a thread's y and x in the grid.
using AccessSite = std::tuple<int, int, bool, std::int64_t, std::int64_t>;
using SiteCells = std::map<AccessSite, std::vector<int>>;

void collect_sites(const Stage& launch, const Trace& trace, std::int64_t block, SiteCells& sites) {
  for (const Access& access : trace.accesses) {
    if (access.block != block || !access.touches_cell() || access.offset != 0 ||
        access.thread >= launch.block.x * launch.block.y)
      continue;
    const BufferUse* use = launch.use_of(access.buffer);
    if (use == nullptr) continue;
    std::vector<int>& cells =
        sites[{access.buffer, access.place.line, access.writes(),
               block / launch.grid.x * launch.block.y + access.thread / launch.block.x,
               access.thread % launch.block.x}];
    if (cells.size() < most_compared_accesses)
      cells.push_back(use->shared ? access.cell % use->length : access.cell);
  }
}

std::map<int, RowEvidence> compare_sites(const SiteCells& sites) {
  std::map<int, RowEvidence> evidence;
  for (const auto& [site, cells] : sites) {
    const auto [buffer, line, writes, y, x] = site;
    RowEvidence& found = evidence[buffer];
    for (std::size_t next = 1; next < cells.size(); ++next)
      found.passes.add(cells[next - 1], cells[next]);
    if (const auto right = sites.find({buffer, line, writes, y, x + 1}); right != sites.end())
      found.across.add(cells.front(), right->second.front());
    // Threads that read the same row say nothing of its length.
    if (const auto below = sites.find({buffer, line, writes, y + 1, x});
        below != sites.end() && below->second.front() != cells.front())
      found.down.add(cells.front(), below->second.front());
  }
  return evidence;
}

bool is_row_width(int width, int length) {
  return width > 1 && width < length && length % width == 0;
}

/// Threads may load a tile in any order, but its rows are still those of the matrix.
std::map<int, RowEvidence> compare_origins(const SharedTile& tile, int columns) {
  std::map<int, RowEvidence> evidence;
  const auto count = static_cast<int>(tile.origins.size());
  for (int index = 0; index < count; ++index) {
    const CellId origin = tile.origins[index];
    if (origin.buffer < 0) continue;
    if (index % columns > 0 && tile.origins[index - 1].buffer == origin.buffer)
      evidence[origin.buffer].across.add(origin.index, tile.origins[index - 1].index);
    if (index >= columns && tile.origins[index - columns].buffer == origin.buffer)
      evidence[origin.buffer].down.add(origin.index, tile.origins[index - columns].index);
  }
  return evidence;
}

void add_widths_of_sources(const Timeline& timeline, const Trace& trace,
                           std::map<int, int>& widths) {
  const Stage& launch = timeline.stages[trace.stage];
  const BlockTiles loaded =
      find_block_tiles(timeline, trace, {timeline, trace, 0}, launch.first_step,
                       [](CellId /*cell*/) { return true; });
  for (const auto& [buffer, tile] : loaded.tiles) {
    const int stated = timeline.buffers[buffer].width;
    const int columns = stated == 0 && widths.contains(buffer) ? widths[buffer] : stated;
    if (columns == 0) continue;
    for (const auto& [source, found] : compare_origins(tile, columns)) {
      const int width = std::max(found.across.commonest(), found.down.commonest());
      const BufferUse* use = launch.use_of(source);
      if (use != nullptr && is_row_width(width, use->length)) widths[source] = width;
    }
  }
}

int choose_width(const RowEvidence& found, const Stage& launch, int length) {
  const int across = found.across.commonest();
  const int down = found.down.commonest();
  const int pass = found.passes.commonest();
  const auto divides = [&](int width) { return is_row_width(width, length); };
  if (down > 0 && divides(std::max(across, down))) return std::max(across, down);
  // A loop that strides by the block or the grid covers a flat array.
  const bool is_flat = launch.block.y * launch.grid.y == 1;
  if (is_flat && (pass == launch.threads() || pass == launch.block.count())) return 0;
  if (std::min(across, pass) > 1 || (is_flat && std::min(across, pass) == 0)) return 0;
  return divides(std::max(across, pass)) ? std::max(across, pass) : 0;
}

}  // namespace

std::map<int, int> infer_row_widths(Tracer& tracer, int stage) {
  const Stage& launch = tracer.source().timeline().stages[stage];
  if (!launch.is_kernel()) return {};
  // Blocks of one row have their neighbours in other blocks. The first row is often a border.
  std::vector<std::int64_t> blocks = {0};
  for (std::int64_t row = 1; launch.block.y == 1 && row < std::min(launch.grid.y, 3U); ++row)
    blocks.push_back(row * launch.grid.x);
  SiteCells sites;
  for (const std::int64_t block : blocks) {
    if (const auto trace = tracer.of_block(stage, block))
      collect_sites(launch, *trace, block, sites);
  }
  std::map<int, int> widths;
  for (const auto& [buffer, found] : compare_sites(sites)) {
    if (const int width = choose_width(found, launch, launch.use_of(buffer)->length); width > 0)
      widths[buffer] = width;
  }
  if (const auto trace = tracer.of_block(stage, 0))
    add_widths_of_sources(tracer.source().timeline(), *trace, widths);
  return widths;
}

}  // namespace warpwalk
