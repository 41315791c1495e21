// Reads the declaration of a variable or a parameter, in a module or in a function.
#pragma once

#include <optional>
#include <vector>

#include "gpu/ptx/module.hpp"
#include "gpu/ptx/parse/lexer.hpp"

namespace warpwalk::ptx {

/// `name` has no leading dot, and may have a suffix such as "::cta".
std::optional<Space> space_named(std::string_view name);

/// Reads from after the state space up to the end of the name and its lengths.
Variable read_variable(Lexer& lexer, Space space);

/// The same for a whole statement, which may have several names and their initializers.
std::vector<Variable> read_variables(Lexer& lexer, Space space);

/// A literal as a value of this type.
std::uint64_t bits_as(Number number, Type type);

constexpr std::uint64_t aligned(std::uint64_t offset, std::uint64_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

}  // namespace warpwalk::ptx
