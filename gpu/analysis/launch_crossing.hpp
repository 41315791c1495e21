// Follows the bytes that are wanted after one interpreted launch back to the bytes before it.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "gpu/analysis/observed.hpp"

namespace warpwalk {

struct Crossing {
  /// The interpreter left another value in a cell than the one that the run has.
  struct Disagreement {
    CellId cell;
    Value interpreted;
    Value recorded;
    bool is_rounding;
  };

  std::vector<int>
      writes;          ///< Those that the bytes depend on, as indices of accesses, newest first.
  RangeSet before;     ///< Global bytes whose values from before the launch they depend on.
  RangeSet unwritten;  ///< Shared bytes that were read before anything wrote them.
  /// Where the trace ends because it lacks the block that wrote a cell.
  std::set<int> incomplete_buffers;
  std::optional<Disagreement> disagreement;
  bool has_unknown = false;  ///< They depend on memory that is in no buffer.
  bool has_deciders = false;
  bool is_cut_short = false;
};

struct CrossingQuestion {
  int step;  ///< The bytes are wanted as they are at this step of the launch.
  const RangeSet& wanted;
  int most_writes;
  bool follows_deciders;  ///< As if they were sources.
};

/// The trace holds the blocks that write the wanted bytes.
Crossing cross_launch(RunSource& source, const Trace& trace, const CrossingQuestion& question);

}  // namespace warpwalk
