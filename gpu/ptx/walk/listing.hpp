// What a function's PTX text says beyond its decoded instructions: labels, columns and names.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/ptx/kernel.hpp"

namespace warpwalk::ptx::walk {

/// It refers to the module's text.
struct Listing {
  /// The instructions that begin on one line of text.
  struct Statement {
    int line;
    int first_pc;
    int end_pc;
    std::string text;
    int column;     ///< In the source line, from 1. It is 0 in a function's prologue.
    bool has_line;  ///< False after a `.loc` with line 0.
  };

  struct Label {
    int line;
    int pc;  ///< Of the next instruction.
    bool is_target = false;
  };

  Listing(const Kernel& kernel, const Routine& routine);

  /// Null if there is none.
  const Label* label(std::string_view name) const;

  std::vector<Statement> statements;
  std::map<std::string_view, Label> labels;
};

/// Each of these is empty if the text has several statements.
/// The registers that a statement writes, in the order of its outputs.
std::vector<std::string_view> written_registers(std::string_view statement);
/// "sqrt" for `sqrt.rn.f32`, and for a call the function's name.
std::string_view operation_name(std::string_view statement);

}  // namespace warpwalk::ptx::walk
