// The bytes of a program's allocations at any moment, read from its recording on demand.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "app/sources/recordings/chunks.hpp"
#include "gpu/base/progress.hpp"
#include "gpu/capture/format/writer.hpp"

namespace warpwalk {

/// A time between two calls. They differ by what a launch found that no earlier call had given.
using Moment = int;
constexpr Moment moment_before(int call) { return 2 * call; }
constexpr Moment moment_after(int call) { return 2 * call + 1; }
constexpr int call_of(Moment moment) { return moment / 2; }

/// Once it is filled, threads may share it.
class StoredBytes {
 public:
  static constexpr std::uint64_t page_bytes = format::Writer::page_bytes;

  explicit StoredBytes(const ChunkFile& file) : file_(file) {}

  void add_chunk(const Chunk& data);
  void add_allocation(std::uint64_t size, std::uint8_t fill);
  /// Throws `BadInput` unless the piece is whole pages of an allocation, within one chunk.
  void validate(const format::Piece& piece) const;
  /// Moments must not decrease.
  void add_piece(Moment moment, const format::Piece& piece);

  /// Fills `to` from `offset` on. Throws `BadInput` if the file is damaged there.
  void read(int allocation, Moment moment, std::uint64_t offset, std::span<std::byte> to,
            Progress& progress) const;
  /// `whole` holds the allocation at `from`. Only the pages that differ at `to` are read.
  void advance(int allocation, Moment from, Moment to, std::span<std::byte> whole,
               Progress& progress) const;
  /// Whether any of a piece's pages was given before `moment`.
  bool was_given(const format::Piece& piece, Moment moment) const;

 private:
  struct Data {
    explicit Data(Chunk where) : chunk(std::move(where)) {}

    Chunk chunk;
    mutable std::atomic<bool> is_verified = false;
  };
  struct Given {
    Moment moment;
    format::Piece piece;
  };
  struct History {
    std::uint64_t size;
    std::uint8_t fill;
    std::vector<Given> pieces;
  };

  std::span<const Given> given(int allocation, Moment after, Moment by) const;
  /// Null if no chunk holds all of it.
  const Data* data_of(const format::Piece& piece) const;
  /// Copies the latest version of each page, and returns which pages of `to` had one.
  std::vector<bool> overlay(std::span<const Given> pieces, std::uint64_t offset,
                            std::span<std::byte> to, Progress& progress) const;

  const ChunkFile& file_;
  std::deque<Data> data_;
  std::vector<History> histories_;
};

}  // namespace warpwalk
