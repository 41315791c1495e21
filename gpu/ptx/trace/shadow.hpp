// The origins of what a followed warp holds: its registers, its local memory, and its open
// branches.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "gpu/ptx/trace/origin.hpp"

namespace warpwalk::ptx {

/// Most registers depend on no read, and take no memory or time.
class RegisterOrigins {
 public:
  using Origins = std::array<Origin, warp_size>;

  /// One register, found once for all its lanes.
  struct View {
    Lanes tracked = 0;
    const Origins* origins = nullptr;

    const Origin& operator[](int lane) const {
      static constexpr Origin empty;
      return has_lane(tracked, lane) ? (*origins)[lane] : empty;
    }
  };

  /// The lanes in which it may have an origin.
  Lanes tracked(const Frame& frame, Operand operand) const {
    const Row* row = find(frame, operand);
    return row == nullptr ? 0 : row->tracked;
  }
  View view(const Frame& frame, Operand operand) const {
    const Row* row = find(frame, operand);
    return row == nullptr ? View() : View{row->tracked, row->origins.get()};
  }
  const Origin& get(const Frame& frame, Operand operand, int lane) const {
    return view(frame, operand)[lane];
  }
  void set(const Frame& frame, Operand operand, int lane, const Origin& origin);
  /// The origins of a register's lanes, of which the caller then sets `lanes`.
  Origins& assign(const Frame& frame, Operand operand, Lanes lanes);
  void clear(const Frame& frame, Operand operand, Lanes lanes);
  void clear_frame(const Frame& frame, const Routine& routine, Lanes lanes);

  std::size_t bytes() const { return stored_rows_ * sizeof(Origins); }

 private:
  struct Row {
    Lanes tracked = 0;
    std::unique_ptr<Origins> origins;
  };

  const Row* find(const Frame& frame, Operand operand) const {
    if (!operand.is_register()) return nullptr;
    const std::vector<Row>& bank = banks_[static_cast<int>(operand.bank)];
    return frame.row_of(operand) < bank.size() ? &bank[frame.row_of(operand)] : nullptr;
  }

  std::array<std::vector<Row>, stacked_banks> banks_;
  std::size_t stored_rows_ = 0;
};

/// The origins of memory that is in no buffer. A value passes through it as through a register.
class MemoryOrigins {
 public:
  struct Byte {
    ByteOrigin origin;
    ReadSet deciders = ReadSets::none;
  };

  MemoryOrigins() = default;
  /// `unwritten` is the origin of what the followed threads have not written.
  explicit MemoryOrigins(ReadSet unwritten) : unwritten_(unwritten) {}

  Byte get(std::uint64_t address);
  void set(std::uint64_t address, const Byte& byte);

  std::size_t bytes() const { return pages_.size() * sizeof(Page); }

 private:
  static constexpr std::uint64_t page_size = 64;
  using Page = std::array<Byte, page_size>;

  Page* find(std::uint64_t page);

  ReadSet unwritten_ = ReadSets::none;
  std::unordered_map<std::uint64_t, Page> pages_;
  std::uint64_t last_number_ = ~0ULL;
  Page* last_page_ = nullptr;
};

/// The same for the local memory of a warp. Its lanes nearly always use one address, so they lie
/// side by side.
class LocalOrigins {
 public:
  static constexpr std::uint64_t word_size = Origin::most_bytes;

  struct Word {
    struct Lane {
      std::array<ByteOrigin, word_size> origins;
      std::array<ReadSet, word_size> deciders{};
    };

    std::array<Lanes, word_size> tracked{};  ///< By byte: the lanes whose entries count.
    std::array<Lane, warp_size> lanes;
  };

  /// Null if no lane has had an origin there.
  Word* find(std::uint64_t address);
  Word& at(std::uint64_t address);

  MemoryOrigins::Byte get(std::uint64_t address, int lane);
  void set(std::uint64_t address, int lane, const MemoryOrigins::Byte& byte);

  bool is_empty() const { return words_.empty(); }
  std::size_t bytes() const { return words_.size() * sizeof(Word); }

 private:
  std::unordered_map<std::uint64_t, Word> words_;
  /// The latest answers of `find`. No local address has the word number 0.
  std::array<std::pair<std::uint64_t, Word*>, 64> recent_{};
};

/// A set of addresses. A few blocks use little of a large buffer, so it is kept in pages.
class ByteSet {
 public:
  void add(std::uint64_t address, int width);
  bool has_any(std::uint64_t address, int width) const;

 private:
  static constexpr std::uint64_t page_size = 4096;

  std::unordered_map<std::uint64_t, std::bitset<page_size>> pages_;
};

/// For each lane, the reads that chose the branches whose paths have not yet met again.
class OpenBranches {
 public:
  Lanes lanes() const { return lanes_; }
  ReadSet deciders(int lane) const {
    return has_lane(lanes_, lane) ? stacks_[lane].back().deciders : ReadSets::none;
  }

  /// `deciders` includes those of the branches around it. `join` is -1 for the function's end.
  void open(int lane, int depth, int join, ReadSet deciders);
  /// Closes the branches that join here, and those of the functions that have returned.
  void arrive(Lanes lanes, int depth, int pc);

 private:
  struct Branch {
    int depth;
    int join;
    ReadSet deciders;
  };

  Lanes lanes_ = 0;
  std::array<std::vector<Branch>, warp_size> stacks_;
};

struct WarpOrigins {
  RegisterOrigins registers;
  LocalOrigins local;
  OpenBranches branches;
};

}  // namespace warpwalk::ptx
