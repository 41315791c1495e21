// Works out which bits of a result depend on unwritten bits of the inputs.
#include "gpu/ptx/check/unwritten.hpp"

#include <algorithm>
#include <array>

namespace warpwalk::ptx::check {
namespace {

using LaneBits = std::array<std::uint64_t, warp_size>;
using InputBits = std::array<LaneBits, Instruction::most_inputs>;
using OutputBits = std::array<LaneBits, Instruction::most_outputs>;

std::uint64_t bits_of(Operand operand) { return low_bits(size_of(operand.type)); }

/// Each bit of its result is a few bits of its inputs. Of the `calculate`s, those with three inputs
/// or more are mostly funnel shifts and lop3.
bool moves_bits(const Instruction& instruction) {
  const Op op = instruction.op;
  return (op >= Op::pack && op <= Op::resize) || (op >= Op::bit_and && op <= Op::insert_bits) ||
         (op == Op::calculate && instruction.input_count >= 3 &&
          !is_float(instruction.outputs[0].type));
}

/// Runs the instruction with the unwritten bits clear and then set, and sees what changes.
OutputBits changed_by_trial(const Executed& done, Lanes lanes, const InputBits& unwritten,
                            unsigned affected_inputs) {
  constexpr int row_size = sizeof(LaneBits);
  alignas(64) std::array<std::byte, sizeof(InputBits) + sizeof(OutputBits)> rows{};
  Registers scratch{};
  scratch.banks.fill(rows.data());
  Instruction trial = *done.instruction;
  for (int i = 0; i < trial.input_count; ++i) trial.inputs[i].offset = i * row_size;
  for (int i = 0; i < trial.output_count; ++i)
    trial.outputs[i].offset = sizeof(InputBits) + i * row_size;

  OutputBits first{};
  OutputBits changed{};
  const auto run_with = [&](unsigned set_inputs) {
    for (int i = 0; i < trial.input_count; ++i) {
      for_lanes(lanes, [&](int lane) {
        const std::uint64_t value = done.registers.bits(done.instruction->inputs[i], lane);
        scratch.set_bits(
            trial.inputs[i], lane,
            has_lane(set_inputs, i) ? value | unwritten[i][lane] : value & ~unwritten[i][lane]);
      });
    }
    trial.compute(trial, scratch, lanes);
    for (int i = 0; i < trial.output_count; ++i) {
      for_lanes(lanes, [&](int lane) {
        const std::uint64_t result = scratch.bits(trial.outputs[i], lane);
        if (set_inputs == 0) first[i][lane] = result;
        changed[i][lane] |= result ^ first[i][lane];
      });
    }
  };
  run_with(0);
  run_with(affected_inputs);
  // Two inputs that change together can cancel.
  if (!std::has_single_bit(affected_inputs))
    for_lanes(affected_inputs, [&](int input) { run_with(lane_bit(input)); });
  return changed;
}

/// The unwritten bits of a result that is not found by trial.
std::uint64_t changed_by_rule(const Executed& done, int lane, const InputBits& unwritten) {
  const Instruction& instruction = *done.instruction;
  const Op op = instruction.op;
  if (is_float(instruction.outputs[0].type) || op < Op::add || op > Op::multiply_add)
    return ~std::uint64_t{0};
  const auto is_zero = [&](int i) {
    const Operand input = instruction.inputs[i];
    return unwritten[i][lane] == 0 && (done.registers.bits(input, lane) & bits_of(input)) == 0;
  };
  std::uint64_t bits = 0;
  for (int i = op >= Op::multiply && (is_zero(0) || is_zero(1)) ? 2 : 0;
       i < instruction.input_count; ++i)
    bits |= unwritten[i][lane];
  // Carries go only upwards.
  return bits | -bits;
}

Unwritten::State state_after(const Instruction& instruction, int lane, const InputBits& unwritten) {
  using State = Unwritten::State;
  const auto is_whole = [&](int i) { return unwritten[i][lane] == bits_of(instruction.inputs[i]); };
  if (!moves_bits(instruction) || instruction.op == Op::bit_xor) return State::computed;
  switch (instruction.op) {
    case Op::bit_or:
      // Setting a bit-field clears its bits first, unless they are all constant ones.
      return is_whole(0) && instruction.inputs[1].bank == Bank::constant ? State::packed
             : is_whole(0) || is_whole(1)                                ? State::computed
                                                                         : State::packed;
    case Op::pack:
    case Op::permute:
    case Op::insert_bits:
    case Op::calculate:
      return State::packed;
    default:
      return State::copied;
  }
}

void spread_through_select(WarpRows<Unwritten>& rows, const Reporter& reporter,
                           const Executed& done, Lanes lanes) {
  const Instruction& instruction = *done.instruction;
  for_lanes(lanes, [&](int lane) {
    Unwritten result = rows.row(done.frame, instruction.inputs[2])[lane];
    if (result) {
      result = as_read(result, reporter, done, lane).with(~std::uint64_t{0});
      result.state = Unwritten::State::computed;
    } else {
      const int side = done.registers.bits(instruction.inputs[2], lane) != 0 ? 0 : 1;
      result = rows.row(done.frame, instruction.inputs[side])[lane];
    }
    rows.set(done.frame, instruction.outputs[0], lane_bit(lane), result);
  });
}

}  // namespace

Unwritten as_read(Unwritten value, const Reporter& reporter, const Executed& done, int lane) {
  if (!value || value.state != Unwritten::State::unread) return value;
  value.state = Unwritten::State::copied;
  value.in_library = reporter.in_library(*done.instruction);
  value.barriers = done.warp->block->barriers;
  value.place = done.place(lane);
  return value;
}

void spread_unwritten(WarpRows<Unwritten>& rows, const Reporter& reporter, const Executed& done,
                      Lanes lanes) {
  const Instruction& instruction = *done.instruction;
  // A compiler moves a variable between registers on lines that do not mention it.
  if (instruction.op == Op::copy) {
    if (instruction.outputs[0].is_register())
      rows.row(done.frame, instruction.outputs[0])
          .copy(lanes, rows.row(done.frame, instruction.inputs[0]));
    return;
  }
  if (instruction.op == Op::select) return spread_through_select(rows, reporter, done, lanes);

  // CUB finds an exclusive sum as the inclusive one less the lane's own term, which then cancels.
  if (instruction.op == Op::subtract && reporter.in_library(instruction) &&
      !is_float(instruction.outputs[0].type)) {
    lanes &= ~(rows.row(done.frame, instruction.inputs[0]).marked() &
               rows.row(done.frame, instruction.inputs[1]).marked());
  }

  InputBits unwritten{};
  unsigned affected_inputs = 0;
  for (int i = 0; i < instruction.input_count; ++i) {
    const ShadowRow<Unwritten>& row = rows.row(done.frame, instruction.inputs[i]);
    for_lanes(lanes & row.marked(), [&](int lane) {
      unwritten[i][lane] = row[lane].bits & bits_of(instruction.inputs[i]);
      affected_inputs |= lane_bit(i);
    });
  }
  const bool by_trial = moves_bits(instruction);
  const OutputBits changed =
      by_trial ? changed_by_trial(done, lanes, unwritten, affected_inputs) : OutputBits{};
  for_lanes(lanes, [&](int lane) {
    Unwritten result;
    for_lanes(affected_inputs, [&](int i) {
      result = either(result,
                      rows.row(done.frame, instruction.inputs[i])[lane].with(unwritten[i][lane]));
    });
    if (!result) return;
    result = as_read(result, reporter, done, lane);
    result.state = std::max(result.state, state_after(instruction, lane, unwritten));
    for (int i = 0; i < instruction.output_count; ++i) {
      const std::uint64_t bits =
          by_trial ? changed[i][lane] : changed_by_rule(done, lane, unwritten);
      rows.set(done.frame, instruction.outputs[i], lane_bit(lane),
               result.with(bits & bits_of(instruction.outputs[i])));
    }
  });
}

}  // namespace warpwalk::ptx::check
