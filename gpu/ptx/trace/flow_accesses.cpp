// Origins through loads, stores and atomics. A read of a buffer starts one, and a write ends one.
#include <algorithm>

#include "gpu/ptx/trace/flow_observer.hpp"

namespace warpwalk::ptx {
namespace {

/// Whether two neighbouring bytes of a write belong to one `WritePart`.
bool continues(const ByteOrigin& low, const ByteOrigin& high) {
  return low.sources == high.sources && low.is_verbatim == high.is_verbatim &&
         (!low.is_verbatim || high.byte == low.byte + 1);
}

std::uint64_t bits_of_type(std::uint64_t bits, Type type) {
  return bits & ~0ULL >> (64 - 8 * size_of(type));
}

/// A variable that is no buffer is the compiler's own, such as a table for a maths function.
bool is_constant_of(const Kernel& kernel, std::uint64_t address) {
  return std::ranges::any_of(
      kernel.symbols, [&](const Symbol& symbol) { return address - symbol.address < symbol.size; });
}

}  // namespace

void FlowObserver::access(const Executed& done, const MemoryAccess& access) {
  if (is_communication(done, access)) log_.flow().communicates = true;
  WarpOrigins* warp = arrive(done);
  if (warp == nullptr) return note_other_writes(done, access);
  const Instruction& instruction = *done.instruction;

  Lanes tracked =
      decided_lanes(done, *warp) | access.global | access.shared | access.outside | access.faulty;
  for (const Operand input : std::span(instruction.inputs).first(instruction.input_count))
    tracked |= warp->registers.tracked(done.frame, input);
  if (!warp->local.is_empty()) tracked |= access.local;

  log_.begin_instruction();
  if (access_variable(done, access, *warp)) return;
  for_lanes(done.lanes & tracked, [&](int lane) {
    if (has_lane(access.outside | access.faulty, lane))
      log_.add_outside(done, lane, access.address(lane));
    if (access.faulty == 0) access_in_lane({done, *warp, lane, access.address(lane)}, access);
  });
  for (const Operand output : std::span(instruction.outputs).first(instruction.output_count))
    warp->registers.clear(done.frame, output, done.lanes & ~tracked);
}

void FlowObserver::note_other_writes(const Executed& done, const MemoryAccess& access) {
  if (done.instruction->op == Op::load || log_.is_full()) return;
  const int width = done.instruction->width();
  for_lanes(access.global, [&](int lane) { written_by_others_.add(access.address(lane), width); });
}

void FlowObserver::access_in_lane(const Element& first, const MemoryAccess& access) {
  const Executed& done = first.done;
  const Instruction& instruction = *done.instruction;
  const ReadSet chose_address = influences(done, first.warp, instruction.inputs[0], first.lane);
  if (has_lane(access.outside | access.parameter, first.lane)) {
    for (int output = 0; output < instruction.output_count; ++output)
      assign(done, first.warp, output, first.lane, {.deciders = chose_address});
    return;
  }
  const ReadSet deciders = origins_.unite(chose_address, control_of(done, first.warp, first.lane));
  if (instruction.op == Op::atomic) return atomic(first, access.stored[first.lane], deciders);

  const int size = size_of(instruction.type);
  for (int index = 0; index * size < instruction.width(); ++index) {
    const Element at{done, first.warp, first.lane, first.address + std::uint64_t{1} * index * size};
    const bool loads = instruction.op == Op::load;
    const Operand operand = loads ? instruction.outputs[index] : instruction.inputs[index + 1];
    const std::uint64_t bits = done.registers.bits(operand, at.lane);
    Origin origin = loads ? load(at, bits) : at.warp.registers.get(done.frame, operand, at.lane);
    origin.deciders = origins_.unite(origin.deciders, deciders);
    if (loads) {
      at.warp.registers.set(done.frame, operand, at.lane, origin);
    } else {
      store(at, bits, origin, WritePart::Effect::replaces);
    }
  }
}

void FlowObserver::atomic(const Element& at, std::uint64_t stored, ReadSet deciders) {
  using Effect = WritePart::Effect;
  const Executed& done = at.done;
  const Instruction& instruction = *done.instruction;
  const auto bits_of = [&](Operand operand) {
    return bits_of_type(done.registers.bits(operand, at.lane), instruction.type);
  };
  const auto op = static_cast<AtomicOp>(instruction.mode);
  const Operand operand = instruction.inputs[op == AtomicOp::compare_swap ? 2 : 1];
  const std::uint64_t old_bits = bits_of(instruction.outputs[0]);
  Origin old = load(at, old_bits);
  Origin offered = at.warp.registers.get(done.frame, operand, at.lane);
  offered.deciders = origins_.unite(offered.deciders, deciders);

  Effect effect = op == AtomicOp::exchange ? Effect::replaces : Effect::combines;
  if (op == AtomicOp::compare_swap || op == AtomicOp::minimum || op == AtomicOp::maximum) {
    const bool wins = op == AtomicOp::compare_swap
                          ? old_bits == bits_of(instruction.inputs[1])
                          : old_bits != bits_of_type(stored, instruction.type);
    effect = wins ? Effect::replaces : Effect::loses;
    // The two values that were compared decide, except for one that flows into the cell.
    if (wins)
      offered.deciders =
          origins_.unite(offered.deciders, origins_.influences(old, instruction.type));
    if (!wins || op == AtomicOp::compare_swap)
      offered.deciders = origins_.unite(offered.deciders,
                                        influences(done, at.warp, instruction.inputs[1], at.lane));
  }
  if (op != AtomicOp::compare_swap || effect == Effect::replaces)
    store(at, bits_of(operand), offered, effect);
  old.deciders = origins_.unite(old.deciders, deciders);
  at.warp.registers.set(done.frame, instruction.outputs[0], at.lane, old);
}

CellPiece FlowObserver::piece_at(const Element& at, int offset) const {
  if (space_of(at.address) == Space::local) return {nullptr, at.address + offset, 0, 0, 1};
  return log_.piece_at(at.address + offset, size_of(at.done.instruction->type) - offset,
                       *at.done.warp->block);
}

MemoryOrigins& FlowObserver::unnamed_memory(const Element& at) {
  return space_of(at.address) == Space::shared ? blocks_[at.done.warp->block->slot].shared
                                               : unnamed_global_;
}

MemoryOrigins::Byte FlowObserver::unnamed_byte(const Element& at, std::uint64_t address) {
  return space_of(at.address) == Space::local ? at.warp.local.get(address, at.lane)
                                              : unnamed_memory(at).get(address);
}

Origin FlowObserver::load(const Element& at, std::uint64_t bits) {
  const Type type = at.done.instruction->type;
  Origin origin;
  for (int offset = 0; offset < size_of(type);) {
    const CellPiece piece = piece_at(at, offset);
    if (piece.buffer != nullptr) {
      const int read = log_.add(at.done, at.lane, AccessKind::read, piece, bits >> 8 * offset);
      log_.flow().details[read].follows_other_block =
          written_by_others_.has_any(piece.address, piece.width);
      origins_.start_read(read, std::span(origin.bytes).subspan(offset, piece.width));
    } else {
      const MemoryOrigins::Byte byte = unnamed_byte(at, piece.address);
      if (byte.origin.sources != ReadSets::unknown ||
          !is_constant_of(*launch_.kernel, piece.address))
        origin.bytes[offset] = byte.origin;
      origin.deciders = origins_.unite(origin.deciders, byte.deciders);
    }
    offset += piece.width;
  }
  if (is_signed(type)) origin.extend_sign(size_of(type));
  return origin;
}

void FlowObserver::store(const Element& at, std::uint64_t bits, const Origin& origin,
                         WritePart::Effect effect) {
  using Effect = WritePart::Effect;
  const std::span<const ByteOrigin> bytes = origin.first(size_of(at.done.instruction->type));
  for (int offset = 0; offset < std::ssize(bytes);) {
    const CellPiece piece = piece_at(at, offset);
    const std::span<const ByteOrigin> written = bytes.subspan(offset, piece.width);
    if (piece.buffer == nullptr) {
      MemoryOrigins::Byte byte{written.front(), origin.deciders};
      if (effect != Effect::replaces) {
        const MemoryOrigins::Byte old = unnamed_byte(at, piece.address);
        byte = {effect == Effect::loses
                    ? old.origin
                    : ByteOrigin{origins_.unite(old.origin.sources, origins_.sources(bytes))},
                origins_.unite(old.deciders, origin.deciders)};
      }
      if (space_of(at.address) == Space::local) {
        at.warp.local.set(piece.address, at.lane, byte);
      } else {
        unnamed_memory(at).set(piece.address, byte);
      }
      ++offset;
      continue;
    }

    const int write =
        log_.add(at.done, at.lane, kind_of_access(*at.done.instruction), piece, bits >> 8 * offset);
    std::vector<WritePart>& parts = log_.flow().parts;
    offset += piece.width;
    if (effect != Effect::replaces) {
      parts.push_back(
          {.write = write,
           .bytes = byte_mask(0, piece.width),
           .effect = effect,
           .sources = effect == Effect::loses ? ReadSets::none : origins_.sources(bytes),
           .deciders = origin.deciders});
      continue;
    }
    const bool is_copy = origins_.is_copy(written) || origins_.is_copy(bytes);
    for (int first = 0, end = 1; first < piece.width; first = end++) {
      while (end < piece.width && continues(written[end - 1], written[end])) ++end;
      parts.push_back({write, byte_mask(first, end - first), effect, written[first].is_verbatim,
                       is_copy, written[first].is_sum,
                       origins_.sources(written.subspan(first, end - first)), origin.deciders});
    }
  }
}

}  // namespace warpwalk::ptx
