// The interpreter's inner loop, and the instructions that change where lanes go.
#include <fmt/core.h>

#include "gpu/base/format.hpp"
#include "gpu/ptx/execute/machine.hpp"

namespace warpwalk::ptx {
namespace {

/// What a clock advances by with each instruction of a block.
constexpr std::uint64_t cycles_per_instruction = 32;

constexpr bool gathers_lanes(Op op) {
  return (op >= Op::warp_sync && op <= Op::barrier) || op == Op::call || op == Op::jump;
}

int stop_of(const Warp& warp, const Path& path) {
  if (path.join < 0) return -1;
  const Join& join = warp.joins[path.join];
  return join.frame.depth == path.frame.depth ? join.pc : -1;
}

/// The lanes of `first` run before the others, which go to `second_pc`.
void part(Warp& warp, const Path& path, Lanes first, int first_pc, int second_pc, int join_pc) {
  const int join = warp.join_for(path, join_pc);
  warp.paths.push_back({path.lanes & ~first, second_pc, path.frame, join});
  warp.paths.push_back({first, first_pc, path.frame, join});
}

}  // namespace

bool Machine::run_path(Warp& warp, Path path) {
  const Instruction* const code = kernel_.code.data();
  Executed now = executed_at(warp, path);
  int stop = stop_of(warp, path);
  for (;;) {
    // Arithmetic and plain forward jumps are most of what runs, and have a loop of their own.
    int pc = path.pc;
    int count = 0;
    for (; pc != stop; ++count) {
      const Instruction& next = code[pc];
      if (next.guard.exists()) break;
      if (next.compute == nullptr) {
        if (next.op != Op::branch || next.target <= pc) break;
        pc = next.target;
        if (observer_ == nullptr) continue;
        now.instruction = &next;
        now.reached = now.lanes = path.lanes;
        observer_->go_to(now);
        continue;
      }
      next.compute(next, now.registers, path.lanes);
      ++pc;
      if (observer_ == nullptr) continue;
      now.instruction = &next;
      now.reached = now.lanes = path.lanes;
      observer_->compute(now);
    }
    count += pc != stop ? 1 : 0;
    block_->instructions += count;
    totals_.warp_instructions += count;
    totals_.thread_instructions += count * lane_count(path.lanes);
    path.pc = pc;
    if (pc == stop) {
      warp.arrive(path);
      return true;
    }

    const Instruction& instruction = code[pc];
    now.instruction = &instruction;
    now.reached = now.lanes = path.lanes;
    if (instruction.guard.exists()) {
      const Lanes set = now.registers.predicate(instruction.guard);
      now.lanes &= instruction.guard_negated ? ~set : set;
    }
    if (!execute(warp, path, now)) return true;
    if (path.frame.depth != now.frame.depth) {
      now = executed_at(warp, path);
      stop = stop_of(warp, path);
    }
    const bool loops = path.pc <= pc && instruction.op != Op::leave && instruction.op != Op::call;
    if (!loops && instruction.op != Op::call) continue;
    const bool spins = loops && (warp.has_polled_idly() || warp.has_polled_long());
    if (!spins && block_->instructions < turn_end_) continue;
    if (spins) warp.polls = warp.turn_polls = 0;
    path.state = spins ? Path::State::spinning : Path::State::ready;
    warp.paths.insert(warp.paths.begin(), path);
    return spins;
  }
}

bool Machine::execute(Warp& warp, Path& path, Executed& now) {
  const Instruction& instruction = *now.instruction;
  const Op op = instruction.op;
  if (op == Op::branch) return branch(warp, path, now);
  if (now.lanes != now.reached && gathers_lanes(op) && now.lanes != 0) {
    if (observer_ != nullptr) observer_->control(now);
    part(warp, path, now.lanes, path.pc, path.pc + 1, path.pc + 1);
    return false;
  }
  if (now.lanes == 0 && !is_arithmetic(op)) {
    if (observer_ != nullptr) observer_->control(now);
  } else if (op >= Op::load && op <= Op::atomic) {
    const std::uint64_t accesses = totals_.accesses;
    access(warp, now);
    if (interleaves_reads_ && op == Op::load && totals_.accesses != accesses &&
        block_->random() % 2 != 0) {
      ++path.pc;
      warp.paths.push_back(path);
      return false;
    }
  } else if (op >= Op::warp_sync && op <= Op::reduce) {
    if (!try_exchange(warp, now)) {
      path.state = Path::State::at_exchange;
      warp.paths.push_back(path);
      return false;
    }
  } else if (op == Op::barrier) {
    if (!arrive_at_barrier(warp, path, now)) return false;
  } else if (op >= Op::jump) {
    return transfer_control(warp, path, now);
  } else {
    compute(warp, now);
  }
  ++path.pc;
  return true;
}

void Machine::compute(Warp& warp, const Executed& now) {
  switch (now.instruction->op) {
    case Op::fence:
      if (observer_ != nullptr) observer_->fence(now);
      return;
    case Op::sleep:
      return warp.note_poll();
    case Op::query:
      query(now);
      break;
    case Op::print:
      print(warp, now);
      break;
    case Op::allocate:
    case Op::release:
      use_heap(now);
      break;
    default:
      if (now.lanes != 0) now.instruction->compute(*now.instruction, now.registers, now.lanes);
  }
  if (observer_ != nullptr) observer_->compute(now);
}

bool Machine::transfer_control(Warp& warp, Path& path, const Executed& now) {
  const Instruction& instruction = *now.instruction;
  const int lane = first_lane(now.lanes);
  if (observer_ != nullptr && instruction.op <= Op::exit) observer_->control(now);
  switch (instruction.op) {
    case Op::call:
      if (instruction.target < 0) return jump(warp, path, now);
      enter(warp, path, now, instruction.target);
      return true;
    case Op::jump:
      return jump(warp, path, now);
    case Op::leave:
      leave(warp, path);
      return true;
    case Op::exit:
      warp.exit(path, now.lanes);
      path.lanes &= ~now.lanes;
      path.pc += path.lanes != 0 ? 1 : 0;
      return path.lanes != 0;
    case Op::fail_assertion:
      fail_assertion(warp, now);
    case Op::trap:
      throw fault_at(now, lane, Fault::Kind::trap, "executes a trap, which ends the launch.");
    default:
      throw fault_at(now, lane, Fault::Kind::unsupported,
                     fmt::format("needs {}, which Warpwalk cannot interpret.",
                                 kernel_.refusals[instruction.target]));
  }
}

bool Machine::branch(Warp& warp, Path& path, const Executed& now) {
  const Instruction& instruction = *now.instruction;
  if (observer_ != nullptr && instruction.guard.exists()) observer_->control(now);
  if (observer_ != nullptr && !instruction.guard.exists()) observer_->go_to(now);
  if (now.lanes == 0 || now.lanes == path.lanes) {
    path.pc = now.lanes == 0 ? path.pc + 1 : instruction.target;
    return true;
  }
  part(warp, path, path.lanes & ~now.lanes, path.pc + 1, instruction.target, instruction.join);
  return false;
}

/// Through a table or a function pointer. The lanes that agree with the first one go first.
bool Machine::jump(Warp& warp, Path& path, const Executed& now) {
  const Instruction& instruction = *now.instruction;
  const int first = first_lane(path.lanes);
  const std::uint64_t chosen = now.registers.bits(instruction.inputs[0], first);
  Lanes agreeing = 0;
  for_lanes(path.lanes, [&](int lane) {
    if (now.registers.bits(instruction.inputs[0], lane) == chosen) agreeing |= lane_bit(lane);
  });
  const bool is_call = instruction.op == Op::call;
  if (agreeing != path.lanes) {
    part(warp, path, agreeing, path.pc, path.pc, is_call ? path.pc + 1 : instruction.join);
    return false;
  }
  const std::vector<int>& targets =
      is_call ? kernel_.routine_of : kernel_.jump_tables[instruction.target];
  const std::uint64_t entry = chosen - (is_call ? function_base : 0);
  if (entry >= targets.size() || (is_call && targets[entry] <= 0)) {
    Fault fault = fault_at(now, first, Fault::Kind::illegal_address,
                           is_call ? "calls through a pointer that is not a device function's. "
                                     "Take the function's address, or make the object, in a kernel."
                                   : "jumps through an entry that its table does not have.");
    fault.address = chosen;
    throw Fault(fault);
  }
  if (is_call) {
    enter(warp, path, now, targets[entry]);
  } else {
    path.pc = targets[entry];
  }
  return true;
}

void Machine::enter(Warp& warp, Path& path, const Executed& now, int routine) {
  const Routine& caller = kernel_.routines[now.instruction->routine];
  const Routine& callee = kernel_.routines[routine];
  std::array<int, warp_size>& calls = warp.calls[path.frame.depth];
  const int pc = path.pc;
  for_each_lane(path.lanes, [&](int lane) { calls[lane] = pc; });
  std::uint32_t rows = 0;
  for (int bank = 0; bank < stacked_banks; ++bank) {
    path.frame.rows[bank] += caller.rows[bank];
    rows += path.frame.rows[bank] + callee.rows[bank];
  }
  path.frame.local += caller.local_bytes;
  path.pc = callee.begin;
  if (++path.frame.depth > most_call_depth || rows > most_register_rows ||
      path.frame.local + callee.local_reach > most_local_bytes) {
    throw fault_at(now, first_lane(path.lanes), Fault::Kind::stack_overflow,
                   fmt::format("overflows its stack, {} deep. Give the recursion an end, or use "
                               "smaller local arrays.",
                               counted(path.frame.depth, "call")));
  }
  warp.reserve(path.frame, callee);
  if (observer_ != nullptr) observer_->enter(warp, path.lanes, path.frame, callee);
}

void Machine::leave(Warp& warp, Path& path) const {
  const int call = warp.calls[--path.frame.depth][first_lane(path.lanes)];
  const Routine& caller = kernel_.routines[kernel_.code[call].routine];
  for (int bank = 0; bank < stacked_banks; ++bank) path.frame.rows[bank] -= caller.rows[bank];
  path.frame.local -= caller.local_bytes;
  path.pc = call + 1;
}

void Machine::query(const Executed& now) const {
  const Instruction& instruction = *now.instruction;
  const auto mode = static_cast<QueryMode>(instruction.mode);
  const std::uint64_t value =
      mode == QueryMode::local_address ? local_base + now.frame.local + instruction.immediate
      : mode == QueryMode::active_lanes
          ? now.lanes
          : block_->instructions * cycles_per_instruction >> instruction.immediate;
  const Operand output = instruction.outputs[0];
  if (output.is_wide()) {
    auto* row = now.registers.row<std::uint64_t>(output);
    for_each_lane(now.lanes, [&](int lane) { row[lane] = value; });
  } else {
    auto* row = now.registers.row<std::uint32_t>(output);
    for_each_lane(now.lanes, [&](int lane) { row[lane] = static_cast<std::uint32_t>(value); });
  }
}

}  // namespace warpwalk::ptx
