// Follows registers backwards through straight-line code.
#include "gpu/ptx/check/code_patterns.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include <vector>

namespace warpwalk::ptx::check {
namespace {

using Code = std::span<const Instruction>;

/// How far a search goes from a store, in instructions.
constexpr int search_distance = 256;

bool ends_straight_code(const Instruction& instruction) {
  return instruction.op >= Op::branch || instruction.op == Op::barrier;
}

bool is_same_register(Operand a, Operand b) { return a.bank == b.bank && a.offset == b.offset; }

/// The instruction in [begin, user) that last wrote an operand, or -1.
int writer_of(Code code, int begin, int user, Operand operand) {
  for (int pc = user - 1; pc >= begin && operand.is_register(); --pc) {
    for (int i = 0; i < code[pc].output_count; ++i) {
      if (is_same_register(code[pc].outputs[i], operand)) return pc;
    }
  }
  return -1;
}

/// Equal for accesses whose addresses differ by a constant.
std::tuple<int, Bank, std::uint32_t> pointer_of(Code code, int begin, int access) {
  Operand pointer = code[access].inputs[0];
  if (!pointer.is_register()) return {code[access].symbol, Bank::none, 0};
  int writer = writer_of(code, begin, access, pointer);
  while (writer >= 0) {
    const Instruction& step = code[writer];
    const bool adds_constant =
        (step.op == Op::add || step.op == Op::bit_or) && step.inputs[1].bank == Bank::constant;
    if (!adds_constant && step.op != Op::copy) break;
    pointer = step.inputs[0];
    writer = writer_of(code, begin, writer, pointer);
  }
  return {writer, pointer.bank, pointer.offset};
}

bool has_sibling_or_loop(Code code, int store) {
  const auto belongs = [&](int pc) {
    return pc >= 0 && pc < std::ssize(code) && std::abs(pc - store) < search_distance &&
           !ends_straight_code(code[pc]) && code[pc].place == code[store].place;
  };
  int begin = store;
  int end = store + 1;
  while (belongs(begin - 1)) --begin;
  while (belongs(end)) ++end;
  if (end < std::ssize(code) && code[end].op == Op::branch && code[end].target >= begin &&
      code[end].target <= store)
    return true;
  const auto pointer = pointer_of(code, begin, store);
  for (int pc = begin; pc < end; ++pc) {
    if (pc != store && code[pc].op == Op::store && !code[pc].in_frame &&
        pointer_of(code, begin, pc) == pointer)
      return true;
  }
  return false;
}

bool depends_on_volatile_load(Code code, int store) {
  std::vector<Operand> needed = {code[store].inputs[1]};
  for (int pc = store - 1; pc >= std::max(0, store - search_distance); --pc) {
    const Instruction& step = code[pc];
    if (ends_straight_code(step) || step.op == Op::warp_sync || step.op == Op::fence) break;
    const auto is_output = [&](Operand operand) {
      return step.output_count > 0 && is_same_register(operand, step.outputs[0]);
    };
    if (std::erase_if(needed, is_output) == 0) continue;
    if (step.op == Op::load && step.is_volatile) return true;
    if (is_arithmetic(step.op))
      needed.insert(needed.end(), step.inputs.begin(), step.inputs.begin() + step.input_count);
  }
  return false;
}

}  // namespace

bool CodePatterns::is_struct_copy(int store) {
  const auto [entry, is_new] = struct_copies_.try_emplace(store);
  if (is_new) entry->second = has_sibling_or_loop(kernel_.code, store);
  return entry->second;
}

bool CodePatterns::is_volatile_update(int store) {
  const auto [entry, is_new] = volatile_updates_.try_emplace(store);
  if (is_new) entry->second = depends_on_volatile_load(kernel_.code, store);
  return entry->second;
}

}  // namespace warpwalk::ptx::check
