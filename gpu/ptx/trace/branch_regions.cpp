// Walks the code from a branch to its join, once for each branch that depends on a read.
#include "gpu/ptx/trace/branch_regions.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "gpu/ptx/observer.hpp"

namespace warpwalk::ptx {
namespace {

using RowName = std::pair<Bank, std::uint32_t>;

RowName row_name(Operand operand) { return {operand.bank, operand.offset}; }

}  // namespace

const BranchRegion& BranchRegions::of(int pc) {
  const auto [known, is_new] = known_.try_emplace(pc);
  BranchRegion& region = known->second;
  const Instruction& instruction = kernel_.code[pc];
  if (is_new && instruction.op == Op::call) region.join = first_reported(pc + 1);
  if (is_new && instruction.join >= 0) {
    region.join = first_reported(instruction.join);
    add_assignments(pc, region);
  }
  return region;
}

int BranchRegions::first_reported(int pc) const {
  // The count ends a loop that does nothing.
  for (std::size_t passed = 0; passed < kernel_.code.size() && pc < std::ssize(kernel_.code);
       ++passed) {
    const Instruction& instruction = kernel_.code[pc];
    const bool always_branches = instruction.op == Op::branch && !instruction.guard.exists();
    if (!always_branches && instruction.op != Op::sleep) break;
    pc = always_branches ? instruction.target : pc + 1;
  }
  return pc;
}

std::vector<int> BranchRegions::instructions_between(int branch, int join) const {
  const Routine& routine = kernel_.routine_at(branch);
  std::vector<bool> is_seen(routine.end - routine.begin);
  std::vector<int> found;
  const auto visit = [&](int pc) {
    if (pc == join || pc >= routine.end || is_seen[pc - routine.begin]) return;
    is_seen[pc - routine.begin] = true;
    found.push_back(pc);
  };
  visit(branch);
  for (std::size_t next = 0; next < found.size(); ++next) {
    const int pc = found[next];
    const Instruction& instruction = kernel_.code[pc];
    const Op op = instruction.op;
    if (op == Op::branch) visit(instruction.target);
    if (op == Op::jump) std::ranges::for_each(kernel_.jump_tables[instruction.target], visit);
    if (instruction.guard.exists() ||
        (op != Op::branch && op != Op::jump && op != Op::exit && op != Op::leave && op != Op::trap))
      visit(pc + 1);
  }
  return found;
}

void BranchRegions::add_assignments(int branch, BranchRegion& region) const {
  const std::vector<int> inside = instructions_between(branch, kernel_.code[branch].join);
  std::map<RowName, int> assignments;
  for (const int pc : inside) {
    for (const Operand output : kernel_.code[pc].outputs) ++assignments[row_name(output)];
  }
  const Routine& routine = kernel_.routine_at(branch);
  const auto is_lasting = [&](Operand operand) {
    return operand.is_register() &&
           Frame().row_of(operand) < routine.lasting_rows[static_cast<int>(operand.bank)];
  };

  std::set<std::pair<RowName, std::int64_t>> stored;
  for (const int pc : inside) {
    const Instruction& store = kernel_.code[pc];
    const Operand base = store.inputs[0];
    if (store.op == Op::store && store.space == Space::generic && is_lasting(base) &&
        !assignments.contains(row_name(base)) &&
        stored.emplace(row_name(base), store.immediate).second)
      region.stores.push_back(&store);
  }
  for (int pc = routine.begin; pc < routine.end; ++pc) {
    for (const Operand output : kernel_.code[pc].outputs) {
      const auto found = assignments.find(row_name(output));
      if (is_lasting(output) && found != assignments.end() && found->second-- == 0)
        region.registers.push_back(output);
    }
  }
}

}  // namespace warpwalk::ptx
