// Origins through arithmetic, branches, and the instructions that work across lanes.
#include "gpu/ptx/trace/flow_observer.hpp"

#include <algorithm>

namespace warpwalk::ptx {
namespace {

/// The trace ends early if the origins of registers and local memory take more.
constexpr std::size_t most_origin_bytes = std::size_t{1} << 29;

}  // namespace

FlowObserver::FlowObserver(const KernelLaunch& launch, const RangeSet& threads, AccessLog& log)
    : launch_(launch),
      threads_(threads),
      log_(log),
      origins_(log.flow().sets),
      regions_(*launch.kernel) {}

void FlowObserver::begin_block(const BlockState& block) {
  if (block.slot >= std::ssize(blocks_)) blocks_.resize(block.slot + 1);
  const std::int64_t first = block.index * block.threads;
  std::vector<std::unique_ptr<WarpOrigins>>& warps = blocks_[block.slot].warps;
  for (const KeyRange range : threads_.within({first, first + block.threads})) {
    warps.resize((block.threads + warp_size - 1) / warp_size);
    for (auto warp = (range.begin - first) / warp_size; warp * warp_size < range.end - first;
         ++warp)
      warps[warp] = std::make_unique<WarpOrigins>();
  }
}

void FlowObserver::end_block(const BlockState& block) {
  if (blocks_[block.slot].warps.empty()) return;
  blocks_[block.slot] = {};
  ++ended_blocks_;
}

WarpOrigins* FlowObserver::followed(const WarpState& warp) {
  const BlockOrigins& block = blocks_[warp.block->slot];
  if (block.warps.empty() || block.warps[warp.index] == nullptr) return nullptr;
  if (!log_.is_full()) return block.warps[warp.index].get();
  log_.mark_truncated();
  return nullptr;
}

void FlowObserver::check_memory_use() {
  std::size_t bytes = unnamed_global_.bytes();
  for (const BlockOrigins& block : blocks_) {
    bytes += block.shared.bytes();
    for (const auto& warp : block.warps) {
      if (warp == nullptr) continue;
      bytes += warp->registers.bytes() + warp->local.bytes();
    }
  }
  if (bytes > most_origin_bytes) log_.mark_truncated();
}

WarpOrigins* FlowObserver::arrive(const Executed& done) {
  constexpr unsigned events_between_checks = 1 << 10;
  WarpOrigins* warp = followed(*done.warp);
  if (warp == nullptr) return nullptr;
  if (++events_ % events_between_checks == 0) check_memory_use();
  warp->branches.arrive(done.reached, done.frame.depth, done.pc());
  const Instruction& instruction = *done.instruction;
  const Lanes skipped = done.reached & ~done.lanes;
  for_lanes(skipped & warp->registers.tracked(done.frame, instruction.guard), [&](int lane) {
    for (const Operand output : std::span(instruction.outputs).first(instruction.output_count))
      add_deciders(done.frame, *warp, output, lane,
                   influences(done, *warp, instruction.guard, lane));
  });
  return warp;
}

Lanes FlowObserver::decided_lanes(const Executed& done, const WarpOrigins& warp) {
  return warp.branches.lanes() | warp.registers.tracked(done.frame, done.instruction->guard);
}

ReadSet FlowObserver::control_of(const Executed& done, const WarpOrigins& warp, int lane) {
  return origins_.unite(warp.branches.deciders(lane),
                        influences(done, warp, done.instruction->guard, lane));
}

ReadSet FlowObserver::influences(const Executed& done, const WarpOrigins& warp, Operand operand,
                                 int lane) {
  if (!has_lane(warp.registers.tracked(done.frame, operand), lane)) return ReadSets::none;
  return origins_.influences(warp.registers.get(done.frame, operand, lane), operand.type);
}

void FlowObserver::assign(const Executed& done, WarpOrigins& warp, int output, int lane,
                          Origin origin) {
  origin.deciders = origins_.unite(origin.deciders, control_of(done, warp, lane));
  warp.registers.set(done.frame, done.instruction->outputs[output], lane, origin);
}

void FlowObserver::add_deciders(const Frame& frame, WarpOrigins& warp, Operand operand, int lane,
                                ReadSet deciders) {
  Origin origin = warp.registers.get(frame, operand, lane);
  origin.deciders = origins_.unite(origin.deciders, deciders);
  warp.registers.set(frame, operand, lane, origin);
}

void FlowObserver::enter(const WarpState& warp, Lanes lanes, const Frame& frame,
                         const Routine& routine) {
  if (WarpOrigins* origins = followed(warp)) origins->registers.clear_frame(frame, routine, lanes);
}

void FlowObserver::compute(const Executed& done) {
  const Instruction& instruction = *done.instruction;
  // The address that malloc returns depends on the blocks that ran before.
  if (instruction.op == Op::allocate) log_.flow().communicates = true;
  WarpOrigins* warp = arrive(done);
  if (warp == nullptr) return;
  const auto operands = std::span(instruction.inputs).first(instruction.input_count);
  Lanes tracked = 0;
  for (const Operand input : operands) tracked |= warp->registers.tracked(done.frame, input);
  if (!is_arithmetic(instruction.op)) tracked = 0;
  if (instruction.op == Op::compare || instruction.op == Op::minimum ||
      instruction.op == Op::maximum)
    note_comparisons(done, *warp);
  const Lanes decided = decided_lanes(done, *warp);

  for (int output = 0; output < instruction.output_count; ++output) {
    const Lanes lanes = done.lanes & (tracked | decided);
    if (lanes != 0 && instruction.outputs[output].is_register())
      compute_output(done, *warp, output, lanes, tracked);
    warp->registers.clear(done.frame, instruction.outputs[output], done.lanes & ~lanes);
  }
}

void FlowObserver::compute_output(const Executed& done, WarpOrigins& warp, int output, Lanes lanes,
                                  Lanes tracked) {
  const Instruction& instruction = *done.instruction;
  const int count = instruction.input_count;
  std::array<RegisterOrigins::View, Instruction::most_inputs> rows;
  for (int input = 0; input < count; ++input)
    rows[input] = warp.registers.view(done.frame, instruction.inputs[input]);
  const RegisterOrigins::View guard = warp.registers.view(done.frame, instruction.guard);
  RegisterOrigins::Origins& results =
      warp.registers.assign(done.frame, instruction.outputs[output], lanes);
  Lanes empty = 0;
  for_lanes(lanes, [&](int lane) {
    ReadSet deciders = ReadSets::none;
    // Under a branch, most values have only deciders. A select drops those of one side.
    bool has_sources = instruction.op == Op::select;
    std::array<const Origin*, Instruction::most_inputs> inputs{};
    for (int input = 0; input < count; ++input) {
      inputs[input] = &rows[input][lane];
      has_sources = has_sources || inputs[input]->has_sources();
    }
    const ReadSet control = origins_.unite(
        warp.branches.deciders(lane), has_lane(guard.tracked, lane)
                                          ? origins_.influences(guard[lane], instruction.guard.type)
                                          : ReadSets::none);
    Origin& result = results[lane];
    if (has_lane(tracked, lane) && has_sources) {
      result = origins_.of_result(done, lane, output, std::span(inputs).first(count));
      deciders = result.deciders;
    } else {
      for (int input = 0; input < count && has_lane(tracked, lane); ++input)
        deciders = origins_.unite(deciders, inputs[input]->deciders);
      result = {};
    }
    result.deciders = origins_.unite(deciders, control);
    if (result.is_empty()) empty |= lane_bit(lane);
  });
  warp.registers.clear(done.frame, instruction.outputs[output], empty);
}

void FlowObserver::note_comparisons(const Executed& done, const WarpOrigins& warp) {
  const Operand left = done.instruction->inputs[0];
  const Operand right = done.instruction->inputs[1];
  const RegisterOrigins& registers = warp.registers;
  for_lanes(done.lanes & registers.tracked(done.frame, left) & registers.tracked(done.frame, right),
            [&](int lane) {
              log_.add_comparison(
                  origins_.only_read(registers.get(done.frame, left, lane), left.type),
                  origins_.only_read(registers.get(done.frame, right, lane), right.type));
            });
}

void FlowObserver::fence(const Executed& done) {
  if (arrive(done) == nullptr) return;
  log_.begin_instruction();
  for_lanes(done.lanes, [&](int lane) { log_.add_event(done, lane, AccessKind::fence, 0); });
}

void FlowObserver::control(const Executed& done) {
  WarpOrigins* warp = arrive(done);
  const Instruction& instruction = *done.instruction;
  // Any other instruction is here only because of its guard.
  if (warp == nullptr || instruction.op < Op::branch || instruction.op > Op::exit) return;
  const Operand choice = instruction.inputs[0];
  const Lanes tracked = warp->registers.tracked(done.frame, instruction.guard) |
                        warp->registers.tracked(done.frame, choice);
  for_lanes(done.reached & tracked, [&](int lane) {
    const ReadSet deciders =
        origins_.unite(control_of(done, *warp, lane), influences(done, *warp, choice, lane));
    warp->branches.open(lane, done.frame.depth, regions_.of(done.pc()).join, deciders);
    decide_region(done, *warp, lane, deciders);
  });
}

void FlowObserver::decide_region(const Executed& done, WarpOrigins& warp, int lane,
                                 ReadSet deciders) {
  const BranchRegion& region = regions_.of(done.pc());
  for (const Operand assigned : region.registers)
    add_deciders(done.frame, warp, assigned, lane, deciders);
  for (const Instruction* store : region.stores) {
    const std::uint64_t address = done.registers.bits(store->inputs[0], lane) + store->immediate;
    for (int offset = 0; offset < store->width() && space_of(address) == Space::local; ++offset) {
      MemoryOrigins::Byte byte = warp.local.get(address + offset, lane);
      byte.deciders = origins_.unite(byte.deciders, deciders);
      warp.local.set(address + offset, lane, byte);
    }
  }
}

Origin FlowObserver::combined(std::span<const Executed> parts, int input) {
  ReadSet sources = ReadSets::none;
  ReadSet deciders = ReadSets::none;
  for (const Executed& part : parts) {
    const WarpOrigins* warp = followed(*part.warp);
    if (warp == nullptr || part.instruction->output_count == 0) continue;
    const Operand operand = part.instruction->inputs[input];
    for_lanes(part.lanes, [&](int lane) {
      const Origin& origin = warp->registers.get(part.frame, operand, lane);
      sources = origins_.unite(sources, origins_.sources(origin.first(origin_bytes(operand.type))));
      deciders = origins_.unite(deciders, origin.deciders);
    });
  }
  return OriginBuilder::computed(sources, deciders, Type::b32);
}

void FlowObserver::shuffle(const Exchange& exchange, const Executed& done, WarpOrigins& warp) {
  const Instruction& instruction = *done.instruction;
  for_lanes(done.lanes, [&](int lane) {
    const int source = static_cast<unsigned char>(exchange.sources[lane]) % warp_size;
    log_.add_event(done, lane, AccessKind::shuffle, source);
    Origin origin;
    for (const Executed& part : exchange.parts) {
      if (has_lane(part.lanes, source) && !has_lane(exchange.from_absent, lane))
        origin = warp.registers.get(part.frame, part.instruction->inputs[1], source);
    }
    const ReadSet choice = origins_.unite(influences(done, warp, instruction.inputs[2], lane),
                                          influences(done, warp, instruction.inputs[3], lane));
    origin.deciders = origins_.unite(origin.deciders, choice);
    assign(done, warp, 0, lane, origin);
    if (instruction.output_count > 1) assign(done, warp, 1, lane, {.deciders = choice});
  });
}

void FlowObserver::exchange(const Exchange& exchange) {
  WarpOrigins* warp = nullptr;
  for (const Executed& done : exchange.parts) warp = arrive(done);
  if (warp == nullptr) return;
  log_.begin_instruction();
  const bool is_shuffle = exchange.parts.front().instruction->op == Op::shuffle;
  const Origin all = is_shuffle ? Origin() : combined(exchange.parts, 1);
  for (const Executed& done : exchange.parts) {
    const Instruction& instruction = *done.instruction;
    if (instruction.op == Op::shuffle) shuffle(exchange, done, *warp);
    if (instruction.op == Op::shuffle || instruction.output_count == 0) continue;
    const Origin result = instruction.op == Op::reduce ? reduced(exchange, done, all) : all;
    for_lanes(done.lanes, [&](int lane) {
      if (instruction.op == Op::vote && static_cast<VoteMode>(instruction.mode) == VoteMode::ballot)
        log_.add_event(done, lane, AccessKind::vote,
                       static_cast<int>(done.registers.bits(instruction.inputs[1], lane)));
      for (int output = 0; output < instruction.output_count; ++output)
        assign(done, *warp, output, lane, result);
    });
  }
}

Origin FlowObserver::reduced(const Exchange& exchange, const Executed& done, Origin all) {
  const auto op = static_cast<AtomicOp>(done.instruction->mode);
  const WarpOrigins* warp = followed(*done.warp);
  if ((op != AtomicOp::minimum && op != AtomicOp::maximum) || warp == nullptr || done.lanes == 0)
    return all;
  const std::uint64_t result =
      done.registers.bits(done.instruction->outputs[0], first_lane(done.lanes));
  for (const Executed& part : exchange.parts) {
    const Operand offered = part.instruction->inputs[1];
    for (int lane = 0; lane < warp_size && offered.exists(); ++lane) {
      if (!has_lane(part.lanes, lane) || part.registers.bits(offered, lane) != result) continue;
      Origin winner = warp->registers.get(part.frame, offered, lane);
      winner.deciders = origins_.influences(all, Type::b32);
      return winner;
    }
  }
  return all;
}

void FlowObserver::barrier(const BlockState& /*block*/, std::span<const Executed> arrivals) {
  const Origin all = combined(arrivals, 2);
  for (const Executed& done : arrivals) {
    if (static_cast<BarrierMode>(done.instruction->mode) == BarrierMode::arrive) continue;
    WarpOrigins* warp = arrive(done);
    if (warp != nullptr && done.instruction->output_count > 0)
      for_lanes(done.lanes, [&](int lane) { assign(done, *warp, 0, lane, all); });
  }
}

}  // namespace warpwalk::ptx
