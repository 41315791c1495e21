// A recording's file as a row of checksummed chunks. docs/recordings.md has the format.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace warpwalk {

struct Chunk {
  std::string kind;
  std::uint64_t place;  ///< Of its contents, in the file.
  std::uint64_t size;
};

/// It reads only what it is asked for, and may be shared between threads.
class ChunkFile {
 public:
  /// Throws `BadInput` if it is no recording, or a newer one.
  explicit ChunkFile(const std::string& path);

  /// Nothing at the end of the file, or where the rest of it is cut short or damaged.
  std::optional<Chunk> next();
  /// Why `next` stopped early; empty if it did not.
  const std::string& trouble() const { return trouble_; }

  /// Hands over a chunk in pieces of whole `unit`s, and then gives whether its checksum agrees.
  bool read(const Chunk& chunk, std::size_t unit,
            const std::function<void(std::string_view)>& take) const;

  /// Hands over the whole file as it was opened, even if it has since been replaced or removed.
  void read_all(const std::function<void(std::string_view)>& take) const;

  /// Throws `BadInput` with "NAME: `cause`".
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  /// It is shorter than `size` at the file's end.
  std::string bytes_at(std::uint64_t place, std::size_t size) const;

  std::string name_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::uint64_t size_ = 0;
  std::uint64_t next_ = 0;
  std::string trouble_;
};

}  // namespace warpwalk
