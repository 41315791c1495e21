// A set of integers, kept as sorted and disjoint ranges.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "gpu/device/watch.hpp"

namespace warpwalk {

class RangeSet {
 public:
  RangeSet() = default;
  explicit RangeSet(const std::vector<KeyRange>& ranges);

  bool empty() const { return ends_.empty(); }
  /// How many integers it holds.
  std::int64_t count() const;
  bool contains(std::int64_t key) const;
  std::vector<KeyRange> ranges() const;
  /// The parts of `range` that it holds.
  std::vector<KeyRange> within(KeyRange range) const;

  void add(KeyRange range);
  void remove(KeyRange range);

 private:
  std::map<std::int64_t, std::int64_t> ends_;  ///< By their beginnings. No two ranges are adjacent.
};

}  // namespace warpwalk
