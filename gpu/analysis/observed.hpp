// What the walks backwards and forwards share. They go by bytes and by the order of execution.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "gpu/analysis/provenance.hpp"
#include "gpu/model/data_flow.hpp"
#include "gpu/model/range_set.hpp"

namespace warpwalk {

/// The field that holds all of these bytes of a cell. -1 if none does, or if the cell is one
/// number.
int field_of(const CellType& type, std::int64_t offset, std::int64_t size);

/// Numbers the bytes of all buffers, so that a `RangeSet` can hold any of them.
class ByteKeys {
 public:
  /// Bytes that a copy or a fill moves. `from` is empty for the host's, and for a fill.
  struct Move {
    KeyRange to;
    KeyRange from;
  };

  explicit ByteKeys(const Timeline& timeline) : timeline_(timeline) {}

  static std::int64_t key(int buffer, std::int64_t offset) {
    return (std::int64_t{buffer} << offset_bits) + offset;
  }
  static KeyRange of_buffer(int buffer) { return {key(buffer, 0), key(buffer + 1, 0)}; }
  KeyRange of(CellId cell) const;
  KeyRange of(const Access& access) const;
  /// With no padding.
  RangeSet of_fields(CellId cell) const;
  void add(RangeSet& set, const Access& access, ByteMask bytes) const;
  /// The bytes of an access that are in `set`.
  ByteMask mask_in(const RangeSet& set, const Access& access) const;

  CellId cell_at(std::int64_t key) const;
  /// The cells that have any of these bytes, which are of one buffer.
  std::vector<CellId> cells_of(KeyRange bytes) const;
  KeyRange cell_keys_of(KeyRange bytes) const;

  /// Renames the bytes of `set` for a swap. For a resize, it removes and returns those that are
  /// cut.
  RangeSet apply(const Change& change, RangeSet& set) const;

  /// What a stage's copies do to the bytes of `set` that they write, or that they read.
  static std::vector<Move> moves_to(const Stage& stage, const RangeSet& set);
  static std::vector<Move> moves_from(const Stage& stage, const RangeSet& set);

 private:
  static constexpr int offset_bits = 47;

  const Timeline& timeline_;
};

/// Expands the writes of one trace.
class WriteDescriber {
 public:
  WriteDescriber(const Timeline& timeline, const Trace& trace)
      : timeline_(timeline), trace_(trace), lister_(trace.flow->sets) {}

  /// With `is_source`, only the reads that pass it are listed as sources, and no deciders are.
  Write describe(int write, const std::function<bool(int read)>& is_source = {});

 private:
  Read describe_read(int index) const;

  const Timeline& timeline_;
  const Trace& trace_;
  ReadLister lister_;
};

/// A write for each cell that a copy within the device changes, up to `most`.
std::vector<Write> describe_copy(RunSource& source, const Stage& stage, const ByteKeys::Move& move,
                                 std::int64_t most);

/// Why a chain stops at a stage. `trace` is null, or has a failure.
std::string untraced_gap(const Stage& stage, const Trace* trace);
std::string fan_out_gap(int step);

}  // namespace warpwalk
