// Which value each byte of a warp's local memory is a part of.
#pragma once

#include <vector>

#include "gpu/ptx/walk/values.hpp"

namespace warpwalk::ptx::walk {

/// Offsets count from `local_base`. Bytes that are far in are not followed, and seem unwritten.
class LocalValues {
 public:
  explicit LocalValues(ValueGraph& graph) : graph_(graph) {}

  void store(std::uint64_t offset, int size, Lanes lanes, const LaneNodes& nodes);
  void clear(std::uint64_t offset, std::uint64_t size, Lanes lanes);
  /// Sets the `lanes` of `nodes`: to none where any byte is unwritten, unless `allows_gaps`.
  void load(std::uint64_t offset, int size, Lanes lanes, LaneNodes& nodes,
            bool allows_gaps = false);
  /// The values that have their first byte there.
  LaneNodes nodes_at(std::uint64_t offset) const {
    return offset < bytes_.size() ? bytes_[offset].nodes : LaneNodes();
  }
  void trim(GraphTrimmer& trimmer);

 private:
  struct Byte {
    LaneNodes nodes{};
    std::array<std::uint8_t, warp_size> index{};  ///< Within the value.
  };

  /// The lanes in which the bytes follow each other in one value.
  Lanes consecutive(std::uint64_t offset, int size, Lanes lanes) const;
  /// Those in which they are all of it.
  Lanes whole(std::uint64_t offset, int size, Lanes lanes) const;
  NodeId assemble(std::uint64_t offset, int size, Lanes lanes);

  ValueGraph& graph_;
  std::vector<Byte> bytes_;
};

}  // namespace warpwalk::ptx::walk
