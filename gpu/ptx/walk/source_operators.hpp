// Chooses, among forms of an operation that mean the same, the one that the source line has.
//
// Even with no optimization, compilers put constants last, invert comparisons and divide by shifts.
// The source only ever chooses: each form is checked against the instructions or their values.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "gpu/ptx/walk/record.hpp"

namespace warpwalk::ptx::walk {

struct ComparisonForm {
  std::string_view symbol;
  bool is_negated = false;  ///< The instruction gives the opposite of it.
  bool is_swapped = false;
  int added = 0;  ///< To the second operand, which is then a constant.
};

/// `nullopt` for a test that is no comparison.
std::optional<ComparisonForm> comparison_form(const Site& site, bool second_is_constant);

/// Whether the instruction's column is that of this binary operator.
bool has_operator(const Site& site, std::string_view symbol);

/// Whether the source has this number before `symbol`, and not after it.
bool has_number_first(const Site& site, std::string_view symbol, double number);

/// Several instructions, or a shift, that multiply or divide by a constant.
struct ReducedOperation {
  NodeId operand;
  char symbol;
  std::int64_t constant;
};
std::optional<ReducedOperation> find_reduced(const WalkRecord& record, NodeId node, int lane);

}  // namespace warpwalk::ptx::walk
