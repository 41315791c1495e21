// What one block has in its shared arrays, where that was loaded from, and where its results go.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "gpu/analysis/trace.hpp"
#include "gpu/model/range_set.hpp"

namespace warpwalk {

/// Indices, by buffer.
using CellRanges = std::map<int, RangeSet>;

inline void add_cell(CellRanges& cells, CellId cell) {
  cells[cell.buffer].add({cell.index, cell.index + 1});
}

/// One block's shared array. Each vector has an entry for each of its cells.
struct SharedTile {
  std::vector<Value> values;  ///< Empty if the trace does not have them all.
  /// The global cell that its last write came from. Buffer -1 if there were none, or several.
  std::vector<CellId> origins;
  std::vector<std::uint32_t> reads;  ///< In the whole launch.
  CellRanges sources;                ///< All the global cells behind those last writes.
  bool is_copy = true;               ///< Each of those stored a global cell's value, or a constant.
};

struct BlockTiles {
  std::map<int, SharedTile> tiles;  ///< By buffer.
  CellRanges read;                  ///< Global cells, in the step.
  CellRanges written;               ///< Global cells, in the whole launch.
  bool is_cut = false;              ///< The trace ends before the step does, so all is empty.
  bool is_whole = true;             ///< The trace reaches the end of the launch.
};

/// What is the same at each step of a block. Its trace can have millions of accesses, most of them
/// reads of shared memory, which only this has to go through.
struct BlockAccesses {
  BlockAccesses(const Timeline& timeline, const Trace& trace, unsigned of_block);

  unsigned block;
  int barriers = 0;                               ///< Those before its last access in the trace.
  std::vector<std::vector<std::uint32_t>> reads;  ///< By buffer, as `SharedTile::reads`.
  CellRanges written;
  /// By the barriers before them: its reads of global cells, and its transfers to shared ones.
  std::vector<std::vector<int>> global_reads;
  std::vector<std::vector<int>> shared_writes;
};

/// At the end of `step`. Of that step's own writes, only those to cells that pass `is_done` count.
BlockTiles find_block_tiles(const Timeline& timeline, const Trace& trace,
                            const BlockAccesses& accesses, int step,
                            const std::function<bool(CellId)>& is_done);

}  // namespace warpwalk
