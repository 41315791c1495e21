// Derives each write's sources from the reads that its thread still has in hand.
//
// The trace sees memory and shuffles, not registers, so "in hand" is inferred. A read stays in hand
// until a barrier after it was copied somewhere or the thread replaced a cell that it had read, or
// until the thread reads back the result that it made of it. A shuffle brings over what the other
// lane has in hand, and a ballot what all have.
#include "gpu/analysis/trace.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <tuple>

namespace warpwalk {
namespace {

/// A thread that reads more than this between writes has the oldest of them forgotten.
constexpr std::size_t most_in_hand = 2048;

class WarpWalker {
 public:
  WarpWalker(const Timeline& timeline, Trace& trace)
      : timeline_(timeline), trace_(trace), log_(trace.accesses) {}

  /// Walks the lanes of one warp, whose accesses are [begin, end), in step at each shuffle.
  void walk(int begin, int end) {
    for (Lane& lane : lanes_) lane.reset();
    for (int at = end - 1; at >= begin; --at) {
      Lane& lane = lanes_[log_[at].thread % warp_size];
      if (lane.end == 0) lane.end = at + 1;
      lane.next = at;
    }
    for (;;) {
      int turn = std::numeric_limits<int>::max();
      for (Lane& lane : lanes_) {
        run_to_shuffle(lane);
        if (lane.next < lane.end) turn = std::min<int>(turn, log_[lane.next].warp_syncs);
      }
      if (turn == std::numeric_limits<int>::max()) return;
      shuffle(turn);
    }
  }

 private:
  struct Lane {
    int next = 0;
    int end = 0;
    int barriers = 0;
    int last_shuffle = -1;
    std::vector<int> in_hand;
    std::vector<int> spent;     ///< Used up since the last barrier.
    std::vector<int> computed;  ///< The transfers whose results it has not read back.

    void reset() {
      next = end = barriers = 0;
      last_shuffle = -1;
      in_hand.clear();
      spent.clear();
      computed.clear();
    }

    void forget(const std::vector<int>& reads) {
      std::erase_if(in_hand,
                    [&](int read) { return std::ranges::find(reads, read) != reads.end(); });
    }
  };

  static bool same_bits(const Access& a, const Access& b) {
    return std::memcmp(a.value, b.value, sizeof a.value) == 0;
  }

  void run_to_shuffle(Lane& lane) {
    for (; lane.next < lane.end; ++lane.next) {
      const Access& access = log_[lane.next];
      if (access.barriers != lane.barriers) {
        lane.barriers = access.barriers;
        lane.forget(lane.spent);
        lane.spent.clear();
      }
      if (access.crosses_lanes()) return;
      if (access.reads()) read(lane);
      if (access.writes()) write(lane);
    }
  }

  void shuffle(int turn) {
    std::array<std::vector<int>, warp_size> offered;
    for (int lane = 0; lane < warp_size; ++lane) offered[lane] = lanes_[lane].in_hand;
    std::vector<int> from_all;
    for (const std::vector<int>& reads : offered)
      from_all.insert(from_all.end(), reads.begin(), reads.end());
    for (Lane& lane : lanes_) {
      if (lane.next == lane.end || log_[lane.next].warp_syncs != turn) continue;
      const Access& crossing = log_[lane.next];
      for (const int read : crossing.kind == AccessKind::vote ? from_all : offered[crossing.cell]) {
        if (std::ranges::find(lane.in_hand, read) == lane.in_hand.end())
          lane.in_hand.push_back(read);
      }
      lane.last_shuffle = lane.next++;
    }
  }

  void read(Lane& lane) {
    const Access& access = log_[lane.next];
    std::erase_if(lane.computed, [&](int made) {
      const Access& result = log_[trace_.transfers[made].write];
      if (cell_of(result) != cell_of(access)) return false;
      if (same_bits(result, access)) lane.forget(trace_.transfers[made].sources);
      return true;
    });
    if (lane.in_hand.size() >= most_in_hand) {
      lane.in_hand.erase(lane.in_hand.begin(), lane.in_hand.begin() + most_in_hand / 2);
    }
    lane.in_hand.push_back(lane.next);
  }

  /// The latest read with the write's type and bits: in the same buffer and in another cell, if
  /// there is a choice. What was read before a shuffle has likely been mixed with other values.
  int find_original(const Lane& lane, const Access& write) const {
    const std::string& type = timeline_.buffers[write.buffer].type.name;
    int best = -1;
    int best_rank = 0;
    for (const int at : lane.in_hand) {
      const Access& read = log_[at];
      if (read.thread != write.thread || at < lane.last_shuffle || !same_bits(read, write) ||
          timeline_.buffers[read.buffer].type.name != type) {
        continue;
      }
      const int rank = read.buffer != write.buffer ? 2 : read.cell != write.cell ? 3 : 1;
      if (rank >= best_rank) std::tie(best, best_rank) = std::pair(at, rank);
    }
    return best;
  }

  void write(Lane& lane) {
    const Access& access = log_[lane.next];
    const bool adds = access.kind == AccessKind::update || access.kind == AccessKind::atomic_add;
    Transfer transfer{lane.next, false, {}};
    if (const int original = adds ? -1 : find_original(lane, access); original >= 0) {
      transfer = {lane.next, true, {original}};
    } else {
      // A cell whose value has been moved elsewhere is being replaced, not computed from itself.
      std::ranges::copy_if(lane.in_hand, std::back_inserter(transfer.sources), [&](int read) {
        return cell_of(log_[read]) != cell_of(access) ||
               std::ranges::find(lane.spent, read) == lane.spent.end();
      });
    }
    const bool replaces_own = std::ranges::any_of(
        lane.in_hand, [&](int read) { return cell_of(log_[read]) == cell_of(access); });
    if (replaces_own) {
      lane.spent = lane.in_hand;
    } else if (transfer.copied) {
      lane.spent.insert(lane.spent.end(), transfer.sources.begin(), transfer.sources.end());
    } else if (lane.computed.size() < most_in_hand) {
      lane.computed.push_back(static_cast<int>(trace_.transfers.size()));
    }
    trace_.transfers.push_back(std::move(transfer));
  }

  const Timeline& timeline_;
  Trace& trace_;
  const std::vector<Access>& log_;
  std::array<Lane, warp_size> lanes_;
};

}  // namespace

Value value_of(const Timeline& timeline, const Access& access) {
  return {access.value,
          std::min<int>(timeline.buffers[access.buffer].type.size, sizeof access.value)};
}

Trace make_trace(const Timeline& timeline, int stage, std::vector<Access> log) {
  std::ranges::stable_sort(log, {}, [](const Access& a) { return std::pair(a.block, a.thread); });
  Trace trace{.stage = stage, .accesses = std::move(log)};
  const std::vector<Access>& accesses = trace.accesses;
  const auto warp_of = [&](int at) {
    return std::pair(accesses[at].block, accesses[at].thread / warp_size);
  };
  WarpWalker walker(timeline, trace);
  for (int begin = 0, end = 0; begin < std::ssize(accesses); begin = end) {
    while (end < std::ssize(accesses) && warp_of(end) == warp_of(begin)) ++end;
    walker.walk(begin, end);
  }
  std::ranges::sort(trace.transfers, {}, [&](const Transfer& transfer) {
    const Access& write = accesses[transfer.write];
    return std::tuple(write.barriers, write.warp_syncs, transfer.write);
  });
  return trace;
}

}  // namespace warpwalk
