// Derives each write's sources from the live reads of its thread.
//
// The trace sees memory and shuffles but not registers, so it infers which reads are live. A read
// is no longer live once the thread has read back a result computed from it. It also ends at the
// next barrier after it was copied somewhere, or after the thread overwrote any cell that it had
// read. A shuffle adds the live reads of the source lane, and a ballot adds those of all lanes.
#include "gpu/analysis/trace.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <tuple>

namespace warpwalk {
namespace {

/// If a thread has this many live reads, the older half is dropped.
constexpr std::size_t most_live_reads = 2048;

class WarpWalker {
 public:
  WarpWalker(const Timeline& timeline, Trace& trace)
      : timeline_(timeline), trace_(trace), log_(trace.accesses) {}

  /// Walks the lanes of one warp, whose accesses are [begin, end). They synchronize at each
  /// shuffle.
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
    std::vector<int> live_reads;
    std::vector<int> expiring;  ///< Reads that stop being live at the next barrier.
    std::vector<int> computed;  ///< The transfers whose results the lane has not read back.

    void reset() {
      next = end = barriers = 0;
      last_shuffle = -1;
      live_reads.clear();
      expiring.clear();
      computed.clear();
    }

    void forget(const std::vector<int>& reads) {
      std::erase_if(live_reads,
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
        lane.forget(lane.expiring);
        lane.expiring.clear();
      }
      if (access.crosses_lanes()) return;
      if (access.reads()) read(lane);
      if (access.writes()) write(lane);
    }
  }

  void shuffle(int turn) {
    std::array<std::vector<int>, warp_size> offered;
    for (int lane = 0; lane < warp_size; ++lane) offered[lane] = lanes_[lane].live_reads;
    std::vector<int> from_all;
    for (const std::vector<int>& reads : offered)
      from_all.insert(from_all.end(), reads.begin(), reads.end());
    for (Lane& lane : lanes_) {
      if (lane.next == lane.end || log_[lane.next].warp_syncs != turn) continue;
      const Access& crossing = log_[lane.next];
      for (const int read : crossing.kind == AccessKind::vote ? from_all : offered[crossing.cell]) {
        if (std::ranges::find(lane.live_reads, read) == lane.live_reads.end())
          lane.live_reads.push_back(read);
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
    if (lane.live_reads.size() >= most_live_reads) {
      lane.live_reads.erase(lane.live_reads.begin(), lane.live_reads.begin() + most_live_reads / 2);
    }
    lane.live_reads.push_back(lane.next);
  }

  /// Finds the latest live read with the same type and bits as the write, preferably of another
  /// cell of the same buffer. Reads before a shuffle are skipped: their values have probably been
  /// combined with others.
  int find_original(const Lane& lane, const Access& write) const {
    const std::string& type = timeline_.buffers[write.buffer].type.name;
    int best = -1;
    int best_rank = 0;
    for (const int at : lane.live_reads) {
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
      // If the cell's old value was moved elsewhere, the new value is not computed from it.
      std::ranges::copy_if(lane.live_reads, std::back_inserter(transfer.sources), [&](int read) {
        return cell_of(log_[read]) != cell_of(access) ||
               std::ranges::find(lane.expiring, read) == lane.expiring.end();
      });
    }
    const bool replaces_own = std::ranges::any_of(
        lane.live_reads, [&](int read) { return cell_of(log_[read]) == cell_of(access); });
    if (replaces_own) {
      lane.expiring = lane.live_reads;
    } else if (transfer.copied) {
      lane.expiring.insert(lane.expiring.end(), transfer.sources.begin(), transfer.sources.end());
    } else if (lane.computed.size() < most_live_reads) {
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
