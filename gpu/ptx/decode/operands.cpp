// Turns what is written into operands of the right width, and decodes arithmetic.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "gpu/ptx/address.hpp"
#include "gpu/ptx/decode/body.hpp"
#include "gpu/ptx/interpreter.hpp"
#include "gpu/ptx/parse/declaration.hpp"
#include "gpu/ptx/special.hpp"

namespace warpwalk::ptx {
namespace {

constexpr Bank bank_of(Type type) {
  return type == Type::pred ? Bank::predicate : size_of(type) == 8 ? Bank::wide : Bank::narrow;
}

constexpr Operand typed(Operand operand, Type type) { return {operand.offset, operand.bank, type}; }

/// The instruction that extends a value of `type` to a register of `bytes`.
std::string_view extension_of(Type type, int bytes) {
  constexpr std::string_view opcodes[2][2][3] = {
      {{"cvt.u32.u8", "cvt.u32.u16", ""}, {"cvt.u64.u8", "cvt.u64.u16", "cvt.u64.u32"}},
      {{"cvt.s32.s8", "cvt.s32.s16", ""}, {"cvt.s64.s8", "cvt.s64.s16", "cvt.s64.s32"}}};
  return opcodes[is_signed(type) ? 1 : 0][bytes == 8 ? 1 : 0][std::min(size_of(type) / 2, 2)];
}

std::optional<std::uint64_t> fixed_value_of(std::string_view name) {
  if (name == "WARP_SZ") return warp_size;
  if (name == "%nsmid") return multiprocessors;
  if (name == "%nwarpid") return 64;
  if (name == "%gridid" || name.starts_with("%envreg")) return 0;
  return std::nullopt;
}

/// Cooperative groups keep the state of large tiles in shared memory that the GPU sets aside.
constexpr std::string_view reserved_prefix = "%reserved_smem_offset";
const Variable reserved_shared{reserved_prefix, Space::shared, Type::b8, 1024, 16};

}  // namespace

Operand BodyDecoder::temporary(Type type) { return {registers_++, bank_of(type), type}; }

std::optional<Operand> BodyDecoder::find_register(std::string_view name) const {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  std::uint32_t number = 0;
  const bool is_numbered =
      std::from_chars(name.data() + digits, name.data() + name.size(), number).ec == std::errc();
  for (int index = scope_; index >= 0; index = scopes_[index].parent) {
    const Names& scope = scopes_[index];
    if (const auto one = scope.registers.find(name); one != scope.registers.end())
      return Operand{one->second.first, bank_of(one->second.type), one->second.type};
    const auto set = scope.numbered_registers.find(name.substr(0, digits));
    if (is_numbered && set != scope.numbered_registers.end() && number < set->second.count)
      return Operand{set->second.first + number, bank_of(set->second.type), set->second.type};
  }
  return std::nullopt;
}

const Variable* BodyDecoder::find_variable(std::string_view name) const {
  if (name.starts_with(reserved_prefix)) return &reserved_shared;
  const Variable* variable = find(&Names::shared_variables, name, scope_);
  if (variable == nullptr) variable = linker_.module().find_variable(name);
  if (variable != nullptr && variable->is_extern && variable->space != Space::shared)
    throw Unsupported{fmt::format("{:.200}, a variable that another file defines", name)};
  return variable;
}

Operand BodyDecoder::frame_address(int variable, std::int64_t offset, Type type) {
  const Instruction query{.op = Op::query,
                          .output_count = 1,
                          .mode = static_cast<std::uint32_t>(QueryMode::local_address),
                          .outputs = {temporary(type)},
                          .in_frame = true,
                          .immediate = offset};
  frame_uses_.emplace_back(emit(query, false), variable);
  return query.outputs[0];
}

Operand BodyDecoder::symbol_address(const Variable& variable, std::int64_t offset, Type type) {
  symbol_ = linker_.symbol_for(variable);
  const std::uint64_t address = linker_.kernel().symbols[symbol_].address + offset;
  if (variable.space != Space::shared) return linker_.constant(address, type);
  return linker_.constant(address - shared_base + shared_start, type, variable.size == 0);
}

Operand BodyDecoder::named_input(const Term& term, Type type) {
  const auto offset = static_cast<std::int64_t>(term.number.bits);
  if (const auto* const special = std::ranges::find(special_names, term.name);
      special != special_names.end()) {
    const Operand row{static_cast<std::uint32_t>(special - special_names.begin()) * row_bytes[0],
                      Bank::special, Type::u32};
    return size_of(type) == 8 ? computed("cvt.u64.u32", {row}) : row;
  }
  if (const std::optional<std::uint64_t> value = fixed_value_of(term.name))
    return linker_.constant(*value, type);
  if (term.name.starts_with("%clock") || term.name.starts_with("%globaltimer")) {
    const Instruction query{.op = Op::query,
                            .output_count = 1,
                            .mode = static_cast<std::uint32_t>(QueryMode::clock),
                            .outputs = {temporary(type)},
                            .immediate = term.name.ends_with("_hi") ? 32 : 0};
    emit(query, false);
    return query.outputs[0];
  }
  if (const int* variable = find(&Names::frame_variables, term.name, scope_))
    return frame_address(*variable, offset, type);
  for (const Parameter& parameter : linker_.kernel().parameters) {
    if (function_.is_kernel && parameter.name == term.name)
      return linker_.constant(parameter_base + parameter.offset + offset, type);
  }
  if (const Variable* variable = find_variable(term.name))
    return symbol_address(*variable, offset, type);
  if (const Function* function = linker_.module().find_function(term.name))
    return linker_.constant(linker_.module().address_of(*function), type);
  throw Unsupported{fmt::format("the operand {:.80}", term.name)};
}

Operand BodyDecoder::input(const Term& term, Type type) {
  if (term.name.empty()) return linker_.constant(bits_as(term.number, type), type);
  const std::optional<Operand> found = find_register(term.name);
  if (!found) {
    if (type == Type::pred) throw Unsupported{fmt::format("the operand {:.80}", term.name)};
    return typed(named_input(term, type), type);
  }
  if (found->bank == Bank::wide && bank_of(type) == Bank::narrow)
    return typed(computed("cvt.u32.u64", {*found}), type);
  if (found->bank != bank_of(type) || term.number.bits != 0) throw Unsupported();
  return term.negated && type == Type::pred ? computed("not.pred", {*found}) : typed(*found, type);
}

Operand BodyDecoder::output(const Term& term, Type type) {
  if (term.name == "_") return temporary(type);
  const std::optional<Operand> found = find_register(term.name);
  if (!found || size_of(found->type) < size_of(type) ||
      (type == Type::pred) != (found->type == Type::pred))
    throw Unsupported();
  if (size_of(found->type) == size_of(type)) return typed(*found, type);
  const Arithmetic* widen = linker_.arithmetic(extension_of(type, size_of(found->type)), 1, 1);
  if (widen == nullptr) throw Unsupported();
  const Operand narrow = temporary(type);
  Instruction& extension = extensions_.emplace_back(arithmetic_instruction(*widen));
  extension.outputs[0] = typed(*found, widen->outputs[0]);
  extension.inputs[0] = typed(narrow, widen->inputs[0]);
  return narrow;
}

Instruction BodyDecoder::arithmetic_instruction(const Arithmetic& arithmetic) const {
  return {.compute = arithmetic.compute,
          .op = arithmetic.op,
          .output_count = static_cast<std::uint8_t>(arithmetic.outputs.size()),
          .input_count = static_cast<std::uint8_t>(arithmetic.inputs.size()),
          .mode = arithmetic.mode};
}

Operand BodyDecoder::computed(std::string_view opcode, std::initializer_list<Operand> inputs) {
  const Arithmetic* arithmetic = linker_.arithmetic(opcode, 1, static_cast<int>(inputs.size()));
  if (arithmetic == nullptr) throw Unsupported();
  Instruction instruction = arithmetic_instruction(*arithmetic);
  instruction.outputs[0] = temporary(arithmetic->outputs[0]);
  for (std::size_t index = 0; index < inputs.size(); ++index)
    instruction.inputs[index] = typed(inputs.begin()[index], arithmetic->inputs[index]);
  emit(instruction, false);
  return instruction.outputs[0];
}

Operand BodyDecoder::copy_of(Operand operand) {
  const char* opcode = operand.type == Type::pred ? "mov.pred"
                       : operand.is_wide()        ? "mov.b64"
                                                  : "mov.b32";
  return typed(computed(opcode, {operand}), operand.type);
}

void BodyDecoder::decode_arithmetic(const Opcode& opcode, const Arguments& arguments) {
  if (arguments.empty()) throw Unsupported();
  const std::vector<Term>& results = arguments[0].terms;
  std::vector<Term> sources;
  for (std::size_t index = 1; index < arguments.size(); ++index)
    sources.insert(sources.end(), arguments[index].terms.begin(), arguments[index].terms.end());
  const Arithmetic* arithmetic = linker_.arithmetic(opcode.text, static_cast<int>(results.size()),
                                                    static_cast<int>(sources.size()));
  if (arithmetic == nullptr || arithmetic->outputs.size() != results.size() ||
      arithmetic->inputs.size() != sources.size() ||
      results.size() + (arithmetic->writes_carry ? 1 : 0) > Instruction::most_outputs ||
      sources.size() + (arithmetic->reads_carry ? 1 : 0) > Instruction::most_inputs)
    throw Unsupported();
  Instruction instruction = arithmetic_instruction(*arithmetic);
  for (std::size_t index = 0; index < sources.size(); ++index)
    instruction.inputs[index] = input(sources[index], arithmetic->inputs[index]);
  for (std::size_t index = 0; index < results.size(); ++index)
    instruction.outputs[index] = output(results[index], arithmetic->outputs[index]);
  if ((arithmetic->reads_carry || arithmetic->writes_carry) && !carry_.exists())
    carry_ = temporary(Type::pred);
  if (arithmetic->reads_carry) instruction.inputs[instruction.input_count++] = carry_;
  if (arithmetic->writes_carry) instruction.outputs[instruction.output_count++] = carry_;
  instruction.symbol = symbol_;
  emit(instruction);
}

int BodyDecoder::emit(Instruction instruction, bool guarded) {
  for (Operand& read : instruction.inputs) {
    const bool is_overwritten =
        read.is_register() && std::ranges::any_of(instruction.outputs, [&](Operand written) {
          return written.exists() && written.offset == read.offset;
        });
    if (is_overwritten) read = copy_of(read);
  }
  instruction.guard = guarded ? guard_ : Operand();
  instruction.guard_negated = guarded && guard_negated_;
  instruction.routine = routine_;
  instruction.in_library = in_library_;
  instruction.place = place_;
  instruction.ptx_line = ptx_line_;
  code_.push_back(instruction);
  return static_cast<int>(code_.size()) - 1;
}

const BodyDecoder::Term& BodyDecoder::single(const Arguments& arguments, std::size_t index) const {
  if (index >= arguments.size() || arguments[index].terms.size() != 1) throw Unsupported();
  return arguments[index].terms[0];
}

}  // namespace warpwalk::ptx
