// Finds post-dominators by iteration, and gives registers rows in one pass over each block.
#include "gpu/ptx/decode/flow.hpp"

#include <algorithm>
#include <utility>

namespace warpwalk::ptx {
namespace {

constexpr bool ends_block(Op op) {
  return op == Op::branch || op == Op::jump || op == Op::exit || op == Op::leave || op == Op::trap;
}

/// Calls `use(operand, is_output)` for each register, the inputs first.
template <class Use>
void for_registers(Instruction& instruction, Use use) {
  if (instruction.guard.exists()) use(instruction.guard, false);
  for (Operand& input : instruction.inputs) {
    if (input.is_register()) use(input, false);
  }
  for (Operand& output : instruction.outputs) {
    if (output.is_register()) use(output, true);
  }
}

struct RegisterUse {
  int block = -1;
  int last = -1;
  int row = -1;
  bool is_lasting = false;
};

}  // namespace

ControlFlow::ControlFlow(Kernel& kernel, const Routine& routine) : code_(kernel.code) {
  const auto targets_of = [&](const Instruction& instruction) {
    return instruction.op == Op::jump     ? kernel.jump_tables[instruction.target]
           : instruction.op == Op::branch ? std::vector{instruction.target}
           : instruction.op == Op::exit || instruction.op == Op::leave ? std::vector{routine.end}
                                                                       : std::vector<int>();
  };
  starts_ = {routine.begin, routine.end};
  for (int pc = routine.begin; pc < routine.end; ++pc) {
    if (!ends_block(code_[pc].op)) continue;
    starts_.push_back(pc + 1);
    std::ranges::copy(targets_of(code_[pc]), std::back_inserter(starts_));
  }
  std::ranges::sort(starts_);
  starts_.erase(std::unique(starts_.begin(), starts_.end()), starts_.end());
  successors_.resize(starts_.size());
  for (int block = 0; block + 1 < std::ssize(starts_); ++block) {
    const Instruction& last = code_[starts_[block + 1] - 1];
    const bool goes_on = !ends_block(last.op) || last.guard.exists();
    if (goes_on) successors_[block].push_back(block + 1);
    // Nothing waits for lanes that exit, so the others need not part for good because of them.
    if (last.op == Op::exit && goes_on) continue;
    for (const int target : targets_of(last)) successors_[block].push_back(block_at(target));
  }
}

int ControlFlow::block_at(int pc) const {
  return static_cast<int>(std::ranges::lower_bound(starts_, pc) - starts_.begin());
}

std::vector<int> ControlFlow::backward_order() const {
  const auto blocks = static_cast<int>(starts_.size());
  std::vector<std::vector<int>> predecessors(blocks);
  for (int block = 0; block < blocks; ++block) {
    for (const int next : successors_[block]) predecessors[next].push_back(block);
  }
  std::vector<int> order;
  std::vector<bool> seen(blocks);
  for (std::vector<int> stack = {blocks - 1}; !stack.empty();) {
    std::vector<int>& left = predecessors[stack.back()];
    if (left.empty()) {
      order.push_back(stack.back());
      stack.pop_back();
      continue;
    }
    if (!seen[left.back()]) stack.push_back(left.back());
    seen[left.back()] = true;
    left.pop_back();
  }
  std::ranges::reverse(order);
  return order;
}

void ControlFlow::find_joins() const {
  const std::vector<int> order = backward_order();
  const int end = order.front();
  std::vector<int> rank(starts_.size());
  for (int index = 0; index < std::ssize(order); ++index) rank[order[index]] = index;
  std::vector<int> dominator(starts_.size(), -1);
  dominator[end] = end;
  const auto common = [&](int one, int other) {
    while (one != other) {
      int& deeper = rank[one] > rank[other] ? one : other;
      deeper = dominator[deeper];
    }
    return one;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (const int block : order) {
      int found = block == end ? end : -1;
      for (const int next : successors_[block]) {
        if (dominator[next] >= 0) found = found < 0 ? next : common(found, next);
      }
      changed |= std::exchange(dominator[block], found) != found;
    }
  }
  for (int block = 0; block < end; ++block) {
    const bool meets = dominator[block] >= 0 && dominator[block] != end;
    Instruction& last = code_[starts_[block + 1] - 1];
    if (meets && (last.op == Op::branch || last.op == Op::jump))
      last.join = starts_[dominator[block]];
  }
}

void ControlFlow::assign_rows(std::uint32_t registers, Routine& routine) const {
  std::vector<RegisterUse> uses(registers);
  routine.lasting_rows = {};
  for (int pc = routine.begin, block = 0; pc < routine.end; ++pc) {
    if (pc == starts_[block + 1]) ++block;
    for_registers(code_[pc], [&](Operand operand, bool is_output) {
      RegisterUse& use = uses[operand.offset];
      const bool is_local =
          use.block < 0 ? is_output && !code_[pc].guard.exists() : use.block == block;
      if (!is_local && !std::exchange(use.is_lasting, true))
        use.row = static_cast<int>(routine.lasting_rows[static_cast<int>(operand.bank)]++);
      use.block = block;
      use.last = pc;
    });
  }
  routine.rows = routine.lasting_rows;
  std::array<std::vector<int>, stacked_banks> free_rows;
  std::vector<std::pair<int, int>> ended;
  for (int pc = routine.begin; pc < routine.end; ++pc) {
    for_registers(code_[pc], [&](Operand& operand, bool /*is_output*/) {
      RegisterUse& use = uses[operand.offset];
      const auto bank = static_cast<int>(operand.bank);
      if (use.row < 0) {
        if (free_rows[bank].empty()) free_rows[bank].push_back(routine.rows[bank]++);
        use.row = free_rows[bank].back();
        free_rows[bank].pop_back();
      }
      if (!use.is_lasting && use.last == pc) {
        ended.emplace_back(bank, use.row);
        use.last = -1;
      }
      operand.offset = use.row * row_bytes[bank];
    });
    for (const auto& [bank, row] : ended) free_rows[bank].push_back(row);
    ended.clear();
  }
}

}  // namespace warpwalk::ptx
