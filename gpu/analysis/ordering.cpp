// Finds each thread's warp syncs and fences, and uses them to order two accesses.
#include "gpu/analysis/ordering.hpp"

#include <cstring>

#include "gpu/device/launch.hpp"

namespace warpwalk {

Ordering::Ordering(const std::vector<Access>& log) : log_(log), epochs_(log.size()) {
  for (int begin = 0, end = 0; begin < std::ssize(log); begin = end) {
    while (end < std::ssize(log) && same_thread(log[begin], log[end])) ++end;
    read_thread(begin, end);
  }
}

void Ordering::read_thread(int begin, int end) {
  int fence = -1;
  std::vector<int> unfenced;
  int epoch_start = begin;
  for (int at = begin, passed = 0; at < end; ++at) {
    const Access& access = log_[at];
    epochs_[at].passed = passed;
    if (access.synchronizes()) {
      passed = access.kind == AccessKind::warp_sync ? passed + 1 : 0;
      for (; epoch_start <= at; ++epoch_start) epochs_[epoch_start].next_lanes = access.cell;
    } else if (access.kind == AccessKind::fence) {
      fence = at;
      for (const int unfenced_access : unfenced)
        acquires_[access.block].push_back({unfenced_access, fence});
      unfenced.clear();
    } else if (access.touches_cell() && (access.fresh || is_atomic(access.kind))) {
      unfenced.push_back(at);
      if (fence >= 0 && !access.fresh) releases_[access.block].push_back({at, fence});
    }
  }
}

bool Ordering::precedes_in_block(int first, int second) const {
  const Access& a = log_[first];
  const Access& b = log_[second];
  if (a.thread == b.thread) return first < second;
  if (a.barriers != b.barriers) return a.barriers < b.barriers;
  return a.thread / warp_size == b.thread / warp_size &&
         epochs_[first].passed < epochs_[second].passed &&
         (epochs_[first].next_lanes >> b.thread % warp_size & 1U) != 0;
}

/// The log has the value of an exchange, but not the total after an atomic add. So any read of an
/// accumulated cell is assumed to see the release.
bool Ordering::observes(const Access& acquire, const Access& release) const {
  if (acquire.buffer != release.buffer || acquire.cell != release.cell) return false;
  return !acquire.fresh || release.accumulates() ||
         std::memcmp(acquire.value, release.value, sizeof release.value) == 0;
}

bool Ordering::precedes(int first, int second) const {
  if (log_[first].block == log_[second].block && precedes_in_block(first, second)) return true;
  const auto sent = releases_.find(log_[first].block);
  const auto received = acquires_.find(log_[second].block);
  if (sent == releases_.end() || received == acquires_.end() ||
      same_thread(log_[first], log_[second]))
    return false;
  for (const Signal release : sent->second) {
    if (!precedes_in_block(first, release.fence)) continue;
    for (const Signal acquire : received->second) {
      if (observes(log_[acquire.access], log_[release.access]) &&
          precedes_in_block(acquire.fence, second))
        return true;
    }
  }
  return false;
}

}  // namespace warpwalk
