// Writes an instruction as the operator that it stands for.
#include <algorithm>
#include <cmath>

#include "gpu/ptx/arithmetic/lanes.hpp"
#include "gpu/ptx/walk/expression.hpp"
#include "gpu/ptx/walk/source_operators.hpp"

namespace warpwalk::ptx::walk {
namespace {

Expression constant_expression(const std::string& text) {
  return {.formula = text, .numbers = text, .is_constant = true};
}

std::string_view symbol_of(const Instruction& instruction) {
  const bool is_logical = instruction.outputs[0].type == Type::pred;
  const arithmetic::Mode mode = arithmetic::mode_of(instruction);
  if (mode.high || mode.saturate || mode.paired || mode.reads_carry) return {};
  // clang-format off
  switch (instruction.op) {
    case Op::add: return "+";
    case Op::subtract: return "-";
    case Op::multiply:
    case Op::multiply_add: return "×";
    case Op::divide: return "/";
    case Op::remainder: return "%";
    case Op::shift_left: return "<<";
    case Op::shift_right: return ">>";
    case Op::bit_and: return is_logical ? "&&" : "&";
    case Op::bit_or: return is_logical ? "||" : "|";
    case Op::bit_xor: return is_logical ? "!=" : "^";
    default: return {};
  }
  // clang-format on
}

Expression negated(Expression expression, bool negates = true) {
  expression.is_negated = expression.is_negated != negates;
  return expression;
}

Expression in_order(const Site& site, Expression left, std::string_view symbol, Expression right) {
  const bool commutes =
      symbol == "+" || symbol == "×" || symbol == "&" || symbol == "|" || symbol == "^";
  if (right.is_constant && commutes &&
      has_number_first(site, symbol == "×" ? "*" : symbol,
                       std::strtod(right.numbers.c_str(), nullptr)))
    std::swap(left, right);
  if (right.is_constant && symbol == "+" && right.numbers.starts_with('-'))
    return combine(std::move(left), "-", constant_expression(right.numbers.substr(1)));
  return combine(std::move(left), symbol, std::move(right));
}

}  // namespace

NodeId ExpressionWriter::without_scale(NodeId node, int lane) const {
  const Instruction* instruction = operation_of(record_, node);
  const bool scales = instruction != nullptr &&
                      (instruction->op == Op::shift_left || instruction->op == Op::multiply) &&
                      graph_[graph_.input(node, 1, lane)].kind == ValueNode::Kind::constant;
  return scales ? graph_.input(node, 0, lane) : node;
}

std::vector<Expression> ExpressionWriter::write_indices(NodeId address, int lane) {
  constexpr std::size_t most_indices = 4;
  const auto is_pointer = [&](NodeId node) {
    return static_cast<std::int64_t>(graph_.bits(node, lane)) >> 32 > 0;
  };
  std::vector<Expression> indices;
  while (indices.size() < most_indices) {
    while (graph_[address].kind == ValueNode::Kind::call) address = graph_.input(address, 0, lane);
    const Instruction* instruction = operation_of(record_, address);
    if (instruction == nullptr || instruction->op != Op::add) break;
    const NodeId first = graph_.input(address, 0, lane);
    const NodeId second = graph_.input(address, 1, lane);
    if (is_pointer(first) == is_pointer(second)) break;
    const NodeId offset = is_pointer(first) ? second : first;
    address = is_pointer(first) ? first : second;
    if (graph_[offset].kind == ValueNode::Kind::constant) continue;
    const NodeId index = without_scale(offset, lane);
    Expression made = stated(write(index, lane, scalar_for(graph_[index].type)));
    if (!made.is_constant) indices.insert(indices.begin(), std::move(made));
  }
  return indices;
}

/// Bytes would mislead, so a pointer plus an index is written with the index as the source has it.
std::optional<Expression> ExpressionWriter::write_pointer(NodeId node, int lane) {
  const Expression value = write_value(node, lane, Scalar::u64);
  if (!value.numbers.starts_with('&')) return std::nullopt;
  const NodeId base = graph_.input(node, 0, lane);
  const NodeId offset = graph_.input(node, 1, lane);
  const NodeId index = without_scale(offset, lane);
  if (operation_of(record_, node)->op != Op::add ||
      graph_[offset].kind == ValueNode::Kind::constant || graph_.bits(base, lane) >> 32 == 0)
    return value;
  return combine(write(base, lane, Scalar::u64), "+",
                 write(index, lane, scalar_for(graph_[index].type)));
}

Expression ExpressionWriter::write_comparison(NodeId node, int lane) {
  const Site& site = record_.code[graph_[node].site];
  const Instruction& instruction = site.instruction;
  Expression left = write_input(node, 0, lane);
  Expression right = write_input(node, 1, lane);
  const std::optional<ComparisonForm> form = comparison_form(site, right.is_constant);

  const bool is_second = graph_[node].extra != 0;
  if (!form) {
    // A NaN is the only number that differs from itself.
    if (left.formula != right.formula || instruction.input_count != 2)
      return write_value(node, lane, Scalar::boolean);
    return negated(combine(left, "!=", right), (arithmetic::mode_of(instruction).variant <
                                                arithmetic::outcome::unordered) != is_second);
  }
  const bool is_equality = form->symbol == "==" || form->symbol == "!=";
  const std::uint64_t constant = graph_.bits(graph_.input(node, 1, lane), lane);
  // clang tests a low bit against 1, whatever the source compares it with.
  const bool is_bit_test = is_equality && right.is_constant && constant == 1 &&
                           left.formula.ends_with(" & 1") && !has_word(site.source, "= 1");
  Expression made;
  if (is_bit_test) {
    made = negated(combine(std::move(left), form->symbol, constant_expression("0")));
  } else if (left.is_boolean && right.is_constant && is_equality && constant <= 1) {
    made = negated(std::move(left), (form->symbol == "==") != (constant == 1));
  } else {
    if (form->added != 0)
      right = constant_expression(
          number_text(constant + form->added, scalar_for(instruction.inputs[1].type)));
    if (is_equality && right.is_constant && constant < left.value_names.size())
      right = constant_expression(left.value_names[constant]);
    if (form->is_swapped) std::swap(left, right);
    made = combine(std::move(left), form->symbol, std::move(right));
  }
  made = negated(std::move(made), form->is_negated != is_second);
  if (instruction.input_count == 2) return made;
  constexpr std::array<std::string_view, 4> joints = {"&&", "&&", "||", "!="};
  return combine(std::move(made), joints[arithmetic::mode_of(instruction).second_variant],
                 write_input(node, 2, lane));
}

Expression ExpressionWriter::write_binary(NodeId node, int lane, std::string_view symbol) {
  const Site& site = record_.code[graph_[node].site];
  const Op op = site.instruction.op;
  Expression left = write_input(node, 0, lane);
  const bool keeps_value =
      graph_.bits(node, lane) == graph_.bits(graph_.input(node, 0, lane), lane);
  // `Span::size` only keeps a size from being negative.
  if (op == Op::bit_and && left.operators == 0 && left.formula.ends_with(".size")) {
    const NodeId mask = graph_.input(node, 1, lane);
    if (keeps_value && operation_of(record_, mask) != nullptr &&
        graph_.bits(mask, lane) == 0xFFFFFFFF)
      return left;
  }
  Expression right = write_input(node, 1, lane);
  // nvcc widens a byte with a mask.
  const NodeId masked = without_moves(record_, {graph_.input(node, 0, lane), lane, 0, 1}).node;
  if (op == Op::bit_and && right.numbers == "255" && right.is_constant &&
      graph_[masked].type == Type::b8 && !left.numbers.starts_with('-'))
    return left;
  if (left.is_boolean && right.is_constant) {
    if (op == Op::bit_and && keeps_value && right.numbers != "0" && right.numbers != "false")
      return left;
    if (op == Op::bit_xor && (right.numbers == "1" || right.numbers == "true"))
      return negated(std::move(left));
  }
  // Where no bit can carry, clang adds with an or.
  if (op == Op::bit_or && has_operator(site, "+") &&
      (graph_.bits(graph_.input(node, 0, lane), lane) &
       graph_.bits(graph_.input(node, 1, lane), lane)) == 0)
    symbol = "+";
  Expression made = in_order(site, std::move(left), symbol, std::move(right));
  return op == Op::multiply_add ? in_order(site, std::move(made), "+", write_input(node, 2, lane))
                                : made;
}

Expression ExpressionWriter::write_operation(NodeId node, int lane, Scalar scalar) {
  const Site& site = record_.code[graph_[node].site];
  const Instruction& instruction = site.instruction;
  const Op op = instruction.op;
  const int inputs = instruction.input_count;
  if (op == Op::cast_address || op == Op::pack || op == Op::unpack)
    return write_value(node, lane, scalar);
  if (op == Op::compare && inputs >= 2) return write_comparison(node, lane);
  if (graph_[node].extra != 0) return write_value(node, lane, scalar);
  const bool rounds_in_place =
      op == Op::convert && instruction.inputs[0].type == instruction.outputs[0].type;
  if ((op == Op::resize || op == Op::convert) && inputs == 1 && !rounds_in_place)
    return write_cast(node, lane, scalar);
  if (op == Op::select) {
    const auto input_bits = [&](int index) {
      return graph_.bits(graph_.input(node, index, lane), lane);
    };
    const auto is_constant = [&](int index) {
      return graph_[graph_.input(node, index, lane)].kind == ValueNode::Kind::constant;
    };
    if (is_constant(0) && is_constant(1) && (input_bits(0) | input_bits(1)) == 1 &&
        input_bits(0) != input_bits(1))
      return negated(write_input(node, 2, lane), input_bits(0) == 0);
    choices.push_back(graph_.input(node, 2, lane));
    return write(graph_.input(node, input_bits(2) != 0 ? 0 : 1, lane), lane, scalar);
  }
  if (instruction.outputs[0].is_wide() && !is_float(instruction.outputs[0].type)) {
    if (std::optional<Expression> pointer = write_pointer(node, lane)) return *pointer;
  }
  if (const std::optional<ReducedOperation> reduced = find_reduced(record_, node, lane)) {
    return in_order(site, write(reduced->operand, lane, scalar),
                    reduced->symbol == '*' ? "×" : std::string_view(&reduced->symbol, 1),
                    constant_expression(std::to_string(reduced->constant)));
  }
  if (const std::string_view symbol = symbol_of(instruction); !symbol.empty())
    return write_binary(node, lane, symbol);
  if (inputs == 1 && instruction.inputs[0].type == Type::pred)
    return negated(write_input(node, 0, lane));

  std::string name = op == Op::minimum   ? "min"
                     : op == Op::maximum ? "max"
                     : rounds_in_place   ? "rounded"
                                         : site.operation;
  if (name.empty()) return write_value(node, lane, scalar);
  if (op < Op::permute && arithmetic::mode_of(instruction).high) name += "hi";
  std::vector<Expression> arguments;
  arguments.reserve(inputs);
  for (int index = 0; index < inputs; ++index) arguments.push_back(write_input(node, index, lane));
  if (name == "rcp") return combine(constant_expression("1"), "/", arguments.front());
  if (name.starts_with("__nv_")) name.erase(0, 5);
  return apply_function(inputs == 1 && name == "neg"   ? "-"
                        : inputs == 1 && name == "not" ? "~"
                                                       : name,
                        arguments);
}

}  // namespace warpwalk::ptx::walk
