// What an interpreter saw of a launch: the order of its accesses, and the reads behind each write.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gpu/model/events.hpp"

namespace warpwalk {

/// A bit for each byte of an access. An access has at most 8, all in one field.
using ByteMask = std::uint8_t;

constexpr ByteMask byte_mask(int first, int count) { return ((1U << count) - 1) << first; }

/// Some bytes of a read. `read` is its index in the log.
struct ReadBytes {
  int read;
  ByteMask bytes;
};

/// The index of a node in `ReadSets`.
using ReadSet = int;

/// Sets of reads that share their parts, so that a running sum costs one node for each term.
class ReadSets {
 public:
  static constexpr ReadSet none = 0;
  /// Stands for any read of global memory that is in no buffer.
  static constexpr ReadSet unknown = 1;

  /// One read, or the union of two earlier sets.
  struct Node {
    int first = none;
    int second = none;  ///< For a read, its bytes negated.

    bool is_read() const { return second < 0; }
    ReadBytes read() const { return {first, static_cast<ByteMask>(-second)}; }
  };

  int size() const { return static_cast<int>(nodes_.size()); }
  const Node& operator[](ReadSet set) const { return nodes_[set]; }

  ReadSet add_read(ReadBytes read) { return add({read.read, -read.bytes}); }
  ReadSet add_union(ReadSet a, ReadSet b) { return add({a, b}); }
  /// After the log is reordered. `indices` has the new index of each access, or -1 for a read that
  /// no write depends on and that was dropped.
  void renumber_reads(std::span<const int> indices);

 private:
  ReadSet add(Node node) {
    nodes_.push_back(node);
    return size() - 1;
  }

  std::vector<Node> nodes_ = {{}, {}};
};

/// Lists the members of sets.
class ReadLister {
 public:
  struct List {
    std::vector<ReadBytes> reads;  ///< Sorted, with each read once.
    bool has_unknown = false;
    bool is_complete = true;
  };

  explicit ReadLister(const ReadSets& sets) : sets_(sets), visits_(sets.size()) {}

  /// Stops after about `most` reads, and then has mainly the latest.
  List list(std::span<const ReadSet> sets, int most = std::numeric_limits<int>::max());
  /// Leaves out what earlier calls have visited since the last `list`, so that all of them together
  /// take linear time.
  List list_new(std::span<const ReadSet> sets, int most = std::numeric_limits<int>::max());

 private:
  const ReadSets& sets_;
  std::vector<int> visits_;  ///< For each node, the last walk that came to it.
  int walk_ = 1;
};

/// The bytes of a write that have one origin. Most writes are a single part.
struct WritePart {
  enum class Effect : std::uint8_t {
    replaces,
    combines,  ///< An atomic whose result also depends on the value before it.
    loses,     ///< An atomic minimum or maximum that left the value as it was.
  };

  int write;  ///< Its index in the log.
  ByteMask bytes;
  Effect effect = Effect::replaces;
  /// `sources` is as many bytes of one read, and they are unchanged.
  bool is_verbatim = false;
  /// The instruction stored nothing but whole values that had been read.
  bool is_copy = false;
  bool is_sum = false;               ///< Nothing but additions led from `sources` to it.
  ReadSet sources = ReadSets::none;  ///< The reads whose values flow into it.
  /// The reads that chose its address, a branch or a side of a select, or those of a source.
  ReadSet deciders = ReadSets::none;
};

/// It belongs to a log that is sorted by block, then thread, then program order.
struct DataFlow {
  struct Detail {
    std::uint64_t bits;  ///< What was read or stored, or an atomic's operand.
    /// Counts the warp instructions that were logged, in the order of their execution.
    int instruction;
    /// A read of what a block that is not in the log wrote earlier in the launch.
    bool follows_other_block = false;
  };

  std::vector<Detail> details;  ///< For each access.
  ReadSets sets;
  std::vector<WritePart> parts;  ///< Sorted by write.
  /// Pairs of reads of one buffer, of which an instruction compared the values, or values computed
  /// from each alone. The lower cell comes first.
  std::vector<std::pair<int, int>> comparisons;

  /// For a probe of `threads` with `count_accesses`, which logs nothing: how often the launch loads
  /// each cell, by global buffer.
  std::map<int, std::vector<std::uint32_t>> read_counts;

  /// False if some blocks did not run, so that the log may lack accesses that the probe selects.
  bool is_exhaustive = true;
  /// The log is of no use: the blocks communicate, or are quick enough to be run in their order.
  /// Probe again with `Search::whole`.
  bool needs_whole_search = false;
  /// A block that ran used an atomic or a volatile access to global memory.
  bool communicates = false;
  /// Each instruction had one lane, so the log does not show what a warp requests at once.
  bool is_lane_at_a_time = false;
  std::string failure;  ///< Why the interpreter could not go on. Empty if it could.

  std::span<const WritePart> parts_of(int write) const;
  /// Whether access `a` happened before `b`. The lanes of one instruction go in ascending order.
  bool precedes(int a, int b) const {
    return std::pair(details[a].instruction, a) < std::pair(details[b].instruction, b);
  }
};

}  // namespace warpwalk
