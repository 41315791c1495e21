// Compares the span of each warp's addresses with those of the cells, and only then each lane's.
#include "gpu/ptx/trace/cell_finder.hpp"

#include <algorithm>

namespace warpwalk::ptx {
namespace {

constexpr std::uint64_t ones = 0x0101010101010101;

/// The lanes of a store or an atomic that leave the fill in any byte.
Lanes lanes_with_fill(const Executed& done, const MemoryAccess& access, Lanes lanes) {
  const Instruction& instruction = *done.instruction;
  Lanes found = 0;
  for (int input = 1; input < instruction.input_count; ++input) {
    for_lanes(lanes, [&](int lane) {
      const std::uint64_t others =
          ones * unwritten_byte ^
          (instruction.op == Op::atomic ? access.stored[lane]
                                        : done.registers.bits(instruction.inputs[input], lane));
      if (((others - ones) & ~others & ones << 7) != 0) found |= lane_bit(lane);
    });
  }
  return found;
}

bool is_fill(std::uint64_t bits, int width) {
  return (bits ^ ones * unwritten_byte) << (64 - 8 * width) == 0;
}

}  // namespace

CellFinder::CellFinder(const Probe& probe, AccessLog& log)
    : log_(log),
      writes_only_(probe.writes_only),
      fills_only_(probe.fills_only),
      cells_(probe.cells) {
  RangeSet addresses;
  for (const MappedBuffer& buffer : log.buffers()) {
    const std::int64_t first = cell_key(buffer.buffer, 0);
    const auto start = static_cast<std::int64_t>(buffer.address);
    const int size = buffer.info->type.size;
    if (!buffer.info->shared) {
      for (const KeyRange cells : cells_.within({first, first + buffer.length})) {
        unwritten_.add(cells);
        addresses.add({start + (cells.begin - first) * size, start + (cells.end - first) * size});
      }
    } else if (buffer.length > 0) {
      for (const KeyRange cells : cells_.within({first, cell_key(buffer.buffer + 1, 0)})) {
        owners_.add(
            {(cells.begin - first) / buffer.length, (cells.end - first - 1) / buffer.length + 1});
        addresses.add({start, start + static_cast<std::int64_t>(buffer.bytes())});
      }
    }
  }
  addresses_ = addresses.ranges();
}

bool CellFinder::may_touch(std::uint64_t begin, std::uint64_t end) const {
  const auto next =
      std::ranges::upper_bound(addresses_, static_cast<std::int64_t>(begin), {}, &KeyRange::end);
  return next != addresses_.end() && next->begin < static_cast<std::int64_t>(end);
}

void CellFinder::compute(const Executed& done) {
  if (done.instruction->op == Op::allocate) log_.flow().communicates = true;
}

void CellFinder::access(const Executed& done, const MemoryAccess& access) {
  if (is_communication(done, access)) log_.flow().communicates = true;
  const Instruction& instruction = *done.instruction;
  const bool loads = instruction.op == Op::load;
  Lanes lanes = (access.global | (owners_.empty() ? 0 : access.shared)) & ~access.outside;
  if (lanes == 0 || access.faulty != 0 || (loads && writes_only_)) return;
  if (fills_only_) lanes = lanes_with_fill(done, access, lanes);
  if (lanes == 0) return;
  const int width = instruction.width();
  std::uint64_t low = ~0ULL;
  std::uint64_t high = 0;
  for_lanes(lanes, [&](int lane) {
    low = std::min(low, access.address(lane));
    high = std::max(high, access.address(lane));
  });
  if (!may_touch(low, high + width)) return;

  log_.begin_instruction();
  const int size = size_of(instruction.type);
  for_lanes(lanes, [&](int lane) {
    const std::uint64_t address = access.address(lane);
    for (int offset = 0; offset < width && may_touch(address, address + width);) {
      const CellPiece piece =
          log_.piece_at(address + offset, size - offset % size, *done.warp->block);
      const Operand operand =
          loads ? instruction.outputs[offset / size] : instruction.inputs[1 + offset / size];
      const std::uint64_t bits = done.registers.bits(operand, lane) >> 8 * (offset % size);
      const std::uint64_t left =
          instruction.op == Op::atomic ? access.stored[lane] >> 8 * (offset % size) : bits;
      offset += piece.width;
      const std::int64_t key =
          piece.buffer != nullptr ? cell_key(piece.buffer->buffer, piece.cell) : -1;
      if (!cells_.contains(key) || (fills_only_ && !is_fill(left, piece.width))) continue;
      if (log_.is_full()) return log_.mark_truncated();
      log_.add(done, lane, kind_of_access(instruction), piece, bits);
      if (!loads) unwritten_.remove({key, key + 1});
    }
  });
}

}  // namespace warpwalk::ptx
