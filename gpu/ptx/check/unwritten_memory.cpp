// Keeps unwritten bits by the word in local and shared memory, and by the byte in global memory.
#include "gpu/ptx/check/unwritten_memory.hpp"

#include <algorithm>
#include <bit>

namespace warpwalk::ptx::check {
namespace {

constexpr std::uint64_t word_bits = 0xFFFFFFFF;

/// The bits of its word that an element has. One of 8 bytes has the next word too.
std::uint64_t bits_in_word(std::uint64_t address, int size) {
  return low_bits(size) << address % 4 * 8 & word_bits;
}

Unwritten word_after_store(const Unwritten& word, const Unwritten& value, std::uint64_t address,
                           int size) {
  const std::uint64_t stored = bits_in_word(address, size);
  return either(word.with(word.bits & word_bits & ~stored),
                value.with(value.bits << address % 4 * 8 & stored));
}

/// A signed load repeats its top bit in the rest of the register.
Unwritten widened(const Unwritten& value, Type type) {
  const int size = size_of(type);
  const bool spreads = is_signed(type) && value.bits >> (8 * size - 1) != 0;
  return spreads ? value.with(value.bits | ~low_bits(size)) : value;
}

std::uint64_t shared_word(std::uint64_t address) { return (address - shared_base) / 4; }

}  // namespace

Unwritten UnwrittenMemory::SharedWords::get(std::uint64_t address) const {
  const std::uint64_t word = shared_word(address);
  if (bits[word] == 0) return {};
  const auto history = histories.find(word);
  return (history == histories.end() ? never_written : history->second).with(bits[word]);
}

void UnwrittenMemory::SharedWords::set(std::uint64_t address, const Unwritten& value) {
  bits[shared_word(address)] = static_cast<std::uint32_t>(value.bits);
  if (value && value.state != Unwritten::State::unread) histories[shared_word(address)] = value;
}

void UnwrittenMemory::begin_block(const BlockState& block) {
  SharedWords& words = shared_.begin(block);
  words.bits.assign(block.shared.size() / 4 + 2, word_bits);
  if (!words.histories.empty()) words.histories.clear();
  // Cooperative groups clear only the bits that they use of the memory that the GPU sets aside.
  for (const Symbol& symbol : launch_.kernel->symbols) {
    if (symbol.space == Space::shared && symbol.name.starts_with('%'))
      std::fill_n(&words.bits[shared_word(symbol.address)], symbol.size / 4, 0);
  }
}

TrackedAllocation* UnwrittenMemory::allocation_at(std::uint64_t address) {
  if (recent_ == nullptr || address - recent_->address >= recent_->bytes.size()) {
    const Allocation* allocation = launch_.memory->find(address);
    recent_ = allocation != nullptr ? memory_.find(allocation->id) : nullptr;
  }
  return recent_;
}

void UnwrittenMemory::allocate(std::uint64_t address, std::uint64_t size) {
  if (TrackedAllocation* heap = allocation_at(address))
    heap->bytes.fill(address - heap->address, size, false);
}

Unwritten UnwrittenMemory::element_of(const Unwritten& low, const Unwritten& high,
                                      std::uint64_t address, const Executed& done, int lane) const {
  const int size = size_of(done.instruction->type);
  Unwritten value = either(low.with((low.bits & bits_in_word(address, size)) >> address % 4 * 8),
                           high.with(size == 8 ? high.bits << 32 : 0));
  if (!value) return {};
  if (value.state == Unwritten::State::unread) {
    value = as_read(value, reporter_, done, lane);
    value.source = Unwritten::Source::memory;
    value.address = address;
    value.width = size;
  }
  if (value.state != Unwritten::State::computed)
    value.state =
        value.bits == low_bits(size) ? Unwritten::State::copied : Unwritten::State::packed;
  return widened(value, done.instruction->type);
}

Unwritten UnwrittenMemory::read(const Executed& done, int lane, std::uint64_t address) {
  const int size = size_of(done.instruction->type);
  if (space_of(address) == Space::shared) {
    const SharedWords& words = shared_[*done.warp->block];
    return element_of(words.get(address), size == 8 ? words.get(address + 4) : Unwritten{}, address,
                      done, lane);
  }
  const TrackedAllocation* allocation = allocation_at(address);
  if (allocation == nullptr) return {};
  std::uint64_t bits = 0;
  for_lanes(allocation->bytes.unwritten(address - allocation->address, size),
            [&](int byte) { bits |= std::uint64_t{0xFF} << 8 * (byte + address % 4); });
  if (bits == 0) return {};
  return element_of(never_written.with(bits), never_written.with(bits >> 32), address, done, lane);
}

void UnwrittenMemory::write(const Executed& done, int lane, std::uint64_t address,
                            const Unwritten& value) {
  const int size = size_of(done.instruction->type);
  if (space_of(address) == Space::shared) {
    SharedWords& words = shared_[*done.warp->block];
    Unwritten stored = as_read(value, reporter_, done, lane);
    if (stored.thread < 0) stored.thread = done.warp->index * warp_size + lane;
    words.set(address, word_after_store(words.get(address), stored, address, size));
    if (size == 8) words.set(address + 4, stored.with(stored.bits >> 32));
  } else if (TrackedAllocation* allocation = allocation_at(address)) {
    // A byte that is partly written, as by a bit-field, counts as written.
    std::uint64_t bytes = 0;
    for (int byte = 0; byte < size; ++byte)
      bytes |= (value.bits >> 8 * byte & 0xFF) == 0xFF ? 1 << byte : 0;
    allocation->bytes.set(address - allocation->address, size, bytes);
  }
}

bool UnwrittenMemory::is_all_written(const Access& access) {
  const std::uint64_t span = access.highest + access.width - access.lowest;
  if (access.global == access.done.lanes) {
    const TrackedAllocation* allocation = allocation_at(access.lowest);
    if (allocation == nullptr) return false;
    const std::uint64_t begin = access.lowest - allocation->address;
    return begin + span <= allocation->bytes.size() &&
           (span <= 1024 || allocation->bytes.is_all_written()) &&
           allocation->bytes.find(begin, begin + span, false) == begin + span;
  }
  if (access.shared != access.done.lanes) return false;
  const std::uint32_t* bits = shared_[*access.done.warp->block].bits.data();
  std::uint32_t unwritten = 0;
  const auto add = [&](std::uint64_t address, std::uint64_t size) {
    const std::uint64_t last = shared_word(address + size - 1);
    for (std::uint64_t word = shared_word(address); word <= last; ++word) unwritten |= bits[word];
  };
  if (span <= 128) {
    add(access.lowest, span);
    if (unwritten == 0) return true;
    unwritten = 0;
  }
  for_lanes(access.shared, [&](int lane) { add(access.address(lane), access.width); });
  return unwritten == 0;
}

void UnwrittenMemory::load_local(WarpRows<Unwritten>& rows, const Executed& done, Lanes lanes,
                                 std::uint64_t address) {
  const Instruction& instruction = *done.instruction;
  const int size = size_of(instruction.type);
  for (int i = 0; i < instruction.output_count; ++i, address += size) {
    const ShadowRow<Unwritten>& low = rows.word(address);
    const ShadowRow<Unwritten>& high = size == 8 ? rows.word(address + 4) : low;
    const Lanes marked = lanes & (low.marked() | high.marked());
    if (marked == 0) continue;
    low.for_groups(marked, [&](Lanes group, const Unwritten& first) {
      high.for_groups(group, [&](Lanes part, const Unwritten& second) {
        rows.set(done.frame, instruction.outputs[i], part,
                 element_of(first, second, address, done, first_lane(part)));
      });
    });
  }
}

void UnwrittenMemory::store_local(WarpRows<Unwritten>& rows, const Executed& done, Lanes lanes,
                                  std::uint64_t address) {
  const Instruction& instruction = *done.instruction;
  const int size = size_of(instruction.type);
  for (int i = 1; i < instruction.input_count; ++i, address += size) {
    const ShadowRow<Unwritten>& input = rows.row(done.frame, instruction.inputs[i]);
    ShadowRow<Unwritten>& low = rows.word(address);
    if ((lanes & (input.marked() | (size < 4 ? low.marked() : 0))) == 0) {
      low.clear(lanes);
      if (size == 8) rows.word(address + 4).clear(lanes);
      continue;
    }
    input.for_groups(lanes, [&](Lanes group, const Unwritten& given) {
      const Unwritten value = as_read(given, reporter_, done, first_lane(group));
      low.for_groups(group, [&](Lanes part, const Unwritten& word) {
        low.set(part, word_after_store(word, value, address, size));
      });
      if (size == 8) rows.word(address + 4).set(group, value.with(value.bits >> 32));
    });
  }
}

void UnwrittenMemory::load(WarpRows<Unwritten>& rows, const Access& access) {
  const Executed& done = access.done;
  const Instruction& instruction = *done.instruction;
  access.for_addresses(access.local, [&](Lanes lanes, std::uint64_t address) {
    load_local(rows, done, lanes, address);
  });
  if ((access.global | access.shared) == 0 || is_all_written(access)) return;
  access.for_addresses(access.global | access.shared, [&](Lanes lanes, std::uint64_t address) {
    for (int i = 0; i < instruction.output_count; ++i, address += size_of(instruction.type))
      rows.set(done.frame, instruction.outputs[i], lanes, read(done, first_lane(lanes), address));
  });
}

void UnwrittenMemory::mark_written(const Access& access) {
  if (access.shared != 0) {
    std::uint32_t* bits = shared_[*access.done.warp->block].bits.data();
    for_lanes(access.shared, [&](int lane) {
      const std::uint64_t address = access.address(lane);
      for (int part = 0; part < access.width; part += 4)
        bits[shared_word(address + part)] &= ~bits_in_word(address, std::min(access.width, 4));
    });
  }
  if (access.global == 0 || (access.shared == 0 && is_all_written(access))) return;
  // Neighbouring lanes usually write neighbouring bytes.
  for (Lanes lanes = access.global; lanes != 0;) {
    const std::uint64_t begin = access.address(first_lane(lanes));
    TrackedAllocation* allocation = allocation_at(begin);
    const std::uint64_t limit =
        allocation != nullptr ? allocation->address + allocation->bytes.size() : 0;
    std::uint64_t end = begin;
    do {
      end += access.width;
      lanes &= lanes - 1;
    } while (lanes != 0 && access.address(first_lane(lanes)) == end && end < limit);
    if (allocation != nullptr)
      allocation->bytes.fill(begin - allocation->address, end - begin, true);
  }
}

void UnwrittenMemory::store(WarpRows<Unwritten>& rows, const Access& access, Lanes as_written) {
  const Executed& done = access.done;
  const Instruction& instruction = *done.instruction;
  access.for_addresses(access.local, [&](Lanes lanes, std::uint64_t address) {
    store_local(rows, done, lanes, address);
  });
  if ((access.global | access.shared) == 0) return;
  mark_written(access);
  for (int i = 1; i < instruction.input_count; ++i) {
    const ShadowRow<Unwritten>& input = rows.row(done.frame, instruction.inputs[i]);
    for_lanes(input.marked() & (access.shared | (access.global & ~as_written)), [&](int lane) {
      write(done, lane, access.address(lane) + (i - 1) * size_of(instruction.type), input[lane]);
    });
  }
}

}  // namespace warpwalk::ptx::check
