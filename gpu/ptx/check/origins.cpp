// Tags each pointer with its region, and carries the tags through arithmetic.
#include "gpu/ptx/check/origins.hpp"

#include <cstring>

namespace warpwalk::ptx::check {
namespace {

Tag origin_of_sum(Tag a, Tag b) { return a == 0 ? b : b == 0 ? a : Origins::unknown; }

/// The origin of an instruction's result, given that some of its inputs have one. `lane` is one of
/// the lanes that have these.
Tag origin_of_result(const Executed& done, int lane, const std::array<Tag, 3>& in) {
  const Instruction& instruction = *done.instruction;
  const auto value = [&](int input) {
    return done.registers.bits(instruction.inputs[input], lane);
  };
  switch (instruction.op) {
    case Op::copy:
    case Op::resize:
    case Op::cast_address:
      return in[0];
    case Op::add:
    case Op::bit_or:
      return origin_of_sum(in[0], in[1]);
    case Op::multiply_add:
      return in[0] == 0 && in[1] == 0 ? in[2] : Origins::unknown;
    case Op::subtract:
      // The distance between two allocations can lead from one to the other. A very large number
      // with no origin is a pointer that has lost it.
      if (in[0] == in[1] && in[0] != Origins::unknown) return 0;
      return in[1] != 0 || static_cast<std::int64_t>(value(1)) >> 40 > 0 ? Origins::unknown : in[0];
    case Op::bit_and: {
      // A mask that keeps the high bits aligns a pointer. One that does not gives a small number.
      const int top_bit = instruction.outputs[0].is_wide() ? 63 : 31;
      return value(in[0] != 0 ? 1 : 0) >> top_bit != 0 ? origin_of_sum(in[0], in[1]) : 0;
    }
    case Op::select:
      return value(2) != 0 ? in[0] : in[1];
    case Op::minimum:
    case Op::maximum:
      return in[0] == in[1] ? in[0] : Origins::unknown;
    case Op::compare:
    case Op::convert:
    case Op::divide:
    case Op::remainder:
    case Op::shift_right:
    case Op::extract_bits:
      return 0;
    default:
      return Origins::unknown;
  }
}

/// A pointer to the start of one region may be meant as the end of the one before.
std::uint64_t key_of(const Region& region) {
  return region.begin * 2 + (region.size_before > 0 ? 1 : 0);
}

/// An own lab's host passes the address of each `Shared` argument. Null for any other pointer.
const MappedBuffer* shared_array_at(const BufferMap* buffers, std::uint64_t pointer) {
  if (buffers == nullptr || space_of(pointer) != Space::shared) return nullptr;
  const auto after = std::ranges::upper_bound(*buffers, pointer, {}, &MappedBuffer::address);
  return after != buffers->begin() && after[-1].address == pointer ? &after[-1] : nullptr;
}

}  // namespace

Origins::Origins(const KernelLaunch& launch, DeviceMemory& memory, const BufferMap* buffers)
    : launch_(launch), memory_(memory), buffers_(buffers), regions_(unknown + 1) {
  for (const Symbol& symbol : launch.kernel->symbols) {
    Region region{Region::Kind::variable, symbol.address, symbol.size, symbol.address, 0, &symbol};
    if (symbol.space == Space::shared && symbol.size == 0) {
      region.kind = Region::Kind::dynamic_shared;
      region.size = launch.shape.dynamic_shared_bytes;
    } else if (symbol.size == 0 || symbol.space > Space::shared) {
      region.kind = Region::Kind::anywhere;
    }
    symbols_.push_back(add(region));
    if (symbol.name == "warpwalk_shared_arrays") shared_arrays_ = symbols_.back();
  }
  for (std::size_t offset = 0; offset + 8 <= launch.arguments.size(); offset += 8) {
    std::uint64_t pointer = 0;
    std::memcpy(&pointer, &launch.arguments[offset], sizeof pointer);
    std::optional<Region> region = region_at(pointer);
    if (region && region->kind == Region::Kind::allocation) {
      region->pointer = pointer;
      region->is_argument = true;
      arguments_.push_back(add(*region));
    } else if (const MappedBuffer* array = shared_array_at(buffers, pointer)) {
      arguments_.push_back(add({Region::Kind::variable, pointer, array->bytes(), pointer}));
    } else {
      arguments_.push_back(of_pointer(pointer));
    }
  }
}

Tag Origins::add(const Region& region) {
  regions_.push_back(region);
  return static_cast<Tag>(regions_.size() - 1);
}

Tag Origins::intern(std::uint64_t key, const Region& region) {
  Tag& tag = interned_[key];
  if (tag == 0) tag = add(region);
  regions_[tag] = region;
  return tag;
}

std::optional<Region> Origins::heap_block_at(std::uint64_t pointer) const {
  auto found = memory_.heap_blocks.upper_bound(pointer);
  if (found == memory_.heap_blocks.begin()) return std::nullopt;
  const auto& [address, block] = *--found;
  if (pointer - address > block.size) return std::nullopt;
  Region region{Region::Kind::heap_block, address, block.size, address};
  region.freed_at = block.freed_at;
  if (pointer == address && found != memory_.heap_blocks.begin()) {
    --found;
    if (found->first + found->second.size == pointer) region.size_before = found->second.size;
  }
  return region;
}

std::optional<Region> Origins::region_at(std::uint64_t pointer) const {
  const Allocation* holder = launch_.memory->find(pointer);
  const Allocation* before = launch_.memory->find(pointer - 1);
  if (holder == nullptr) holder = before;
  if (holder == nullptr) return std::nullopt;
  if (holder->address == launch_.heap) return heap_block_at(pointer);
  Region region{Region::Kind::allocation, holder->address, holder->size, holder->address};
  if (before != nullptr && before != holder && !before->is_freed) region.size_before = before->size;
  if (holder->is_freed) {
    const TrackedAllocation* tracked = memory_.find(holder->id);
    region.freed_at = tracked != nullptr ? tracked->freed_at : Place{};
  }
  return region;
}

Tag Origins::of_pointer(std::uint64_t pointer) {
  const Region& last = regions_[last_loaded_];
  if (last.kind == Region::Kind::allocation && last.size_before == 0 && pointer > last.begin &&
      pointer - last.begin < last.size)
    return last_loaded_;
  const std::optional<Region> region = region_at(pointer);
  if (!region) return 0;
  last_loaded_ = intern(key_of(*region), *region);
  return last_loaded_;
}

Tag Origins::of_frame(const Executed& done) {
  // The PTX does not say where one local variable ends and the next begins.
  const Routine& routine = done.kernel->routine_at(done.pc());
  const bool is_variable = done.instruction->immediate >= routine.variables_offset;
  const std::uint64_t begin = done.frame.local + (is_variable ? routine.variables_offset : 0);
  const std::uint64_t size = done.frame.local + routine.local_bytes - begin;
  return intern(local_base * 2 + (begin << 24) + size,
                {Region::Kind::frame, local_base + begin, size, local_base + begin});
}

void Origins::change_heap(const Executed& done) {
  const Instruction& instruction = *done.instruction;
  const Allocation* heap = launch_.memory->find(launch_.heap);
  auto& blocks = memory_.heap_blocks;
  for_lanes(heap != nullptr ? done.lanes : 0, [&](int lane) {
    const std::uint64_t input = done.registers.bits(instruction.inputs[0], lane);
    if (instruction.op == Op::release) {
      const auto block = blocks.find(input);
      if (block == blocks.end() || block->second.freed_at) return;
      block->second.freed_at = done.place(lane);
      for (const std::uint64_t key : {input * 2, input * 2 + 1}) {
        if (interned_.contains(key)) regions_[interned_[key]].freed_at = done.place(lane);
      }
    } else if (instruction.outputs[0].is_register()) {
      const std::uint64_t address = done.registers.bits(instruction.outputs[0], lane);
      if (address == 0) return;
      auto first = blocks.lower_bound(address);
      if (first != blocks.begin() &&
          std::prev(first)->first + std::prev(first)->second.size > address)
        --first;
      blocks.erase(first, blocks.lower_bound(address + input));
      blocks[address] = {heap->id, input};
      const Region region{Region::Kind::heap_block, address, input, address};
      rows_[*done.warp].set(done.frame, instruction.outputs[0], lane_bit(lane),
                            intern(key_of(region), region));
    }
  });
}

/// A lab's entry point adds an offset to that memory, and so makes a pointer to one of the arrays.
Tag Origins::narrowed(Tag tag, const Executed& done, int lane) {
  if (tag != shared_arrays_ || done.instruction->op != Op::add || buffers_ == nullptr) return tag;
  const MappedBuffer* array =
      find_buffer(*buffers_, done.registers.bits(done.instruction->outputs[0], lane));
  if (array == nullptr) return tag;
  return intern(array->address * 2,
                {Region::Kind::variable, array->address, array->bytes(), array->address});
}

void Origins::derive(const Executed& done, WarpRows<Tag>& rows) {
  const Instruction& instruction = *done.instruction;
  std::array<Tag, 3> tags{};
  const int inputs = std::min<int>(instruction.input_count, tags.size());
  bool agree = instruction.op != Op::select;
  for (int i = 0; i < inputs && agree; ++i) {
    const Tag* tag = rows.row(done.frame, instruction.inputs[i]).shared_by(done.lanes);
    agree = tag != nullptr;
    if (agree) tags[i] = *tag;
  }
  if (agree) {
    const int lane = first_lane(done.lanes);
    return rows.set(done.frame, instruction.outputs[0], done.lanes,
                    narrowed(origin_of_result(done, lane, tags), done, lane));
  }
  for_lanes(rows.marked_inputs(done), [&](int lane) {
    for (int i = 0; i < inputs; ++i) tags[i] = rows.row(done.frame, instruction.inputs[i])[lane];
    rows.set(done.frame, instruction.outputs[0], lane_bit(lane),
             origin_of_result(done, lane, tags));
  });
}

void Origins::compute(const Executed& done) {
  const Instruction& instruction = *done.instruction;
  WarpRows<Tag>& rows = rows_[*done.warp];
  rows.clear_outputs(done);
  if (instruction.symbol >= 0) {
    if (instruction.op <= Op::add)
      rows.set(done.frame, instruction.outputs[0], done.lanes, of_symbol(instruction));
  } else if (is_arithmetic(instruction.op)) {
    if (rows.marked_inputs(done) != 0) derive(done, rows);
  } else if (instruction.op == Op::query &&
             static_cast<QueryMode>(instruction.mode) == QueryMode::local_address) {
    rows.set(done.frame, instruction.outputs[0], done.lanes, of_frame(done));
  } else if (instruction.op == Op::allocate || instruction.op == Op::release) {
    change_heap(done);
  }
}

void Origins::tag_arguments(const Access& access, WarpRows<Tag>& rows) {
  const Instruction& instruction = *access.done.instruction;
  const int size = size_of(instruction.type);
  if (size < 4) return;
  access.for_addresses(access.memory.parameter, [&](Lanes lanes, std::uint64_t address) {
    std::uint64_t offset = address - parameter_base;
    for (int i = 0; i < instruction.output_count; ++i, offset += size) {
      if (offset % 8 == 0 && offset / 8 < arguments_.size())
        rows.set(access.done.frame, instruction.outputs[i], lanes, arguments_[offset / 8]);
    }
  });
}

void Origins::tag_loaded(const Access& access, WarpRows<Tag>& rows) {
  const Executed& done = access.done;
  const std::vector<Allocation>& all = launch_.memory->allocations();
  if (all.empty()) return;
  const std::uint64_t lowest = all.front().address;
  const std::uint64_t span = all.back().address + all.back().size - lowest;
  for (int i = 0; i < done.instruction->output_count; ++i) {
    const Operand output = done.instruction->outputs[i];
    if (!output.is_register()) continue;
    const std::uint64_t* values = done.registers.row<std::uint64_t>(output);
    access.for_addresses(access.global | access.shared, [&](Lanes lanes, std::uint64_t) {
      const std::uint64_t value = values[first_lane(lanes)];
      if (value - lowest <= span) rows.set(done.frame, output, lanes, of_pointer(value));
    });
  }
}

void Origins::access(const Access& access) {
  const Instruction& instruction = *access.done.instruction;
  WarpRows<Tag>& rows = rows_[*access.done.warp];
  move_tags(rows, access);
  if (instruction.op != Op::load) return;
  if (access.memory.parameter != 0) tag_arguments(access, rows);
  if ((access.global | access.shared) != 0 && size_of(instruction.type) == 8 &&
      !is_float(instruction.type))
    tag_loaded(access, rows);
}

}  // namespace warpwalk::ptx::check
