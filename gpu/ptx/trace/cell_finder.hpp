// Logs the accesses to chosen cells, with no data flow, so that many blocks can be searched.
#pragma once

#include <vector>

#include "gpu/model/range_set.hpp"
#include "gpu/ptx/trace/access_log.hpp"

namespace warpwalk::ptx {

class CellFinder final : public Observer {
 public:
  CellFinder(const Probe& probe, AccessLog& log);

  /// The `cell_key`s of the probe's global cells to which it has seen no write.
  const RangeSet& unwritten() const { return unwritten_; }
  /// The blocks that own the probe's shared cells.
  const RangeSet& owners() const { return owners_; }

  void compute(const Executed& done) override;
  void access(const Executed& done, const MemoryAccess& access) override;

 private:
  bool may_touch(std::uint64_t begin, std::uint64_t end) const;

  AccessLog& log_;
  bool writes_only_;
  bool fills_only_;
  RangeSet cells_;
  RangeSet unwritten_;
  RangeSet owners_;
  std::vector<KeyRange> addresses_;  ///< Of the cells; sorted and disjoint.
};

}  // namespace warpwalk::ptx
