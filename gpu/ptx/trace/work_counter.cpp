// The PTX is not optimized, so its index arithmetic says little about the machine code. Integer
// operations therefore count only if an operand comes from memory.
#include "gpu/ptx/trace/work_counter.hpp"

#include <algorithm>
#include <cmath>

#include "gpu/model/range_set.hpp"
#include "gpu/ptx/observer.hpp"

namespace warpwalk::ptx {
namespace {

/// For each register and each word of local memory, the lanes whose value comes from a load.
class LoadedValues {
 public:
  Lanes of(const Frame& frame, Operand operand) {
    return operand.is_register() ? row(frame, operand) : 0;
  }

  Lanes of_inputs(const Executed& done) {
    Lanes loaded = 0;
    for (int input = 0; input < done.instruction->input_count; ++input)
      loaded |= of(done.frame, done.instruction->inputs[input]);
    return loaded & done.lanes;
  }

  void set_outputs(const Executed& done, Lanes loaded) {
    for (int output = 0; output < done.instruction->output_count; ++output) {
      const Operand operand = done.instruction->outputs[output];
      if (!operand.is_register()) continue;
      Lanes& lanes = row(done.frame, operand);
      lanes = (lanes & ~done.lanes) | (loaded & done.lanes);
    }
  }

  Lanes& local_word(std::uint64_t address) { return grown(local_, (address - local_base) / 4); }

 private:
  static Lanes& grown(std::vector<Lanes>& rows, std::size_t index) {
    if (index >= rows.size()) rows.resize(index + 1);
    return rows[index];
  }

  Lanes& row(const Frame& frame, Operand operand) {
    return grown(banks_[static_cast<int>(operand.bank)], frame.row_of(operand));
  }

  std::array<std::vector<Lanes>, stacked_banks> banks_;
  std::vector<Lanes> local_;
};

class WorkCounter final : public Observer {
 public:
  explicit WorkCounter(const Kernel& kernel) {
    std::ranges::copy_if(kernel.symbols, std::back_inserter(constants_),
                         [](const Symbol& symbol) { return symbol.space == Space::constant; });
  }

  LaunchWork work;

  void begin_block(const BlockState& block) override {
    if (block.slot >= std::ssize(blocks_)) blocks_.resize(block.slot + 1);
    blocks_[block.slot].resize((block.threads + warp_size - 1) / warp_size);
    ++work.counted_blocks;
  }

  void compute(const Executed& done) override {
    const Op op = done.instruction->op;
    const Type type = done.instruction->outputs[0].type;
    LoadedValues& values = values_of(done);
    const Lanes loaded = values.of_inputs(done);
    values.set_outputs(done, loaded);
    if (op < Op::add || op == Op::select || !is_arithmetic(op)) return;
    const bool compares = op == Op::compare || op == Op::minimum || op == Op::maximum;
    const int each = op == Op::multiply_add ? 2 : 1;
    if (is_float(type) && !compares) {
      add_floats(type, each * lane_count(done.lanes));
    } else if (compares || type != Type::pred) {
      work.integer_operations += each * lane_count(loaded);
    }
  }

  void access(const Executed& done, const MemoryAccess& access) override {
    if (access.faulty != 0) return;
    const Instruction& instruction = *done.instruction;
    const double bytes = instruction.width() * lane_count(outside_constants(access));
    if (instruction.op != Op::store) work.loaded_bytes += bytes;
    if (instruction.op != Op::load) work.stored_bytes += bytes;
    if (instruction.op == Op::atomic && is_float(instruction.type)) {
      add_floats(instruction.type, lane_count(done.lanes));
    } else if (instruction.op == Op::atomic) {
      work.integer_operations += lane_count(done.lanes);
    }

    LoadedValues& values = values_of(done);
    Lanes loaded = access.global | access.shared;
    Lanes stored = 0;
    for (int input = 1; input < instruction.input_count; ++input)
      stored |= values.of(done.frame, instruction.inputs[input]);
    const auto pass_through_local = [&](std::uint64_t address, Lanes lanes) {
      for (int offset = 0; offset < instruction.width(); offset += 4) {
        Lanes& word = values.local_word(address + offset);
        if (instruction.op == Op::store) word = (word & ~lanes) | (stored & lanes);
        loaded |= word & lanes;
      }
    };
    const Lanes local = access.local & ~access.outside;
    if (access.is_uniform && local != 0) {
      pass_through_local(access.address(0), local);
    } else {
      for_lanes(local, [&](int lane) { pass_through_local(access.address(lane), lane_bit(lane)); });
    }
    values.set_outputs(done, loaded);
  }

  void exchange(const Exchange& exchange) override {
    Lanes offered = 0;
    for (const Executed& part : exchange.parts) offered |= values_of(part).of_inputs(part);
    for (const Executed& part : exchange.parts) {
      values_of(part).set_outputs(part, offered != 0 ? all_lanes : 0);
      if (part.instruction->op == Op::reduce) work.integer_operations += lane_count(part.lanes);
    }
  }

 private:
  LoadedValues& values_of(const Executed& done) {
    return blocks_[done.warp->block->slot][done.warp->index];
  }

  void add_floats(Type type, int operations) {
    const bool is_pair = type == Type::f16x2 || type == Type::bf16x2;
    (type == Type::f64 ? work.double_operations : work.single_operations) +=
        is_pair ? 2 * operations : operations;
  }

  /// Constant memory has a cache of its own.
  Lanes outside_constants(const MemoryAccess& access) const {
    Lanes lanes = access.global;
    for (const Symbol& symbol : constants_) {
      for_lanes(lanes, [&](int lane) {
        if (access.address(lane) - symbol.address < symbol.size) lanes &= ~lane_bit(lane);
      });
    }
    return lanes;
  }

  std::vector<Symbol> constants_;
  std::vector<std::vector<LoadedValues>> blocks_;  ///< By slot and warp.
};

/// One block from each of `count` equal parts of [1, blocks). The place within a part varies, so
/// that the blocks of a two-dimensional grid are not all from one column.
std::vector<KeyRange> spread_blocks(std::int64_t blocks, std::int64_t count) {
  const double part = static_cast<double>(blocks - 1) / static_cast<double>(count);
  RangeSet chosen;
  for (std::int64_t index = 0; index < count; ++index) {
    const auto place = static_cast<double>(index);
    const auto block =
        1 + static_cast<std::int64_t>((place + std::fmod(0.5 + 0.618034 * place, 1)) * part);
    chosen.add({block, block + 1});
  }
  return chosen.ranges();
}

}  // namespace

LaunchWork count_work(const KernelLaunch& launch, RunOptions options, std::uint64_t budget) {
  const std::int64_t blocks = launch.shape.grid.count();
  WorkCounter counter(*launch.kernel);
  options.observer = &counter;
  options.lane_at_a_time = false;
  options.most_warp_instructions = std::max<std::uint64_t>(budget, 1 << 26);
  const bool runs_whole = blocks == 1 || options.recorded != nullptr || launch.grid_workspace != 0;
  if (!runs_whole) options.blocks = {{0, 1}};
  LaunchResult result = run(launch, options);
  if (!runs_whole && !result.fault) {
    const std::int64_t more = std::clamp<std::int64_t>(
        static_cast<std::int64_t>(budget / (result.warp_instructions + 1)), 1, blocks - 1);
    // A block that communicates may wait for those before it.
    const bool takes_first = more == blocks - 1 || launch.kernel->may_communicate;
    options.blocks =
        takes_first ? std::vector<KeyRange>{{1, more + 1}} : spread_blocks(blocks, more);
    if (!takes_first) counter.work = {};
    result = run(launch, options);
  }
  if (result.fault) {
    return {.obstacle = result.fault->kind == Fault::Kind::stopped
                            ? "Its blocks take the interpreter too long."
                            : "The interpreter does not get to its end. " + result.fault->message};
  }
  LaunchWork work = counter.work;
  for (double* count : {&work.single_operations, &work.double_operations, &work.integer_operations,
                        &work.loaded_bytes, &work.stored_bytes})
    *count *= static_cast<double>(blocks) / static_cast<double>(work.counted_blocks);
  return work;
}

}  // namespace warpwalk::ptx
