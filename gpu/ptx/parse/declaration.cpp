// Reads declarations, and writes the bytes of their initializers.
#include "gpu/ptx/parse/declaration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "gpu/ptx/address.hpp"

namespace warpwalk::ptx {
namespace {

constexpr std::uint64_t most_variable_bytes = std::uint64_t{1} << 36;

/// Reads the name and the lengths of one more variable like `first`, whose size is one element's.
Variable read_declarator(Lexer& lexer, Variable variable) {
  variable.name = lexer.name();
  while (lexer.accept("[")) {
    const std::uint64_t most = most_variable_bytes / std::max<std::uint64_t>(variable.size, 1);
    variable.size *= lexer.at("]") ? 0 : lexer.count(most);
    lexer.expect("]");
  }
  return variable;
}

Variable read_element(Lexer& lexer, Space space) {
  Variable variable{.space = space, .size = 8};
  int parts = 1;
  bool is_pointer = false;
  while (lexer.at(Token::Kind::directive)) {
    const std::string_view word = lexer.next().text.substr(1);
    if (const std::optional<Type> type = type_named(word)) {
      variable.type = *type;
      variable.size = std::max(size_of(*type), 1);
    } else if (word == "align") {
      const auto alignment = static_cast<std::uint32_t>(lexer.count(1 << 16));
      // After .ptr it is the alignment of what the parameter points to.
      if (!is_pointer) variable.alignment = std::max(alignment, 1U);
    } else if (word == "attribute") {
      while (!lexer.accept(")")) variable.is_managed |= lexer.next().text == ".managed";
    } else if (word == "v2" || word == "v4") {
      parts = word[1] - '0';
    }
    is_pointer = is_pointer || word == "ptr";
  }
  variable.size *= parts;
  variable.alignment = std::max(variable.alignment, static_cast<std::uint32_t>(variable.size));
  return variable;
}

/// One value of an initializer: a number, or an address with an offset or a mask.
std::uint64_t read_initial_value(Lexer& lexer, Type type, const Module& module,
                                 const AddressOf& address_of) {
  std::uint64_t mask = ~std::uint64_t{0};
  int parentheses = 0;
  if (!lexer.at(Token::Kind::name)) {
    const Number number = lexer.number();
    if (!lexer.accept("(")) return bits_as(number, type);
    mask = number.bits;
    ++parentheses;
  }
  if (lexer.accept("generic")) {
    lexer.expect("(");
    ++parentheses;
  }
  const std::string_view name = lexer.name();
  std::uint64_t address = 0;
  if (const Function* function = module.find_function(name)) {
    address = module.address_of(*function);
  } else if (const Variable* variable = module.find_variable(name)) {
    address = address_of(*variable);
  } else {
    lexer.fail(fmt::format("an initializer names {:.60}, which is not declared", name));
  }
  for (; parentheses > 0 || lexer.at("+");) {
    if (lexer.accept("+")) {
      address += lexer.number().bits;
    } else {
      lexer.expect(")");
      --parentheses;
    }
  }
  return mask == 0 ? 0 : (address & mask) >> std::countr_zero(mask);
}

}  // namespace

std::optional<Space> space_named(std::string_view name) {
  name = name.substr(0, name.find(':'));
  if (name == "global") return Space::global;
  if (name == "const") return Space::constant;
  if (name == "shared") return Space::shared;
  if (name == "local") return Space::local;
  if (name == "param") return Space::parameter;
  return std::nullopt;
}

Variable read_variable(Lexer& lexer, Space space) {
  return read_declarator(lexer, read_element(lexer, space));
}

std::vector<Variable> read_variables(Lexer& lexer, Space space) {
  const Variable element = read_element(lexer, space);
  std::vector<Variable> variables;
  do {
    variables.push_back(read_declarator(lexer, element));
  } while (lexer.accept(","));
  if (lexer.accept("=")) {
    variables.back().initializer = lexer.skip_statement();
  } else {
    lexer.expect(";");
  }
  return variables;
}

std::uint64_t bits_as(Number number, Type type) {
  if (type == Type::pred) return number.bits != 0 ? all_lanes : 0;
  const bool is_single = number.kind == Number::Kind::f32;
  const bool is_double = number.kind == Number::Kind::f64;
  if (type == Type::f32 ? is_single : type != Type::f64 || is_double) return number.bits;
  const double value = is_single   ? std::bit_cast<float>(static_cast<std::uint32_t>(number.bits))
                       : is_double ? std::bit_cast<double>(number.bits)
                                   : static_cast<double>(static_cast<std::int64_t>(number.bits));
  return type == Type::f32 ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                           : std::bit_cast<std::uint64_t>(value);
}

std::uint64_t Module::address_of(const Function& function) const {
  return function_base + (&function - functions_.data());
}

void Module::initialize(const Variable& variable, const AddressOf& address_of,
                        std::byte* to) const {
  std::fill_n(to, variable.size, std::byte{0});
  const int size = std::max(size_of(variable.type), 1);
  Lexer lexer(variable.initializer);
  for (std::uint64_t at = 0; !lexer.at(Token::Kind::end);) {
    if (lexer.accept("{") || lexer.accept("}") || lexer.accept(",")) continue;
    if (at + size > variable.size)
      lexer.fail(fmt::format("the initializer of {:.60} is too long", variable.name));
    const std::uint64_t value = read_initial_value(lexer, variable.type, *this, address_of);
    std::memcpy(to + at, &value, size);
    at += size;
  }
}

}  // namespace warpwalk::ptx
