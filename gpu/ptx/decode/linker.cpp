// Decodes a kernel's functions one after another, and lays out its shared memory.
#include "gpu/ptx/decode/linker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpu/base/error.hpp"
#include "gpu/ptx/address.hpp"
#include "gpu/ptx/decode/body.hpp"
#include "gpu/ptx/parse/declaration.hpp"

namespace warpwalk::ptx {
namespace {

constexpr std::size_t most_instructions = 1 << 22;
constexpr std::size_t most_constants = 1 << 19;
constexpr std::uint64_t most_parameter_bytes = 1 << 15;
/// Far more than a launch may use, so that the launch can say by how much it is too large.
constexpr std::uint64_t most_declared_shared = 1 << 30;

[[noreturn]] void refuse_kernel(std::string_view cause) {
  throw BadInput(fmt::format("The kernel cannot be interpreted: {}.", cause));
}

void fill_constant(NarrowRow* rows, std::uint64_t bits, bool is_wide) {
  if (!is_wide) return rows->lanes.fill(static_cast<std::uint32_t>(bits));
  std::fill_n(reinterpret_cast<std::uint64_t*>(rows), warp_size, bits);
}

}  // namespace

Linker::Linker(const Module& module, const AddressOf& address_of) : address_of_(address_of) {
  kernel_.module = &module;
  kernel_.routine_of.resize(module.functions().size(), -1);
  for (const auto& [number, path] : module.files()) {
    if (!is_system_file(path)) user_files_[number] = file_id(path.c_str());
  }
}

Kernel Linker::link(const Function& entry) {
  std::uint64_t end = 0;
  for (const Variable& parameter : entry.parameters) {
    const std::uint64_t offset = aligned(end, parameter.alignment);
    end = offset + parameter.size;
    if (end > most_parameter_bytes) refuse_kernel("its parameters are larger than CUDA allows");
    kernel_.parameters.push_back({parameter.name, static_cast<int>(offset),
                                  static_cast<int>(parameter.size), parameter.type});
  }
  kernel_.parameter_bytes = static_cast<int>(end);
  routine_for(entry);
  for (int routine = 0; routine < std::ssize(kernel_.routines); ++routine) {
    const Routine decoded = BodyDecoder(*this, *kernel_.routines[routine].function).decode();
    kernel_.routines[routine] = decoded;
    if (kernel_.code.size() > most_instructions)
      refuse_kernel(fmt::format("it has more than {} instructions", most_instructions));
  }
  place_dynamic_shared();
  return std::move(kernel_);
}

int Linker::routine_for(const Function& function) {
  int& routine = kernel_.routine_of[&function - module().functions().data()];
  if (routine < 0) {
    routine = static_cast<int>(kernel_.routines.size());
    kernel_.routines.push_back({&function});
  }
  return routine;
}

void Linker::add_pointed_to_functions() {
  if (std::exchange(has_pointed_to_functions_, true)) return;
  const auto scan = [&](std::string_view text) {
    bool in_call = false;
    for (Lexer lexer(text); !lexer.at(Token::Kind::end);) {
      const Token token = lexer.next();
      in_call = token.text != ";" && (in_call || token.text == "call" || token.text == "call.uni");
      if (in_call || token.kind != Token::Kind::name || token.text[0] == '%') continue;
      const Function* function = module().find_function(token.text);
      if (function != nullptr && function->is_defined() && !function->is_kernel)
        routine_for(*function);
    }
  };
  for (const Function& function : module().functions()) scan(function.body);
  for (const Variable& variable : module().variables()) scan(variable.initializer);
}

int Linker::symbol_for(const Variable& variable) {
  const auto [known, is_new] = symbols_.try_emplace(variable.name.data(), kernel_.symbols.size());
  if (!is_new) return known->second;
  Symbol symbol{variable.name, variable.space, shared_base, variable.size};
  if (variable.space != Space::shared) {
    symbol.address = address_of_(variable);
  } else if (variable.size == 0) {
    dynamic_alignment_ = std::max(dynamic_alignment_, variable.alignment);
  } else {
    const std::uint64_t offset = aligned(kernel_.static_shared_bytes, variable.alignment);
    if (offset + variable.size > most_declared_shared)
      refuse_kernel("it declares far more shared memory than a GPU has");
    symbol.address += offset;
    kernel_.static_shared_bytes = static_cast<int>(offset + variable.size);
  }
  kernel_.symbols.push_back(symbol);
  return known->second;
}

Operand Linker::constant(std::uint64_t bits, Type type, bool past_static_shared) {
  const bool is_wide = size_of(type) == 8;
  if (!is_wide) bits &= 0xFFFFFFFF;
  std::vector<NarrowRow>& rows = kernel_.constants;
  const auto [known, is_new] =
      constants_.try_emplace({bits, is_wide, past_static_shared}, rows.size());
  if (is_new) {
    rows.resize(rows.size() + (is_wide ? 2 : 1));
    fill_constant(&rows[known->second], bits, is_wide);
  }
  if (constants_.size() > most_constants) refuse_kernel("it has too many different constants");
  return {known->second * row_bytes[0], Bank::constant, type};
}

void Linker::place_dynamic_shared() {
  const auto is_dynamic = [](const Symbol& s) { return s.space == Space::shared && s.size == 0; };
  if (std::ranges::none_of(kernel_.symbols, is_dynamic)) return;
  const std::uint64_t start = aligned(kernel_.static_shared_bytes, dynamic_alignment_);
  kernel_.static_shared_bytes = static_cast<int>(start);
  for (Symbol& symbol : kernel_.symbols) symbol.address += is_dynamic(symbol) ? start : 0;
  for (const auto& [key, first] : constants_) {
    const auto& [bits, is_wide, past_static_shared] = key;
    if (past_static_shared) fill_constant(&kernel_.constants[first], bits + start, is_wide);
  }
}

const Arithmetic* Linker::arithmetic(std::string_view opcode, int outputs, int inputs) {
  const auto [known, is_new] = arithmetic_.try_emplace({opcode, outputs, inputs});
  if (is_new) known->second = decode_arithmetic(opcode, outputs, inputs);
  return known->second ? &*known->second : nullptr;
}

std::optional<unsigned> Linker::user_file(int number) const {
  const auto found = user_files_.find(number);
  return found == user_files_.end() ? std::nullopt : std::optional(found->second);
}

const Routine& Kernel::routine_at(int pc) const {
  return std::ranges::upper_bound(routines, pc, {}, &Routine::begin)[-1];
}

Kernel decode_kernel(const Module& module, std::string_view name, const AddressOf& address_of) {
  const Function* entry = module.find_function(name);
  if (entry == nullptr || !entry->is_kernel || !entry->is_defined())
    throw BadInput(fmt::format("The PTX has no kernel called {:.200}.", name));
  return Linker(module, address_of).link(*entry);
}

}  // namespace warpwalk::ptx
