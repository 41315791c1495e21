// Copies buffers on write, and chooses the checkpoints to drop.
#include "gpu/replay/store.hpp"

#include <algorithm>
#include <utility>

#include "gpu/base/error.hpp"

namespace warpwalk {

Store::Store(Device& device, const Timeline& timeline, std::size_t budget, unsigned char fill,
             Loss loss)
    : device_(device), timeline_(timeline), budget_(budget), fill_(fill), loss_(std::move(loss)) {}

Store::Slot& Store::slot(int buffer) {
  if (slots_.size() < timeline_.buffers.size()) slots_.resize(timeline_.buffers.size());
  return slots_[buffer];
}

void Store::adopt(int buffer, std::shared_ptr<Memory> memory, Content content) {
  held_.push_back(memory);
  slot(buffer) = {std::move(memory), content};
}

void* Store::data(int buffer) {
  const Slot& live = slot(buffer);
  return live.memory != nullptr ? live.memory->data() : nullptr;
}

std::shared_ptr<const Memory> Store::find(int buffer, Content content) {
  if (slot(buffer).content.id == content.id) return slot(buffer).memory;
  const std::vector<Slot>& inputs = checkpoints_.at(0).buffers;
  const bool is_input = buffer < std::ssize(inputs) && inputs[buffer].content.id == content.id;
  return is_input ? inputs[buffer].memory : nullptr;
}

Memory Store::allocate(std::size_t bytes) {
  for (;;) {
    try {
      return {device_, bytes};
    } catch (const OutOfMemory&) {
      if (spare_.empty() && !drop_checkpoint(INFINITY)) throw;
      spare_.clear();
      budget_ = std::min(budget_, saved_bytes());
    }
  }
}

std::shared_ptr<Memory> Store::take(std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const auto fitting =
      std::ranges::find_if(spare_, [bytes](const auto& spare) { return spare->bytes() == bytes; });
  if (fitting != spare_.end()) {
    std::shared_ptr<Memory> memory = std::move(*fitting);
    spare_.erase(fitting);
    return memory;
  }
  spare_.clear();
  std::erase_if(held_, [](const auto& memory) { return memory.expired(); });
  auto memory = std::make_shared<Memory>(allocate(bytes));
  held_.push_back(memory);
  return memory;
}

void Store::release(std::vector<Slot> buffers) {
  for (Slot& buffer : buffers) {
    if (buffer.memory.use_count() == 1) spare_.push_back(std::move(buffer.memory));
  }
}

void Store::will_change(int buffer, bool is_overwritten) {
  Slot& live = slot(buffer);
  while (live.is_shared() && saved_bytes() - spare_bytes() + live.bytes() > budget_ &&
         drop_checkpoint(INFINITY)) {
  }
  if (live.is_shared()) {
    std::shared_ptr<Memory> own = take(live.bytes());
    if (own != nullptr && !is_overwritten)
      device_.copy(own->data(), live.memory->data(), live.bytes());
    live.memory = std::move(own);
  }
  live.content.id = changed;
  if (saved_bytes() > budget_) spare_.clear();
}

void Store::apply(const Change& change, bool is_overwritten) {
  Slot& live = slot(change.buffer);
  if (change.kind == Change::Kind::swap) {
    std::swap(live, slot(change.operand));
    live.content.id = slot(change.operand).content.id = changed;
    return;
  }
  const auto cells = static_cast<std::size_t>(std::max(change.operand, 0));
  Slot resized{take(cells * timeline_.buffers[change.buffer].type.size), {changed, change.operand}};
  if (resized.memory != nullptr && !is_overwritten) {
    const std::size_t kept = std::min(resized.bytes(), live.bytes());
    device_.copy(resized.memory->data(), data(change.buffer), kept);
    device_.fill(resized.memory->data() + kept, fill_, resized.bytes() - kept);
  }
  live = std::move(resized);
  make_room(0);
}

std::size_t Store::bytes_for(const Stage& stage) {
  std::size_t bytes = 0;
  std::vector<int> counted;
  for (const Change& change : stage.changes) {
    if (change.kind != Change::Kind::resize) continue;
    bytes +=
        timeline_.buffers[change.buffer].type.size * std::size_t{1} * std::max(change.operand, 0);
    counted.push_back(change.buffer);
  }
  for (const BufferUse& use : stage.uses) {
    if (!use.writes_global() || std::ranges::count(counted, use.buffer) > 0) continue;
    const Slot& live = slot(stage.name_before(use.buffer));
    bytes += live.is_shared() ? live.bytes() : 0;
    counted.push_back(use.buffer);
  }
  return bytes;
}

void Store::mark_contents(int stages_done) {
  for (int buffer = 0; buffer < std::ssize(timeline_.buffers); ++buffer) {
    slot(buffer).content = timeline_.content(stages_done, buffer);
  }
}

void Store::checkpoint(int stages_done, bool pinned) {
  if (checkpoints_.contains(stages_done) && !pinned) return;
  std::vector<Slot> buffers = slots_;
  // A replay makes again what a later checkpoint may hold already.
  if (const auto next = checkpoints_.upper_bound(stages_done); next != checkpoints_.end()) {
    const std::vector<Slot>& later = next->second.buffers;
    for (std::size_t buffer = 0; buffer < std::min(buffers.size(), later.size()); ++buffer) {
      if (later[buffer].content == buffers[buffer].content) buffers[buffer] = later[buffer];
    }
  }
  checkpoints_[stages_done] = {std::move(buffers), pinned};
}

int Store::checkpoint_at_or_before(int stages_done) const {
  return std::prev(checkpoints_.upper_bound(stages_done))->first;
}

void Store::restore(int stages_done) {
  release(std::exchange(slots_, checkpoints_.at(stages_done).buffers));
}

void Store::drop(int stages_done) {
  const auto found = checkpoints_.find(stages_done);
  if (found == checkpoints_.end() || found->second.pinned) return;
  release(std::move(found->second.buffers));
  checkpoints_.erase(found);
}

void Store::set_aside() { aside_ = std::exchange(slots_, {}); }

void Store::take_back() {
  release(std::exchange(slots_, std::exchange(aside_, std::nullopt).value()));
}

bool Store::make_room(std::size_t bytes, double limit) {
  bool fits = false;
  do {
    fits = saved_bytes() - spare_bytes() + bytes <= budget_;
  } while (!fits && drop_checkpoint(limit));
  if (saved_bytes() > budget_) spare_.clear();
  return fits;
}

std::size_t Store::saved_bytes() const {
  std::size_t bytes = 0;
  for (const std::weak_ptr<Memory>& held : held_) {
    if (const auto memory = held.lock()) bytes += memory->bytes();
  }
  return bytes - live_bytes();
}

std::size_t Store::live_bytes() const {
  std::size_t bytes = 0;
  for (const Slot& live : aside_ ? *aside_ : slots_) bytes += live.bytes();
  return bytes;
}

std::size_t Store::spare_bytes() const {
  std::size_t bytes = 0;
  for (const std::shared_ptr<Memory>& spare : spare_) bytes += spare->bytes();
  return bytes;
}

bool Store::drop_checkpoint(double limit) {
  std::optional<int> cheapest;
  for (auto at = checkpoints_.begin(); at != checkpoints_.end(); ++at) {
    if (at->second.pinned) continue;
    const auto next = std::next(at);
    const int until =
        next != checkpoints_.end() ? next->first : static_cast<int>(timeline_.stages.size()) + 1;
    if (const double loss = loss_(std::prev(at)->first, until); loss < limit) {
      limit = loss;
      cheapest = at->first;
    }
  }
  if (cheapest) drop(*cheapest);
  return cheapest.has_value();
}

}  // namespace warpwalk
