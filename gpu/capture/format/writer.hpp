// Writes a recording of version 2. Each finished call is in the file, whatever happens later.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/capture/format/calls.hpp"

namespace warpwalk::format {

constexpr std::uint32_t version = 2;

/// One thread at a time may use it, and several processes may each have one for the same file.
/// It never throws after its constructor: at the size limit or on
/// a full disk it adds a `Note` and stops, and `is_full` says so.
class Writer {
 public:
  /// Bytes are compared and stored in pages of this size, from their allocation's start.
  static constexpr std::uint64_t page_bytes = 1 << 16;
  static constexpr std::uint64_t most_data_chunk_bytes = 16 * page_bytes;

  /// Makes a file with only a head. Throws `BadInput` if it cannot.
  static void create(const std::string& path, const Head& head);
  /// Appends to such a file, after its last complete chunk. Throws `BadInput` if it cannot.
  Writer(const std::string& path, std::uint64_t most_bytes);
  ~Writer();

  /// `Output`, `Failure`, `Note` and `End` are written even when it is full, if the disk allows.
  void add(const Call& call);
  /// For a launch that is about to run, in case that its process does not live to `add` it.
  void announce(const Launch& launch);
  /// Adds those, as they were announced, once their processes have ended.
  void add_unfinished_launches();
  /// Returns the allocation's number.
  int allocate(const Allocate& allocation);
  /// Returns the module's number.
  int add_module(std::string_view ptx);
  /// The text of a source file. A `Place::file` is the `file_id` of its path.
  void add_file(std::string_view path, std::string_view text);
  /// A chunk of another kind, which is written even when it is full.
  void add_text(std::string_view kind, std::string_view contents);
  /// Stores the pages of `bytes` that have changed, and appends their pieces. `offset` is a
  /// multiple of `page_bytes`, and so is the size unless it reaches the allocation's end.
  void save(int allocation, std::uint64_t offset, std::span<const std::byte> bytes,
            std::vector<Piece>& pieces);

  bool is_full() const;
  /// These include what other processes have added.
  std::uint64_t size() const;
  std::int64_t launches() const;
  std::vector<std::string> notes() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warpwalk::format
