// Tags each NaN or infinity that is made from finite values, and follows it to a store.
#include "gpu/ptx/check/finite_check.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warpwalk::ptx::check {
namespace {

/// The exponent's bits. A pair of halves has this twice.
std::uint64_t exponent_of(Type type) {
  return type == Type::f64                          ? 0x7FF0000000000000
         : type == Type::f32                        ? 0x7F800000
         : type == Type::f16 || type == Type::f16x2 ? 0x7C00
                                                    : 0x7F80;
}

bool is_pair(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }

bool is_not_finite(std::uint64_t bits, Type type) {
  const std::uint64_t exponent = exponent_of(type);
  return (bits & exponent) == exponent || (is_pair(type) && (bits >> 16 & exponent) == exponent);
}

bool has_nan(std::uint64_t bits, Type type) {
  const std::uint64_t exponent = exponent_of(type);
  const std::uint64_t magnitude = exponent | (exponent - 1);
  return (bits & magnitude) > exponent || (is_pair(type) && (bits >> 16 & magnitude) > exponent);
}

/// For bits of no known type, any float of their size will do.
bool may_be_not_finite(std::uint64_t bits, Type type) {
  if (is_float(type)) return is_not_finite(bits, type);
  const int size = size_of(type);
  bits &= low_bits(size);
  return is_not_finite(bits, Type::f16x2) || is_not_finite(bits >> 32, Type::f16x2);
}

template <class Word>
[[gnu::always_inline]] inline bool any_has_bits(const Word* row, Word bits) {
  Word found = 0;
  for (int lane = 0; lane < warp_size; ++lane) found |= (row[lane] & bits) == bits ? ~Word{0} : 0;
  return found != 0;
}

WARPWALK_VECTORIZED Lanes lanes_not_finite(const Executed& done) {
  const Operand output = done.instruction->outputs[0];
  const std::uint64_t exponent = exponent_of(output.type);
  const bool may_have_any =
      output.is_wide()
          ? any_has_bits(done.registers.row<std::uint64_t>(output), exponent)
          : is_pair(output.type) ||
                any_has_bits<std::uint32_t>(done.registers.row<std::uint32_t>(output), exponent);
  Lanes lanes = 0;
  for (int lane = 0; lane < warp_size && may_have_any; ++lane)
    lanes |= is_not_finite(done.registers.bits(output, lane), output.type) ? lane_bit(lane) : 0;
  return lanes & done.lanes;
}

/// A function such as logf or pow, which answers a bad argument with a constant.
bool is_in_maths_function(const Executed& done) {
  if (done.instruction->place.line > 0 || done.frame.depth == 0) return false;
  const std::string_view name = done.kernel->routine_at(done.pc()).function->name;
  return !name.starts_with("_Z") && name.find("nan") == std::string_view::npos;
}

bool keeps_float_bits(Op op) {
  return op <= Op::resize || (op >= Op::bit_and && op <= Op::bit_xor) || op == Op::select;
}

}  // namespace

Tag FiniteCheck::tag_new_value(const Executed& done, int lane) {
  const Instruction& instruction = *done.instruction;
  if (has_lane(unwritten_.lanes_of(done, instruction.outputs[0]), lane)) return 0;
  const std::uint64_t result = done.registers.bits(instruction.outputs[0], lane);
  bool is_from_constant = false;
  for (int i = 0; i < instruction.input_count; ++i) {
    const Operand input = instruction.inputs[i];
    if (!is_float(input.type) || !is_not_finite(done.registers.bits(input, lane), input.type))
      continue;
    if (input.bank != Bank::constant || !is_in_maths_function(done)) return 0;
    is_from_constant = true;
  }
  if (keeps_float_bits(instruction.op) && !is_from_constant) return 0;

  const Cause cause{done.place(lane), has_nan(result, instruction.outputs[0].type),
                    instruction.op == Op::divide};
  auto known = std::ranges::find(causes_, cause);
  if (known == causes_.end()) known = causes_.insert(known, cause);
  return static_cast<Tag>(known - causes_.begin() + 1);
}

void FiniteCheck::follow(const Executed& done) {
  const Instruction& instruction = *done.instruction;
  const Operand output = instruction.outputs[0];
  const bool is_number =
      is_float(output.type) && is_arithmetic(instruction.op) && output.is_register();
  Lanes lanes = is_number ? lanes_not_finite(done) : 0;
  if (lanes == 0 && !is_following()) return;
  WarpRows<Tag>& rows = rows_[*done.warp];
  rows.clear_outputs(done);
  if (!is_number && keeps_float_bits(instruction.op)) lanes = rows.marked_inputs(done);
  for_lanes(lanes, [&](int lane) {
    Tag tag = 0;
    for (int i = 0; i < instruction.input_count && tag == 0; ++i) {
      const bool is_dropped = instruction.op == Op::select &&
                              (done.registers.bits(instruction.inputs[2], lane) != 0) != (i == 0);
      if (!is_dropped) tag = rows.row(done.frame, instruction.inputs[i])[lane];
    }
    if (tag == 0 && is_number) tag = tag_new_value(done, lane);
    for (int i = 0; i < instruction.output_count; ++i)
      rows.set(done.frame, instruction.outputs[i], lane_bit(lane), tag);
  });
}

void FiniteCheck::follow(const Access& access) {
  const Executed& done = access.done;
  const Instruction& instruction = *done.instruction;
  WarpRows<Tag>& rows = rows_[*done.warp];
  move_tags(rows, access);
  for (int i = 1; i < instruction.input_count; ++i) {
    const ShadowRow<Tag>& input = rows.row(done.frame, instruction.inputs[i]);
    for_lanes(input.marked() & (access.global | access.shared), [&](int lane) {
      if (may_be_not_finite(done.registers.bits(instruction.inputs[i], lane), instruction.type))
        report(access, lane, access.address(lane) + (i - 1) * size_of(instruction.type),
               input[lane]);
    });
  }
}

void FiniteCheck::report(const Access& access, int lane, std::uint64_t address, Tag tag) {
  const Cause& cause = causes_[tag - 1];
  reporter_.add({BugKind::not_finite, cause.place}, 1, [&] {
    const Actor storer = actor_of(access.done, lane);
    const char* remedy =
        cause.is_division ? "Test for a divisor of zero."
        : cause.is_nan    ? "Look there for the root or logarithm of a negative number, or for 0/0."
                       : "Look there for an overflow, a division by zero or the logarithm of zero.";
    Finding finding = reporter_.finding(
        access.done.warp->block->barriers,
        fmt::format("Finite values give {}{}, and {} stores that or a result of it in {}{}. {}",
                    cause.is_nan ? "a NaN" : "an infinity", reporter_.at(cause.place),
                    reporter_.thread(storer),
                    reporter_.cell_name(address, size_of(access.done.instruction->type)),
                    storer.place == cause.place ? "" : reporter_.at(storer.place), remedy),
        {{storer.block, storer.thread, cause.place}}, reporter_.cell_at(address, storer.block));
    if (storer.place != cause.place) finding.places.push_back(storer.place);
    return finding;
  });
}

}  // namespace warpwalk::ptx::check
