// Follows pointers and loaded values through a kernel's registers, once, in the order of its text.
#include "app/sources/recordings/program/value_use.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "gpu/ptx/address.hpp"

namespace warpwalk {
namespace {

using ptx::Op;

/// An argument's offset, or -1 - a symbol's index.
using Origins = std::set<int>;

/// A type that an instruction takes a value for. A float's is surer than an integer's, and an
/// addition tells nothing of the sign.
struct TypeEvidence {
  enum Strength : std::uint8_t { none, any_integer, signed_or_not, floating };

  Strength strength = none;
  Scalar scalar = Scalar::u8;
};

TypeEvidence evidence_of(ptx::Type type, Op op) {
  using ptx::Type;
  const bool any_sign = op == Op::add || op == Op::subtract || op == Op::multiply ||
                        op == Op::multiply_add || op == Op::atomic;
  const auto integer = [&](Scalar with_sign, Scalar without) {
    return any_sign ? TypeEvidence{TypeEvidence::any_integer, with_sign}
                    : TypeEvidence{TypeEvidence::signed_or_not,
                                   ptx::is_signed(type) ? with_sign : without};
  };
  if (type == Type::f16 || type == Type::f16x2) return {TypeEvidence::floating, Scalar::f16};
  if (type == Type::bf16 || type == Type::bf16x2) return {TypeEvidence::floating, Scalar::bf16};
  if (type == Type::f32) return {TypeEvidence::floating, Scalar::f32};
  if (type == Type::f64) return {TypeEvidence::floating, Scalar::f64};
  // Compilers load, store and move any bits as unsigned integers.
  if (op == Op::load || op == Op::store || op == Op::copy || op == Op::select) return {};
  if (type == Type::s8 || type == Type::u8) return integer(Scalar::i8, Scalar::u8);
  if (type == Type::s16 || type == Type::u16) return integer(Scalar::i16, Scalar::u16);
  if (type == Type::s32 || type == Type::u32) return integer(Scalar::i32, Scalar::u32);
  if (type == Type::s64 || type == Type::u64) return integer(Scalar::i64, Scalar::u64);
  return {};
}

class UseFinder {
 public:
  explicit UseFinder(const ptx::Kernel& kernel) : kernel_(kernel) {}

  ValueUses find() {
    for (const ptx::Routine& routine : kernel_.routines) {
      registers_.clear();
      for (int pc = routine.begin; pc < routine.end; ++pc) follow(kernel_.code[pc]);
    }
    // A value that is only moved has the type of the memory at its other end, as through a tile.
    for (int pass = 0; pass < 2; ++pass) {
      for (const auto& [from, to] : moves_) {
        note({to}, memories_[from].evidence);
        note({from}, memories_[to].evidence);
      }
    }
    ValueUses uses;
    for (auto& [origin, memory] : memories_) {
      if (memory.evidence.strength != TypeEvidence::none)
        memory.use.scalar = memory.evidence.scalar;
      (origin >= 0 ? uses.by_argument[origin] : uses.by_symbol[-1 - origin]) = memory.use;
    }
    return uses;
  }

 private:
  struct Held {
    Origins points_into;
    Origins loaded_from;
    TypeEvidence made_as;
    std::uint64_t constant = 0;  ///< Only the address of a parameter matters.
  };
  struct Accessed {
    ValueUse use;
    TypeEvidence evidence;
  };

  static void join(Origins& into, const Origins& more) {
    constexpr std::size_t most = 8;
    if (into.size() + more.size() <= most) into.insert(more.begin(), more.end());
  }

  Held held(const ptx::Instruction& instruction, ptx::Operand operand) const {
    if (operand.bank == ptx::Bank::constant) {
      const auto& words = kernel_.constants[operand.offset / sizeof(ptx::NarrowRow)].lanes;
      Held constant{.constant = operand.is_wide() ? std::uint64_t{words[1]} << 32 | words[0] : 0};
      if (instruction.symbol >= 0) constant.points_into = {-1 - instruction.symbol};
      return constant;
    }
    const auto found = registers_.find({operand.bank, operand.offset});
    return found != registers_.end() ? found->second : Held();
  }

  void note(const Origins& origins, TypeEvidence evidence) {
    for (const int origin : origins) {
      Accessed& memory = memories_[origin];
      // Several short floats may be accessed as one word, but an integer must fill its element.
      const int size = scalar_size(evidence.scalar);
      const bool fits = evidence.strength == TypeEvidence::floating ? size <= memory.use.width
                                                                    : size == memory.use.width;
      if (fits && evidence.strength > memory.evidence.strength) memory.evidence = evidence;
    }
  }

  void set_outputs(const ptx::Instruction& instruction, const Held& result) {
    for (const ptx::Operand output : std::span(instruction.outputs).first(instruction.output_count))
      registers_[{output.bank, output.offset}] = result;
  }

  void follow_access(const ptx::Instruction& access) {
    const Held base = held(access, access.inputs[0]);
    const std::uint64_t address = base.constant + access.immediate;
    if (access.op == Op::load && ptx::space_of(address) == ptx::Space::parameter) {
      std::uint64_t offset = address - ptx::parameter_base;
      for (const ptx::Operand output : std::span(access.outputs).first(access.output_count)) {
        Held& loaded = registers_[{output.bank, output.offset}] = {};
        if (output.is_wide() && std::cmp_less(offset, kernel_.parameter_bytes))
          loaded.points_into = {static_cast<int>(offset)};
        offset += ptx::size_of(access.type);
      }
      return;
    }
    for (const int origin : base.points_into) {
      ValueUse& use = memories_[origin].use;
      use.width = std::max(use.width, ptx::size_of(access.type));
      use.stores = use.stores || access.op != Op::load;
    }
    note(base.points_into, evidence_of(access.type, access.op));
    for (int input = 1; input < access.input_count; ++input) {
      const Held value = held(access, access.inputs[input]);
      note(base.points_into, value.made_as);
      for (const int from : value.loaded_from) {
        for (const int to : base.points_into) moves_.emplace(from, to);
      }
    }
    set_outputs(access, {.loaded_from = base.points_into});
  }

  void follow(const ptx::Instruction& instruction) {
    const Op op = instruction.op;
    if (op == Op::load || op == Op::store || op == Op::atomic) return follow_access(instruction);
    const bool moves = op == Op::copy || op == Op::pack || op == Op::unpack || op == Op::select ||
                       op == Op::shuffle;
    const bool offsets = op == Op::add || op == Op::subtract || op == Op::multiply_add ||
                         op == Op::cast_address || op == Op::resize;
    Held result;
    if (!moves && instruction.output_count > 0)
      result.made_as = evidence_of(instruction.outputs[0].type, op);
    for (int input = 0; input < instruction.input_count; ++input) {
      if (op == Op::shuffle && input != 1) continue;
      const Held value = held(instruction, instruction.inputs[input]);
      note(value.loaded_from, evidence_of(instruction.inputs[input].type, op));
      if (moves || (offsets && (op != Op::multiply_add || input == 2)))
        join(result.points_into, value.points_into);
      if (!moves) continue;
      join(result.loaded_from, value.loaded_from);
      if (value.made_as.strength > result.made_as.strength) result.made_as = value.made_as;
      if (op == Op::copy) result.constant = value.constant;
    }
    set_outputs(instruction, result);
  }

  const ptx::Kernel& kernel_;
  std::map<std::pair<ptx::Bank, std::uint32_t>, Held> registers_;
  std::map<int, Accessed> memories_;
  std::set<std::pair<int, int>> moves_;
};

}  // namespace

ValueUses find_value_uses(const ptx::Kernel& kernel) { return UseFinder(kernel).find(); }

}  // namespace warpwalk
