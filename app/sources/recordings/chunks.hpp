// A recording's file as a sequence of checksummed chunks. See docs/recording-format.md.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace warpwalk {

struct Chunk {
  std::string kind;
  std::uint64_t place;  ///< The offset of its contents in the file.
  std::uint64_t size;
};

/// It reads only on demand, and may be shared between threads.
class ChunkFile {
 public:
  /// Throws `BadInput` if the file is not a recording, or has a newer format.
  explicit ChunkFile(const std::string& path);

  int version() const { return version_; }
  /// How far into the file a chunk is, from 0 to 1.
  double share_before(const Chunk& chunk) const {
    return static_cast<double>(chunk.place) / static_cast<double>(size_);
  }

  /// `nullopt` at the end of the file, or where the rest is truncated or damaged.
  std::optional<Chunk> next();
  /// Why `next` stopped early; empty if it did not.
  const std::string& problem() const { return problem_; }

  /// Passes a chunk to `take` in multiples of `unit` bytes. Returns whether its checksum is
  /// correct.
  bool read(const Chunk& chunk, std::size_t unit,
            const std::function<void(std::string_view)>& take) const;

  /// `nullopt` if it is larger than `most_bytes`, or fails its checksum.
  std::optional<std::string> contents(const Chunk& chunk, std::uint64_t most_bytes) const;

  /// Copies bytes with no check. Returns false if the file no longer has them.
  bool copy(std::uint64_t place, std::span<std::byte> to) const;

  /// Passes the whole file to `take` as it was opened, even if it has since been replaced or
  /// removed.
  void read_all(const std::function<void(std::string_view)>& take) const;

  /// Throws `BadInput` with "NAME: `cause`".
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  /// At the end of the file, the result is shorter than `size`.
  std::string bytes_at(std::uint64_t place, std::size_t size) const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  int version_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t next_ = 0;
  std::string problem_;
};

}  // namespace warpwalk
