// Keeps the last write to each shared cell, and lists the global reads behind it.
#include "gpu/analysis/block_tiles.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include "gpu/model/data_flow.hpp"

namespace warpwalk {
namespace {

SharedTile empty_tile(const BufferInfo& info, int length) {
  const std::string fill(info.type.size, static_cast<char>(unwritten_byte));
  Value unwritten(fill.data(), info.type.size);
  unwritten.mark_unwritten();
  return {std::vector(length, unwritten),
          std::vector<CellId>(length),
          std::vector<std::uint32_t>(length),
          {}};
}

void add_origins(const Timeline& timeline, const Trace& trace, const Transfer& transfer,
                 SharedTile& tile) {
  int count = 0;
  CellId origin;
  for (const int source : transfer.sources) {
    const Access& read = trace.accesses[source];
    tile.is_copy = tile.is_copy && read.touches_cell() && !timeline.buffers[read.buffer].shared &&
                   value_of(timeline, read) == value_of(timeline, trace.accesses[transfer.write]);
    if (!read.touches_cell() || timeline.buffers[read.buffer].shared) continue;
    count += cell_of(read) != origin ? 1 : 0;
    origin = cell_of(read);
    add_cell(tile.sources, origin);
  }
  if (count == 1) tile.origins[trace.accesses[transfer.write].cell % tile.origins.size()] = origin;
}

}  // namespace

BlockTiles find_block_tiles(const Timeline& timeline, const Trace& trace, unsigned block, int step,
                            const std::function<bool(CellId)>& is_done) {
  const int barriers = timeline.barriers_before(step);
  BlockTiles found{.is_whole = !trace.truncated};
  const auto is_later = [&](const Access& access) {
    return access.block == block && access.barriers > barriers;
  };
  if (trace.truncated && std::ranges::none_of(trace.accesses, is_later))
    return {.is_cut = true, .is_whole = false};
  // A block's trace can have millions of accesses, so these are indexed by buffer.
  std::vector<SharedTile*> tiles(timeline.buffers.size());
  std::vector<std::vector<const Transfer*>> last_writes(tiles.size());
  for (const BufferUse& use : timeline.stage_of(step).uses) {
    if (!use.shared || use.length <= 0) continue;
    tiles[use.buffer] =
        &(found.tiles[use.buffer] = empty_tile(timeline.buffers[use.buffer], use.length));
    last_writes[use.buffer].resize(use.length);
  }
  for (const Access& access : trace.accesses) {
    if (access.block != block || !access.touches_cell()) continue;
    if (SharedTile* tile = tiles[access.buffer]) {
      tile->reads[access.cell % static_cast<int>(tile->reads.size())] += access.reads() ? 1 : 0;
    } else if (access.writes() || access.barriers == barriers) {
      add_cell(access.writes() ? found.written : found.read, cell_of(access));
    }
  }

  for (const Transfer& transfer : trace.transfers) {
    const Access& write = trace.accesses[transfer.write];
    if (write.block == block && write.touches_cell() && tiles[write.buffer] != nullptr &&
        (write.barriers < barriers || (write.barriers == barriers && is_done(cell_of(write)))))
      last_writes[write.buffer][write.cell % last_writes[write.buffer].size()] = &transfer;
  }
  std::vector<const Transfer*> latest;
  for (const std::vector<const Transfer*>& of_tile : last_writes)
    std::ranges::remove_copy(of_tile, std::back_inserter(latest), nullptr);
  for (const Transfer* transfer : latest) {
    const CellId cell = cell_of(trace.accesses[transfer->write]);
    SharedTile& tile = found.tiles[cell.buffer];
    add_origins(timeline, trace, *transfer, tile);
    // The log has an atomic's operand, and only the start of a large struct.
    const Access& write = trace.accesses[transfer->write];
    const Value value = value_of(timeline, write);
    if (!write.accumulates() && value.size() == timeline.buffers[cell.buffer].type.size) {
      tile.values[cell.index % tile.values.size()] = value;
    } else {
      tile.values[cell.index % tile.values.size()] = Value();
    }
  }
  for (auto& [buffer, tile] : found.tiles) {
    if (std::ranges::count(tile.values, 0, &Value::size) > 0) tile.values.clear();
  }
  return found;
}

}  // namespace warpwalk
