// The functions that the driver gives a kernel: printf, malloc, free and assert.
#include <fmt/core.h>

#include "gpu/ptx/execute/format_text.hpp"
#include "gpu/ptx/execute/heap.hpp"
#include "gpu/ptx/execute/machine.hpp"
#include "gpu/ptx/execute/rows.hpp"

namespace warpwalk::ptx {
namespace {

constexpr std::size_t most_text_bytes = 1 << 14;
/// A GPU also drops what a launch prints beyond its buffer.
constexpr std::size_t most_printed_bytes = 8 << 20;

}  // namespace

std::uint64_t Machine::read_number(Warp& warp, const Executed& now, int lane, std::uint64_t address,
                                   int size) {
  const Region region = region_of(warp, now, address);
  const std::uint64_t offset = address - region.base;
  if (offset >= region.size || offset + size > region.size || offset % size != 0) return 0;
  if (region.use != nullptr) region.use->read = true;
  return read_lane(region.bytes, offset, size, lane, region.space == Space::local);
}

std::string Machine::read_text(Warp& warp, const Executed& now, int lane, std::uint64_t address) {
  std::string text;
  while (text.size() < most_text_bytes) {
    const auto letter = static_cast<char>(read_number(warp, now, lane, address + text.size(), 1));
    if (letter == '\0') break;
    text += letter;
  }
  return text;
}

void Machine::print(Warp& warp, const Executed& now) {
  require_order();
  const Instruction& instruction = *now.instruction;
  for_lanes(now.lanes, [&](int lane) {
    const std::uint64_t packed = now.registers.bits(instruction.inputs[1], lane);
    const PrintArguments arguments{
        [&](std::uint64_t offset, int size) {
          return read_number(warp, now, lane, packed + offset, size);
        },
        [&](std::uint64_t address) { return read_text(warp, now, lane, address); }};
    std::string text;
    const int used = format_text(arguments.text(now.registers.bits(instruction.inputs[0], lane)),
                                 arguments, text);
    if (totals_.printed.size() < most_printed_bytes) totals_.printed += text;
    now.registers.set_bits(instruction.outputs[0], lane, used);
  });
}

void Machine::use_heap(const Executed& now) {
  require_order();
  const Instruction& instruction = *now.instruction;
  GlobalMemory::Use* use = memory_.find(launch_.heap, 0);
  if (use == nullptr) {
    throw fault_at(now, first_lane(now.lanes), Fault::Kind::unavailable_memory,
                   "uses the device's heap, whose contents were not saved.");
  }
  use->read = true;
  const Allocation& whole = *use->allocation;
  Heap heap({whole.bytes, whole.size},
            [&](std::uint64_t offset) { memory_.note_write(*use, &offset, 1, 8); });
  ++writes_;
  for_lanes(now.lanes, [&](int lane) {
    const std::uint64_t argument = now.registers.bits(instruction.inputs[0], lane);
    if (instruction.op == Op::allocate) {
      const std::uint64_t offset = heap.allocate(argument);
      now.registers.set_bits(instruction.outputs[0], lane, offset > 0 ? whole.address + offset : 0);
    } else if (argument != 0 && !heap.release(argument - whole.address)) {
      throw fault_at(now, lane, Fault::Kind::freed_memory,
                     "frees memory that is already free, or that no kernel allocated. Free each "
                     "pointer from malloc or new once.");
    }
  });
}

void Machine::fail_assertion(Warp& warp, const Executed& now) {
  const int lane = first_lane(now.lanes);
  const std::string condition =
      read_text(warp, now, lane, now.registers.bits(now.instruction->inputs[0], lane));
  throw fault_at(now, lane, Fault::Kind::assertion,
                 fmt::format("fails the assertion {}.", condition));
}

}  // namespace warpwalk::ptx
