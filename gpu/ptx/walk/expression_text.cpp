// Joins expressions, with the parentheses that they need.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpu/ptx/walk/expression.hpp"

namespace warpwalk::ptx::walk {
namespace {

constexpr int unary_precedence = 14;

int precedence_of(std::string_view symbol) {
  constexpr std::array<std::pair<std::string_view, int>, 18> table = {{{"×", 12},
                                                                       {"/", 12},
                                                                       {"%", 12},
                                                                       {"+", 11},
                                                                       {"-", 11},
                                                                       {"<<", 10},
                                                                       {">>", 10},
                                                                       {"<", 8},
                                                                       {"<=", 8},
                                                                       {">", 8},
                                                                       {">=", 8},
                                                                       {"==", 7},
                                                                       {"!=", 7},
                                                                       {"&", 6},
                                                                       {"^", 5},
                                                                       {"|", 4},
                                                                       {"&&", 3},
                                                                       {"||", 2}}};
  return std::ranges::find(table, symbol, &std::pair<std::string_view, int>::first)->second;
}

void parenthesize(Expression& expression) {
  expression.formula = "(" + expression.formula + ")";
  expression.numbers = "(" + expression.numbers + ")";
}

}  // namespace

Expression stated(Expression expression) {
  if (!std::exchange(expression.is_negated, false)) return expression;
  if (expression.precedence < unary_precedence) parenthesize(expression);
  expression.formula.insert(0, "!");
  expression.numbers.insert(0, "!");
  expression.precedence = unary_precedence;
  expression.is_wrapped = false;
  ++expression.operators;
  return expression;
}

Expression combine(Expression left, std::string_view symbol, Expression right) {
  left = stated(std::move(left));
  right = stated(std::move(right));
  const int precedence = precedence_of(symbol);
  // Few readers know how shifts and bitwise operators bind.
  const bool is_bitwise = precedence == 10 || (precedence >= 4 && precedence <= 6);
  const auto is_mixed = [&](const Expression& side) {
    return is_bitwise && side.precedence != precedence && side.precedence < unary_precedence;
  };
  if (left.precedence < precedence || is_mixed(left)) parenthesize(left);
  if (right.precedence <= precedence || is_mixed(right)) parenthesize(right);
  if (precedence > 10 && right.numbers.starts_with('-')) right.numbers = "(" + right.numbers + ")";
  return {.formula = fmt::format("{} {} {}", left.formula, symbol, right.formula),
          .numbers = fmt::format("{} {} {}", left.numbers, symbol, right.numbers),
          .precedence = precedence,
          .operators = left.operators + right.operators + 1,
          .is_boolean = precedence == 7 || precedence == 8 || precedence < 4};
}

Expression apply_function(std::string_view name, const std::vector<Expression>& arguments) {
  Expression made{.operators = 1};
  for (const Expression& given : arguments) {
    const Expression argument = stated(given);
    const char* comma = &given == arguments.data() ? "" : ", ";
    made.formula += comma + argument.formula;
    made.numbers += comma + argument.numbers;
    made.operators += argument.operators;
  }
  const bool is_operator = name == "-" || name == "~";
  if (!is_operator || arguments.front().precedence < Expression::atom ||
      made.numbers.starts_with('-'))
    parenthesize(made);
  made.formula.insert(0, name);
  made.numbers.insert(0, name);
  if (is_operator) made.precedence = unary_precedence;
  return made;
}

}  // namespace warpwalk::ptx::walk
