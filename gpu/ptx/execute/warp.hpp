// A running warp: its registers, its local memory, and the groups into which its lanes have parted.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gpu/ptx/observer.hpp"
#include "gpu/ptx/special.hpp"

namespace warpwalk::ptx {

/// Lanes that execute together.
struct Path {
  enum class State : std::uint8_t {
    ready,
    spinning,  ///< It keeps reading memory that does not change, and has let the others go first.
    at_exchange,
    at_barrier,
  };

  Lanes lanes = 0;
  int pc = 0;
  Frame frame;
  int join = -1;  ///< The innermost join that it is to wait at.
  State state = State::ready;
};

/// Where lanes that have parted wait for one another.
struct Join {
  int pc;
  Frame frame;
  Lanes expected;  ///< 0 if this entry is free.
  Lanes arrived;
  int parent;
};

struct Warp : WarpState {
  Lanes live() const { return present & ~exited; }
  /// Begins a block. All storage reads as zeros, so nothing depends on what ran here before.
  void start(bool with_lanes_apart);
  /// Makes room for a routine's frame, which may move the rows.
  void reserve(const Frame& frame, const Routine& routine);
  Registers registers(const Frame& frame, const Kernel& kernel);
  /// Of all that decides what it does next, apart from global and shared memory.
  std::uint64_t hash() const;

  bool has_path(Path::State state) const;
  void wake_spinning();
  /// The join at `pc` for the lanes of a path that are about to part.
  int join_for(const Path& path, int pc);
  /// A path has come to its join.
  void arrive(const Path& path);
  void exit(const Path& path, Lanes lanes);
  /// Lets some lanes that wait at a join go on without the others. False if none wait.
  bool release_join();
  /// Lets lanes go on after the exchange or the barrier that they wait at.
  void resume(Lanes lanes);

  void note_poll() {
    ++polls;
    ++turn_polls;
  }
  bool has_polled_idly() const { return polls >= 16; }
  bool has_polled_long() const { return turn_polls >= 4096; }

  std::vector<Path> paths;         ///< The last one that is ready runs next.
  bool keeps_lanes_apart = false;  ///< Each lane is always a path of its own.
  std::vector<Join> joins;
  std::vector<NarrowRow> narrow;
  std::vector<WideRow> wide;
  std::vector<Lanes> predicates;
  /// A row for each 4 bytes, so that the lanes' accesses to one variable are contiguous.
  std::vector<NarrowRow> local;
  std::array<NarrowRow, special_names.size()> specials;

  // What tells a warp that waits from one that works.
  bool has_work = false;  ///< Its last turn ended because time was up.
  int polls = 0;          ///< Volatile reads and atomics with no effect, since its last write.
  int turn_polls = 0;     ///< The same, since it last let others go first.
  std::uint64_t seen_writes = 0;
  std::uint64_t idle_turns = 0;  ///< Turns since anything wrote global or shared memory.
  std::uint64_t idle_hash = 0;
  bool repeats = false;  ///< It has been in this very state before, and nothing has been written.

 private:
  /// Makes one of the ready paths that are at the same place.
  void merge_paths();
  void complete_if_all_arrived(int join);
};

}  // namespace warpwalk::ptx
