// Gets traces by running a launch again with a probe, and caches the recent ones.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <vector>

#include "gpu/analysis/trace.hpp"
#include "gpu/model/run_source.hpp"

namespace warpwalk {

/// Sorts ranges, and merges those that overlap or are adjacent.
std::vector<KeyRange> merged(std::vector<KeyRange> ranges);

inline KeyRange cell_range(int buffer, int first, int count) {
  return {cell_key(buffer, first), cell_key(buffer, first) + count};
}

/// A small launch is always traced in full. Each function returns null for a stage with no trace.
class Tracer {
 public:
  enum class Interest : std::uint8_t {
    touches,     ///< The warps that read or write the cells.
    writes,      ///< The warps that write them; whole blocks if their warps communicate.
    all_writes,  ///< Like `writes`, with no block left out of the search.
    spread,      ///< Like `writes`, but also the warps that read them.
  };

  explicit Tracer(RunSource& source) : source_(source) {}

  RunSource& source() const { return source_; }

  /// All accesses of the threads that `interest` selects for `cells`.
  std::shared_ptr<const Trace> of_cells(int stage, std::vector<KeyRange> cells, Interest interest);
  std::shared_ptr<const Trace> of_block(int stage, std::int64_t block);
  /// The same, with the lanes of each warp in step, as memory counters need them.
  std::shared_ptr<const Trace> of_block_in_lockstep(int stage, std::int64_t block);
  /// The warps of these threads, which are numbered across the grid.
  std::shared_ptr<const Trace> of_threads(int stage, std::vector<KeyRange> threads);

 private:
  struct Remembered {
    int stage;
    Probe probe;
    Interest interest;
    std::shared_ptr<const Trace> trace;
  };

  /// Null if the launch is not small.
  std::shared_ptr<const Trace> of_small_launch(int stage);
  std::shared_ptr<const Trace> get(int stage, Probe probe, Interest interest);
  std::shared_ptr<Trace> follow(int stage, const Probe& probe);
  std::shared_ptr<Trace> find_and_follow(int stage, const Probe& probe, Interest interest);

  RunSource& source_;
  std::list<Remembered> recent_;  ///< Most recently used first.
  std::size_t remembered_accesses_ = 0;
};

}  // namespace warpwalk
