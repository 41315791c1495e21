// Two ways for a source to find the cells that hold the fill although something wrote them.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "gpu/model/run_source.hpp"

namespace warpwalk {

/// `refilled` gives the same run with another fill. It is called only if a cell is in doubt.
RangeSet find_fills_by_refilling(RunSource& source, const std::function<RunSource&()>& refilled,
                                 const Position& at, int buffer);

/// Interprets the launches that may have written a buffer, each at most once. It is for a run whose
/// buffers are never swapped or resized, and whose views outlast `observe`.
class FillWrites {
 public:
  RangeSet find(RunSource& source, const Position& at, int buffer);

 private:
  /// By buffer and by the barriers before the write: the cells in which the fill was stored.
  using Stored = std::map<std::pair<int, int>, RangeSet>;

  const Stored& of_launch(RunSource& source, int index);

  std::map<int, Stored> launches_;
};

}  // namespace warpwalk
