// Appends checksummed chunks to a file that other processes append to as well.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace warpwalk::format {

/// A chunk as it is in the file.
std::string chunk_bytes(std::string_view kind, std::string_view contents);

class ChunkAppender {
 public:
  /// Where a chunk's contents are in the file.
  struct Contents {
    std::uint64_t at;
    std::uint64_t size;
  };

  /// Gets each chunk of the file once, with at least its first 48 bytes.
  using Visit = std::function<void(std::string_view kind, std::string_view start, Contents)>;

  /// The file must begin with `signature`. Throws `BadInput` if it does not, or cannot be opened.
  ChunkAppender(const std::string& path, std::string_view signature, Visit visit);
  ChunkAppender(const ChunkAppender&) = delete;
  ChunkAppender& operator=(const ChunkAppender&) = delete;
  ~ChunkAppender();

  /// Excludes other processes, visits what they have added, and removes a chunk that one of them
  /// left unfinished.
  void lock();
  void unlock() const;

  /// Needs the lock. Returns the offset of the contents in the file. If it fails, the file is as it
  /// was, and `errno` has the cause.
  std::optional<std::uint64_t> append(std::string_view kind, std::string_view contents);
  std::string read(Contents contents) const;
  std::uint64_t size() const { return end_; }

 private:
  int file_;
  std::uint64_t end_;
  std::uint64_t most_file_bytes_ = 0;
  Visit visit_;
};

}  // namespace warpwalk::format
