// The buffers of a recording, which are read from its file on demand.
#pragma once

#include <fmt/core.h>

#include <map>
#include <vector>

#include "app/sources/recordings/chunks.hpp"
#include "app/sources/recordings/layout.hpp"
#include "gpu/device/device.hpp"
#include "gpu/model/range_set.hpp"

namespace warpwalk {

/// Call its functions only for a buffer that has cells at that step.
struct FileArchive {
  explicit FileArchive(const std::string& path) : file(path) {}

  /// Above 0. If it is equal at two steps, so are the bytes.
  std::uint64_t version(int step, int buffer) const { return steps[step].at(buffer).place; }

  void fetch(int step, int buffer, Device& device, unsigned char* to, Progress& progress) const {
    const Chunk& chunk = steps[step].at(buffer);
    const Unpacking& unpacking = unpackings[buffer];
    std::string storage;
    double done = 0;
    const bool valid = file.read(chunk, unpacking.stride, [&](std::string_view piece) {
      progress.report("Reading the recording", done / static_cast<double>(chunk.size));
      const std::string_view cells = unpacking.unpack(piece, storage);
      device.upload(to, cells.data(), cells.size());
      to += cells.size();
      done += static_cast<double>(piece.size());
    });
    if (!valid)
      file.refuse(fmt::format(
          "{} at step {} fails its checksum. The file is damaged there, or has been overwritten",
          unpacking.info.name, step));
  }

  ChunkFile file;
  std::vector<Unpacking> unpackings;        ///< By buffer.
  std::vector<std::map<int, Chunk>> steps;  ///< The cells of each buffer that a step has.
  std::map<std::pair<int, int>, RangeSet> written_fills;  ///< By step and buffer.
};

}  // namespace warpwalk
