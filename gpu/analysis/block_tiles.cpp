// Keeps the last write to each shared cell, and lists the global reads behind it.
#include "gpu/analysis/block_tiles.hpp"

#include <algorithm>
#include <iterator>
#include <string>

#include "gpu/model/data_flow.hpp"

namespace warpwalk {
namespace {

SharedTile empty_tile(const BufferInfo& info, const std::vector<std::uint32_t>& reads) {
  const std::string fill(info.type.size, static_cast<char>(unwritten_byte));
  Value unwritten(fill.data(), info.type.size);
  unwritten.mark_unwritten();
  return {std::vector(reads.size(), unwritten), std::vector<CellId>(reads.size()), reads, {}};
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

BlockAccesses::BlockAccesses(const Timeline& timeline, const Trace& trace, unsigned of_block)
    : block(of_block), reads(timeline.buffers.size()) {
  for (const BufferUse& use : timeline.stages[trace.stage].uses) {
    if (use.shared && use.length > 0) reads[use.buffer].resize(use.length);
  }
  const auto add = [](std::vector<std::vector<int>>& lists, const Access& access, int entry) {
    lists.resize(std::max<std::size_t>(lists.size(), access.barriers + 1));
    lists[access.barriers].push_back(entry);
  };
  for (int index = 0; index < std::ssize(trace.accesses); ++index) {
    const Access& access = trace.accesses[index];
    if (access.block != block) continue;
    barriers = std::max<int>(barriers, access.barriers);
    if (!access.touches_cell()) continue;
    if (std::vector<std::uint32_t>& counts = reads[access.buffer]; !counts.empty()) {
      counts[access.cell % static_cast<int>(counts.size())] += access.reads() ? 1 : 0;
    } else if (access.writes()) {
      add_cell(written, cell_of(access));
    } else {
      add(global_reads, access, index);
    }
  }
  for (int index = 0; index < std::ssize(trace.transfers); ++index) {
    const Access& write = trace.accesses[trace.transfers[index].write];
    if (write.block == block && write.touches_cell() && !reads[write.buffer].empty())
      add(shared_writes, write, index);
  }
}

BlockTiles find_block_tiles(const Timeline& timeline, const Trace& trace,
                            const BlockAccesses& accesses, int step,
                            const std::function<bool(CellId)>& is_done) {
  const int barriers = timeline.barriers_before(step);
  if (trace.truncated && accesses.barriers <= barriers) return {.is_cut = true, .is_whole = false};
  BlockTiles found{.written = accesses.written, .is_whole = !trace.truncated};
  if (barriers < std::ssize(accesses.global_reads)) {
    for (const int read : accesses.global_reads[barriers])
      add_cell(found.read, cell_of(trace.accesses[read]));
  }
  std::vector<std::vector<const Transfer*>> last_writes(accesses.reads.size());
  std::size_t cells_left = 0;
  for (int buffer = 0; buffer < std::ssize(accesses.reads); ++buffer) {
    const std::vector<std::uint32_t>& reads = accesses.reads[buffer];
    if (reads.empty()) continue;
    found.tiles[buffer] = empty_tile(timeline.buffers[buffer], reads);
    last_writes[buffer].resize(reads.size());
    cells_left += reads.size();
  }
  const int last = std::min(barriers, static_cast<int>(accesses.shared_writes.size()) - 1);
  for (int passed = last; passed >= 0 && cells_left > 0; --passed) {
    const std::vector<int>& writes = accesses.shared_writes[passed];
    for (auto index = writes.rbegin(); index != writes.rend(); ++index) {
      const Access& write = trace.accesses[trace.transfers[*index].write];
      const Transfer*& latest =
          last_writes[write.buffer][write.cell % last_writes[write.buffer].size()];
      if (latest != nullptr || (passed == barriers && !is_done(cell_of(write)))) continue;
      latest = &trace.transfers[*index];
      --cells_left;
    }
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
