// A function's scopes and local variables, with the registers or the memory that hold them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpu/base/place.hpp"
#include "gpu/model/element.hpp"

namespace warpwalk::ptx {

/// A number or a pointer that is a variable, or lies within one.
struct VariablePart {
  std::string suffix;  ///< "", ".x" or "[2]".
  std::string type;
  int offset = 0;
  Scalar scalar = Scalar::i32;
  bool is_pointer = false;
  bool is_character = false;
  std::vector<std::string> value_names;  ///< For an enumeration that counts from 0.
};

/// Where a variable is between two labels. With no register and no constant, that is not known.
struct LocationRange {
  std::string begin;  ///< Empty for the whole function.
  std::string end;
  std::string in_register;
  std::optional<std::uint64_t> constant;
};

struct SourceVariable {
  std::string name;  ///< Empty for one that the compiler made.
  Place declared;
  std::vector<VariablePart> parts;  ///< Only the first ones of a large array.
  std::uint64_t size = 0;
  bool is_parameter = false;
  bool is_reference = false;
  std::vector<VariablePart> referent;  ///< The parts of what a reference, or `this`, refers to.

  /// It is either in a PTX variable, or in `ranges`.
  std::string symbol;
  std::uint64_t offset = 0;
  std::vector<LocationRange> ranges;
  bool has_location = false;  ///< Even one that is not understood.
};

/// A function, a call that was inlined, or a block.
struct SourceScope {
  int parent = -1;    ///< Before it in the list.
  std::string begin;  ///< Labels.
  std::string end;
  std::string function;    ///< Empty for a block.
  bool is_system = false;  ///< It is in a function of a system file, and has no variables here.
  Place call;              ///< Of an inlined call, if that is in the user's code.
  std::vector<SourceVariable> variables;
};

}  // namespace warpwalk::ptx
