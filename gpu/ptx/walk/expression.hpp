// Writes how a lane computed a value, back to its variables and cells, in names and in numbers.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/ptx/walk/origins.hpp"

namespace warpwalk::ptx::walk {

struct Expression {
  static constexpr int atom = 20;

  std::string formula;  ///< "3 × value + 1"
  std::string numbers;  ///< "3 × 11 + 1"
  /// For a call, `numbers` is the arithmetic that it returned, in parentheses that only a larger
  /// expression needs.
  bool is_wrapped = false;
  int precedence = atom;
  int operators = 0;
  bool is_negated = false;  ///< The node is the opposite of the text.
  bool is_boolean = false;
  bool is_constant = false;
  std::span<const std::string> value_names;  ///< For a variable of an enumeration.

  std::string plain_numbers() const {
    return is_wrapped ? numbers.substr(1, numbers.size() - 2) : numbers;
  }
};

/// Each use writes one expression, and collects what that refers to.
class ExpressionWriter {
 public:
  /// `scope` is where pointers to local variables are looked up.
  ExpressionWriter(const WalkRecord& record, int scope)
      : record_(record), graph_(record.graph), scope_(scope) {}

  /// `scalar` is what the user of the value takes it for.
  Expression write(NodeId node, int lane, Scalar scalar);
  /// What is added to a pointer to give an address, without the size of a cell. It may be empty.
  std::vector<Expression> write_indices(NodeId address, int lane);
  Term term_of(const ValueBytes& bytes) const;

  std::vector<Term> terms;
  std::vector<NodeId> reads;
  std::vector<NodeId>
      choices;  ///< The predicates of selects, and the branches that led calls to return.

 private:
  Expression write_node(const ValueBytes& bytes, Scalar scalar);
  Expression write_term(const ValueBytes& bytes);
  Expression write_value(NodeId node, int lane, Scalar scalar) const;
  Expression write_shuffle(const ValueBytes& source, int lane, Scalar scalar);
  Expression write_call(NodeId node, int lane, Scalar scalar);
  Expression write_cast(NodeId node, int lane, Scalar scalar);
  Expression write_input(NodeId node, int index, int lane);

  // expression_operations.cpp
  Expression write_operation(NodeId node, int lane, Scalar scalar);
  Expression write_comparison(NodeId node, int lane);
  Expression write_binary(NodeId node, int lane, std::string_view symbol);
  std::optional<Expression> write_pointer(NodeId node, int lane);
  NodeId without_scale(NodeId node, int lane) const;

  const WalkRecord& record_;
  const ValueGraph& graph_;
  int scope_;
  int budget_ = 96;        ///< Of nodes. The rest is shown as values.
  std::vector<int> open_;  ///< The sites of the operations that are being written.
};

/// With "!" if it is negated.
Expression stated(Expression expression);
Expression combine(Expression left, std::string_view symbol, Expression right);
Expression apply_function(std::string_view name, const std::vector<Expression>& arguments);
/// As the variable, the cell or the instruction that it comes from would have it.
std::string value_text(const WalkRecord& record, NodeId node, int lane);

}  // namespace warpwalk::ptx::walk
