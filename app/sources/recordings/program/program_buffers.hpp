// Divides a recorded program's memory into named, typed buffers.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "app/sources/recordings/layout.hpp"
#include "app/sources/recordings/program/pooled_arrays.hpp"

namespace warpwalk {

/// An access names its buffer in 16 bits.
constexpr int most_program_buffers = 30'000;

/// The bytes of an allocation that a buffer shows.
struct BufferRange {
  int buffer;
  int length;  ///< In cells.
  std::uint64_t begin;
  std::uint64_t end;
  Lifetime life;
};

struct DeclaredShared {
  int buffer;
  int offset;  ///< From the start of the block's shared memory.
  int bytes;   ///< 0 if the launch gives its size.
};

/// A buffer of points whose coordinates are taken from the cells of another.
struct DerivedPoints {
  int buffer;
  Unpacking unpacking;
};

struct ProgramBuffers {
  /// Throws `BadInput` if `shown_as` names no buffer, or does not suit one.
  ProgramBuffers(const ProgramRecording& recording,
                 const std::map<std::string, std::string>& shown_as);

  /// Where a buffer in global memory gets its bytes.
  struct Home {
    int allocation;
    int source;  ///< Itself, unless it has the coordinates of another buffer's points.
    std::uint64_t offset;
  };

  std::vector<BufferInfo> infos;
  /// An own lab's `Run` has declared the first ones. They have no `homes`, and their `ranges` are
  /// those that they were allocated with.
  int lab_buffers = 0;
  std::map<int, Home> homes;                     ///< By buffer.
  std::vector<std::vector<BufferRange>> ranges;  ///< By allocation; sorted.
  std::map<const RecordedKernel*, std::vector<DeclaredShared>> shared;
  std::map<int, DerivedPoints> points;  ///< By the buffer that they come from.
  std::multimap<int, int> replaced;     ///< By call: a buffer whose memory another one takes there.
  std::vector<std::string> notes;

  /// Those that have any byte of [begin, end) at a call. They are sorted and disjoint.
  std::vector<BufferRange> overlapping(int call, int allocation, std::uint64_t begin = 0,
                                       std::uint64_t end = UINT64_MAX) const;
};

}  // namespace warpwalk
