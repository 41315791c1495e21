// Loads, stores and atomics. No address can reach any memory but the launch's own.
#include <fmt/core.h>

#include <cstring>

#include "gpu/ptx/arithmetic.hpp"
#include "gpu/ptx/execute/machine.hpp"
#include "gpu/ptx/execute/rows.hpp"
#include "gpu/ptx/recorded_result.hpp"

namespace warpwalk::ptx {
namespace {

/// An access to shared or local memory that is further outside than this ends the launch.
constexpr std::uint64_t tolerated_overrun = 1 << 18;

Lanes& lanes_in(MemoryAccess& seen, Space space) {
  return space == Space::shared      ? seen.shared
         : space == Space::local     ? seen.local
         : space == Space::parameter ? seen.parameter
                                     : seen.global;
}

const char* verb_of(Op op) { return op == Op::load ? "reads" : "writes"; }

}  // namespace

Machine::Region Machine::region_of(Warp& warp, const Executed& now, std::uint64_t address) {
  switch (space_of(address)) {
    case Space::shared:
      return {Space::shared, shared_base, block_->shared.size(), block_->shared.data()};
    case Space::local:
      return {Space::local, local_base,
              now.frame.local + kernel_.routines[now.instruction->routine].local_reach,
              reinterpret_cast<std::byte*>(warp.local.data())};
    case Space::parameter:
      return {Space::parameter, parameter_base,
              now.instruction->op == Op::store || now.instruction->op == Op::atomic
                  ? 0
                  : static_cast<std::uint64_t>(kernel_.parameter_bytes),
              const_cast<std::byte*>(launch_.arguments.data())};
    default:
      GlobalMemory::Use* use = memory_.find(address, now.pc());
      if (use == nullptr) return {Space::global};
      const Allocation& allocation = *use->allocation;
      return {Space::global, allocation.address, allocation.size, allocation.bytes, use};
  }
}

void Machine::access(Warp& warp, const Executed& now) {
  const Instruction& instruction = *now.instruction;
  const int width = instruction.width();
  Addresses addresses;
  MemoryAccess seen{addresses.data(), true};
  if (instruction.in_frame) {
    addresses[0] = local_base + now.frame.local + instruction.immediate;
  } else {
    seen.is_uniform = find_addresses(now, addresses.data());
  }
  // Usually all lanes are aligned, and within the same region as the first.
  const Region region = region_of(warp, now, seen.address(first_lane(now.lanes)));
  const std::uint64_t first = seen.address(first_lane(now.lanes)) - region.base;
  const bool first_fits = first < region.size && first + width <= region.size &&
                          ((first | region.base) & (width - 1)) == 0;
  Addresses offsets;
  if (first_fits && seen.is_uniform && instruction.op != Op::atomic &&
      (region.space == Space::local || region.space == Space::parameter)) {
    lanes_in(seen, region.space) = now.lanes;
    move_uniform(now, region.bytes, first, region.space == Space::local);
  } else if (first_fits && find_offsets(seen, now.lanes, region.base, region.size - width, width,
                                        offsets.data())) {
    transfer(warp, now, region, offsets, now.lanes, seen);
  } else {
    access_lane_by_lane(warp, now, seen);
  }
  if (instruction.op == Op::atomic) seen.stored = stored_.data();
  if (observer_ != nullptr) observer_->access(now, seen);
}

void Machine::transfer(Warp& warp, const Executed& now, const Region& region,
                       const Addresses& offsets, Lanes lanes, MemoryAccess& seen) {
  const Instruction& instruction = *now.instruction;
  lanes_in(seen, region.space) |= lanes;
  if (region.use != nullptr) {
    if (PageSource* pages = region.use->allocation->pages)
      for_lanes(lanes, [&](int lane) { pages->fetch(offsets[lane]); });
    if (instruction.op == Op::atomic) require_order();
    if (instruction.op != Op::store)
      GlobalMemory::note_read(*region.use, offsets.data(), lanes, instruction.width());
    if (instruction.op != Op::load)
      memory_.note_write(*region.use, offsets.data(), lanes, instruction.width());
  }
  if (region.space == Space::global || region.space == Space::shared) {
    totals_.accesses += lane_count(lanes);
    if (instruction.op == Op::store) note_write(warp);
    if (instruction.op == Op::load && instruction.ordering != Ordering::weak) warp.note_poll();
  }
  if (instruction.op == Op::atomic) {
    update(warp, now, region, offsets, lanes);
  } else {
    move_scattered(now, region.bytes, offsets.data(), lanes, region.space == Space::local);
  }
  if (options_.recorded != nullptr && region.use != nullptr && has_recorded_result(instruction))
    use_recorded_results(warp, now, lanes);
}

void Machine::use_recorded_results(Warp& warp, const Executed& now, Lanes lanes) {
  for_lanes(lanes, [&](int lane) {
    const std::int64_t thread = block_->index * block_->threads + warp.index * warp_size + lane;
    const auto results = options_.recorded->results.find(thread);
    std::size_t& used = used_results_[thread];
    if (results == options_.recorded->results.end() || used == results->second.size()) return;
    now.registers.set_bits(now.instruction->outputs[0], lane, results->second[used++]);
    // Its next result is known too, so it waits for no other thread.
    note_write(warp);
    warp.turn_polls = 0;
  });
}

void Machine::update(Warp& warp, const Executed& now, const Region& region,
                     const Addresses& offsets, Lanes lanes) {
  const Instruction& instruction = *now.instruction;
  const int size = size_of(instruction.type);
  const bool is_local = region.space == Space::local;
  bool has_changed = false;
  for_lanes(lanes, [&](int lane) {
    const std::uint64_t old = read_lane(region.bytes, offsets[lane], size, lane, is_local);
    const std::uint64_t swapped =
        instruction.input_count > 2 ? now.registers.bits(instruction.inputs[2], lane) : 0;
    const std::uint64_t cut = ~std::uint64_t{0} >> (64 - 8 * size);
    stored_[lane] =
        cut & apply_atomic(static_cast<AtomicOp>(instruction.mode), instruction.type, region.space,
                           old, cut & now.registers.bits(instruction.inputs[1], lane),
                           cut & swapped);
    write_lane(region.bytes, offsets[lane], size, lane, is_local, stored_[lane]);
    now.registers.set_bits(instruction.outputs[0], lane, old);
    has_changed = has_changed || stored_[lane] != old;
  });
  if (has_changed) {
    note_write(warp);
  } else {
    warp.note_poll();
  }
}

void Machine::access_lane_by_lane(Warp& warp, const Executed& now, MemoryAccess& seen) {
  const Instruction& instruction = *now.instruction;
  const int width = instruction.width();
  std::optional<Fault> fault;
  Addresses offsets;
  for_lanes(now.lanes, [&](int lane) {
    const std::uint64_t address = seen.address(lane);
    const Region region = region_of(warp, now, address);
    offsets[lane] = address - region.base;
    if (address % width == 0 && offsets[lane] < region.size && offsets[lane] + width <= region.size)
      return transfer(warp, now, region, offsets, lane_bit(lane), seen);
    lanes_in(seen, region.space) |= lane_bit(lane);
    std::optional<Fault> own = judge_stray(now, region, lane, address);
    (own ? seen.faulty : seen.outside) |= lane_bit(lane);
    if (own) own->address = address;
    if (!fault) fault = std::move(own);
    stored_[lane] = 0;
    for (int index = 0; index < instruction.output_count; ++index)
      now.registers.set_bits(instruction.outputs[index], lane, 0);
    // A vector may begin inside and end outside. A GPU would give the elements that are inside.
    if (instruction.op == Op::load && !fault && offsets[lane] < region.size) {
      const int size = size_of(instruction.type);
      if (region.use != nullptr)
        GlobalMemory::note_read(*region.use, offsets.data(), lane_bit(lane), width);
      for (int index = 0; offsets[lane] + (index + 1) * size <= region.size; ++index) {
        now.registers.set_bits(instruction.outputs[index], lane,
                               read_lane(region.bytes, offsets[lane] + index * size, size, lane,
                                         region.space == Space::local));
      }
    }
  });
  if (!fault) return;
  if (instruction.op == Op::atomic) seen.stored = stored_.data();
  if (observer_ != nullptr) observer_->access(now, seen);
  throw Fault(*fault);
}

std::optional<Fault> Machine::judge_stray(const Executed& now, const Region& region, int lane,
                                          std::uint64_t address) const {
  const char* verb = verb_of(now.instruction->op);
  const auto fault = [&](Fault::Kind kind, std::string_view what) {
    return fault_at(now, lane, kind, fmt::format("{} {}", verb, what));
  };
  if (region.space != Space::global) {
    if (address - region.base + tolerated_overrun > region.size + 2 * tolerated_overrun) {
      return fault(Fault::Kind::illegal_address,
                   fmt::format("far outside its {} memory. Check the index.",
                               region.space == Space::shared ? "block’s shared" : "local"));
    }
  } else if (const Allocation* near = launch_.memory->find_near(address); near == nullptr) {
    return fault(Fault::Kind::illegal_address,
                 address < AddressSpace::tolerated_distance
                     ? "through a null pointer. Allocate the memory with cudaMalloc first."
                     : fmt::format("the address {:#x}, which is not in device memory. Check the "
                                   "index, and that the pointer comes from cudaMalloc.",
                                   address));
  } else if (near->is_freed) {
    return fault(Fault::Kind::freed_memory,
                 "memory that has been freed. Free it after the last launch that uses it.");
  } else if (near->bytes == nullptr && near->contains(address)) {
    return fault(Fault::Kind::unavailable_memory, "memory whose contents were not saved.");
  }
  const int width = now.instruction->width();
  if (address % width == 0) return std::nullopt;
  return fault(Fault::Kind::misaligned,
               fmt::format("{0} bytes at an address that is not a multiple of {0}. Use a narrower "
                           "type, or pad the data.",
                           width));
}

}  // namespace warpwalk::ptx
