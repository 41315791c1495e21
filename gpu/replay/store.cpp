// Copies buffers on write, and chooses the checkpoints to drop.
#include "gpu/replay/store.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "gpu/base/error.hpp"

namespace warpwalk {

Store::Store(Device& device, const Timeline& timeline, std::size_t budget, unsigned char fill)
    : device_(device), timeline_(timeline), budget_(budget), fill_(fill) {}

Store::Slot& Store::slot(int buffer) {
  if (slots_.size() < timeline_.buffers.size()) slots_.resize(timeline_.buffers.size());
  return slots_[buffer];
}

void Store::adopt(int buffer, Memory memory, Content content) {
  slot(buffer) = {std::move(memory), content};
}

Memory Store::allocate(std::size_t bytes) {
  for (;;) {
    try {
      return {device_, bytes};
    } catch (const OutOfMemory&) {
      if (!drop_checkpoint()) throw;
      budget_ = std::min(budget_, saved_bytes());
    }
  }
}

void Store::will_change(int buffer) {
  Slot& live = slot(buffer);
  const auto found = saved_.find(live.content.id);
  const std::weak_ptr<Saved> wanted =
      found != saved_.end() ? found->second : std::weak_ptr<Saved>();
  if (!wanted.expired() && !wanted.lock()->copied) {
    while (!wanted.expired() && saved_bytes() + live.memory.bytes() > budget_ &&
           drop_checkpoint()) {
    }
    if (const std::shared_ptr<Saved> saved = wanted.lock()) {
      saved->memory = allocate(live.memory.bytes());
      device_.copy(saved->memory.data(), live.memory.data(), live.memory.bytes());
      saved->copied = true;
    }
  }
  live.content.id = changed;
}

void Store::apply(const Change& change) {
  will_change(change.buffer);
  if (change.kind == Change::Kind::swap) {
    will_change(change.operand);
    std::swap(slot(change.buffer), slot(change.operand));
    return;
  }
  Slot& live = slot(change.buffer);
  const auto cells = static_cast<std::size_t>(std::max(change.operand, 0));
  Memory resized = allocate(cells * timeline_.buffers[change.buffer].type.size);
  const std::size_t kept = std::min(resized.bytes(), live.memory.bytes());
  device_.copy(resized.data(), live.memory.data(), kept);
  device_.fill(resized.data() + kept, fill_, resized.bytes() - kept);
  live = {std::move(resized), {changed, change.operand}};
}

void Store::mark_contents(int stages_done) {
  for (int buffer = 0; buffer < std::ssize(timeline_.buffers); ++buffer) {
    slot(buffer).content = timeline_.content(stages_done, buffer);
  }
}

void Store::checkpoint(int stages_done, bool pinned) {
  if (checkpoints_.contains(stages_done) && !pinned) return;
  std::erase_if(saved_, [](const auto& entry) { return entry.second.expired(); });
  Checkpoint made{{}, pinned};
  for (const Slot& live : slots_) {
    std::shared_ptr<Saved> saved;
    if (live.content.length != Content::absent) {
      saved = saved_[live.content.id].lock();
      if (saved == nullptr) saved = std::make_shared<Saved>(Saved{live.content, {}});
      saved_[live.content.id] = saved;
    }
    made.buffers.push_back(saved);
  }
  checkpoints_[stages_done] = std::move(made);
}

int Store::checkpoint_at_or_before(int stages_done) const {
  return std::prev(checkpoints_.upper_bound(stages_done))->first;
}

void Store::restore(int stages_done) {
  // A copy, because making room below may drop the checkpoint itself.
  std::vector<std::shared_ptr<Saved>> wanted = checkpoints_.at(stages_done).buffers;
  wanted.resize(slots_.size());
  for (int buffer = 0; buffer < std::ssize(wanted); ++buffer) {
    const Saved* saved = wanted[buffer].get();
    if (saved != nullptr && saved->content.id == slot(buffer).content.id) continue;
    will_change(buffer);
    Slot& live = slot(buffer);
    if (saved == nullptr) {
      live = {};
      continue;
    }
    if (live.memory.bytes() != saved->memory.bytes()) {
      live.memory = {};
      live.memory = allocate(saved->memory.bytes());
    }
    device_.copy(live.memory.data(), saved->memory.data(), saved->memory.bytes());
    live.content = saved->content;
  }
}

std::size_t Store::saved_bytes() const {
  std::size_t bytes = 0;
  for (const auto& [id, weak] : saved_) {
    if (const auto saved = weak.lock()) bytes += saved->memory.bytes();
  }
  return bytes;
}

std::size_t Store::live_bytes() const {
  std::size_t bytes = 0;
  for (const Slot& live : slots_) bytes += live.memory.bytes();
  return bytes;
}

/// Drops the checkpoint that leaves the smallest gap, relative to its distance from the focus. The
/// remaining ones are dense near the current step and sparse far from it.
bool Store::drop_checkpoint() {
  auto worst = checkpoints_.end();
  double least_loss = std::numeric_limits<double>::infinity();
  for (auto at = checkpoints_.begin(); at != checkpoints_.end(); ++at) {
    if (at->second.pinned) continue;
    const auto next = std::next(at);
    const int until =
        next != checkpoints_.end() ? next->first : static_cast<int>(timeline_.stages.size()) + 1;
    const double loss =
        (until - std::prev(at)->first) / (2.0 + std::abs(at->first - focus_.value_or(at->first)));
    if (loss < least_loss) {
      least_loss = loss;
      worst = at;
    }
  }
  if (worst == checkpoints_.end()) return false;
  checkpoints_.erase(worst);
  return true;
}

}  // namespace warpwalk
