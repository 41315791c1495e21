// Decodes loads, stores, atomics, fences, and the conversions between state spaces.
#include <array>

#include "gpu/ptx/address.hpp"
#include "gpu/ptx/decode/body.hpp"

namespace warpwalk::ptx {
namespace {

void read_ordering(const Opcode& opcode, Ordering otherwise, Instruction& instruction) {
  constexpr std::array orderings = {Ordering::relaxed, Ordering::acquire, Ordering::release,
                                    Ordering::acquire_release, Ordering::acquire_release};
  const std::optional<int> named =
      opcode.choice({"relaxed", "acquire", "release", "acq_rel", "sc"});
  instruction.ordering = named ? orderings[*named] : otherwise;
  instruction.scope = opcode.has("cta")   ? Scope::block
                      : opcode.has("sys") ? Scope::system
                                          : Scope::device;
}

/// An address within a state space has 32 bits, and wraps as on a GPU.
template <int Window>
WARPWALK_VECTORIZED void to_generic(const Instruction& instruction, const Registers& registers,
                                    Lanes lanes) {
  const auto* from = registers.row<std::uint64_t>(instruction.inputs[0]);
  auto* to = registers.row<std::uint64_t>(instruction.outputs[0]);
  for_each_lane(lanes, [&](int lane) {
    to[lane] = window_origin(Window) + static_cast<std::int32_t>(from[lane]);
  });
}

void from_generic(const Instruction& instruction, const Registers& registers, Lanes lanes) {
  const auto* from = registers.row<std::uint64_t>(instruction.inputs[0]);
  auto* to = registers.row<std::uint64_t>(instruction.outputs[0]);
  for_each_lane(lanes, [&](int lane) { to[lane] = from[lane] & 0xFFFFFFFF; });
}

void test_space(const Instruction& instruction, const Registers& registers, Lanes lanes) {
  for_lanes(lanes, [&](int lane) {
    const Space space = space_of(registers.bits(instruction.inputs[0], lane));
    registers.set_bits(instruction.outputs[0], lane, space == instruction.space ? 1 : 0);
  });
}

}  // namespace

void BodyDecoder::emit_access(Instruction instruction, const Argument& argument) {
  if (argument.bracket != '[' || argument.terms.size() != 1) throw Unsupported();
  const Term& term = argument.terms[0];
  instruction.immediate = static_cast<std::int64_t>(term.number.bits);
  instruction.input_count = std::max<std::uint8_t>(instruction.input_count, 1);
  linker_.kernel().may_communicate |= instruction.ordering != Ordering::weak;
  const int* variable = find(&Names::frame_variables, term.name, scope_);
  if (const std::optional<Operand> base = find_register(term.name)) {
    if (base->bank == Bank::predicate) throw Unsupported();
    instruction.inputs[0] = {base->offset, base->bank,
                             base->bank == Bank::wide ? Type::u64 : Type::u32};
  } else if (variable != nullptr) {
    instruction.in_frame = true;
    instruction.space = Space::local;
  } else if (!term.name.empty()) {
    symbol_ = -1;
    instruction.inputs[0] = input({term.name}, Type::u64);
    instruction.symbol = symbol_;
    if (symbol_ >= 0) instruction.space = linker_.kernel().symbols[symbol_].space;
  }
  const int index = emit(instruction);
  if (instruction.in_frame) frame_uses_.emplace_back(index, *variable);
}

void BodyDecoder::decode_access(const Opcode& opcode, const Arguments& arguments) {
  const bool is_store = opcode.name == "st";
  const std::optional<Type> type = opcode.type();
  if (!type || type == Type::pred || arguments.size() < 2 || opcode.has("async") ||
      opcode.has("shared::cluster"))
    throw Unsupported();
  Instruction access{.op = is_store ? Op::store : Op::load, .type = *type, .space = opcode.space()};
  access.is_volatile = opcode.has("volatile") || opcode.has("mmio");
  const bool bypasses_cache = opcode.has("cv") || opcode.has("wt");
  read_ordering(opcode, access.is_volatile || bypasses_cache ? Ordering::relaxed : Ordering::weak,
                access);
  if (access.is_volatile) access.scope = Scope::system;

  const std::vector<Term>& values = arguments[is_store ? 1 : 0].terms;
  if (values.empty() || values.size() == 3 || values.size() > Instruction::most_outputs)
    throw Unsupported();
  access.input_count = 1;
  for (const Term& value : values) {
    // A register may be wider than the type, which the access itself then extends or cuts.
    const std::optional<Operand> held = find_register(value.name);
    const Type row = held && size_of(held->type) > size_of(*type) ? held->type : *type;
    if (is_store) {
      access.inputs[access.input_count++] = input(value, row);
    } else {
      access.outputs[access.output_count++] = output(value, row);
    }
  }
  emit_access(access, arguments[is_store ? 0 : 1]);
}

void BodyDecoder::decode_atomic(const Opcode& opcode, const Arguments& arguments) {
  if (opcode.name == "membar" || opcode.name == "fence") {
    if (opcode.has("proxy")) return;
    Instruction fence{.op = Op::fence};
    read_ordering(opcode, Ordering::acquire_release, fence);
    linker_.kernel().may_communicate = true;
    emit(fence);
    return;
  }
  const std::optional<Type> type = opcode.type();
  const std::optional<int> mode =
      opcode.choice({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  if (!type || size_of(*type) < 2 || !mode || opcode.has("async")) throw Unsupported();
  Instruction atomic{.op = Op::atomic,
                     .output_count = 1,
                     .input_count = 2,
                     .mode = static_cast<std::uint32_t>(*mode),
                     .type = *type,
                     .space = opcode.space()};
  read_ordering(opcode, Ordering::relaxed, atomic);
  const std::size_t address = opcode.name == "atom" ? 1 : 0;
  atomic.inputs[1] = input(single(arguments, address + 1), *type);
  if (static_cast<AtomicOp>(*mode) == AtomicOp::compare_swap)
    atomic.inputs[atomic.input_count++] = input(single(arguments, address + 2), *type);
  atomic.outputs[0] = address == 1 ? output(single(arguments, 0), *type) : temporary(*type);
  emit_access(atomic, arguments[address]);
}

void BodyDecoder::decode_address_cast(const Opcode& opcode, const Arguments& arguments) {
  const Space space = opcode.space();
  if (opcode.type() != Type::u64 || opcode.has("shared::cluster")) throw Unsupported();
  if (space != Space::shared && space != Space::local)
    return decode_arithmetic(Opcode("mov.u64"), arguments);
  Instruction cast{.compute = opcode.has("to")         ? from_generic
                              : space == Space::shared ? to_generic<1>
                                                       : to_generic<2>,
                   .op = Op::cast_address,
                   .output_count = 1,
                   .input_count = 1,
                   .space = space};
  cast.inputs[0] = input(single(arguments, 1), Type::u64);
  cast.outputs[0] = output(single(arguments, 0), Type::u64);
  cast.symbol = symbol_;
  emit(cast);
}

void BodyDecoder::decode_space_test(const Opcode& opcode, const Arguments& arguments) {
  Instruction test{.compute = test_space,
                   .op = Op::calculate,
                   .output_count = 1,
                   .input_count = 1,
                   .space = opcode.space()};
  test.inputs[0] = input(single(arguments, 1), Type::u64);
  test.outputs[0] = output(single(arguments, 0), Type::pred);
  emit(test);
}

}  // namespace warpwalk::ptx
