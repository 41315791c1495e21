// Writes the ends of an expression: variables, cells, constants, shuffles and calls.
#include "gpu/ptx/walk/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gpu/ptx/address.hpp"
#include "gpu/ptx/special.hpp"

namespace warpwalk::ptx::walk {
namespace {

std::string special_name(int special) {
  constexpr std::array<std::string_view, 4> vectors = {"threadIdx", "blockDim", "blockIdx",
                                                       "gridDim"};
  if (special >= 12) return std::string(special_names[special]);
  return fmt::format("{}.{}", vectors[special / 3], "xyz"[special % 3]);
}

double number_of(std::uint64_t bits, Scalar scalar) {
  return Value(&bits, sizeof bits).number({"", scalar, 0});
}

bool is_address(const WalkRecord& record, NodeId node, int lane) {
  const std::uint64_t bits = record.graph.bits(node, lane);
  return !is_float(record.graph[node].type) &&
         (space_of(bits) != Space::global || find_buffer(record.buffers, bits) != nullptr);
}

/// Whether a value is a float. `nullopt` if it is only known as bits.
std::optional<bool> holds_float(const WalkRecord& record, NodeId node, int lane) {
  const ValueBytes bytes = without_moves(record, all_of(record, node, lane));
  const ValueNode& of = record.graph[bytes.node];
  if (of.kind == ValueNode::Kind::assignment) return is_float(record.slots[of.extra].part->scalar);
  if (of.kind == ValueNode::Kind::read)
    return is_float(record.name_bytes(bytes.node, lane, bytes.offset, bytes.size).front().scalar);
  return of.kind == ValueNode::Kind::operation && is_float(of.type) ? std::optional(true)
                                                                    : std::nullopt;
}

}  // namespace

std::string value_text(const WalkRecord& record, NodeId node, int lane) {
  using Kind = ValueNode::Kind;
  const ValueGraph& graph = record.graph;
  for (;;) {
    const ValueBytes bytes = without_moves(record, all_of(record, node, lane));
    const ValueNode& of = graph[bytes.node];
    if (of.kind == Kind::assignment || of.kind == Kind::read)
      return ExpressionWriter(record, -1).term_of(bytes).value;
    if (const std::optional<ValueBytes> source = shuffled_value(record, bytes.node, lane)) {
      node = source->node;
      lane = source->lane;
    } else if (of.kind == Kind::call) {
      node = graph.input(bytes.node, 0, lane);
    } else if (of.kind == Kind::exchange && record.code[of.site].instruction.op != Op::reduce &&
               record.code[of.site].instruction.op != Op::shuffle && of.type != Type::pred) {
      return fmt::format("0x{:08X}", graph.bits(bytes.node, lane));
    } else {
      return node == 0 ? "" : number_text(graph.bits(bytes.node, lane), scalar_for(of.type));
    }
  }
}

Term ExpressionWriter::term_of(const ValueBytes& bytes) const {
  const ValueNode& node = graph_[bytes.node];
  const std::uint64_t bits = graph_.bits(bytes.node, bytes.lane);
  if (node.kind == ValueNode::Kind::assignment) {
    const Slot& slot = record_.slots[node.extra];
    return {slot.name(), record_.slot_text(slot, bits, scope_), node.row, bytes.lane};
  }
  const std::vector<NamedBytes> pieces =
      record_.name_bytes(bytes.node, bytes.lane, bytes.offset, bytes.size);
  const NamedBytes& first = pieces.front();
  const Scalar scalar = pieces.size() == 1 ? first.scalar : scalar_for(bits_type(bytes.size));
  return {first.name, number_text(bits >> 8 * first.offset, scalar), node.row, bytes.lane,
          first.cell.buffer < 0 ? std::nullopt : std::optional(first.cell)};
}

Expression ExpressionWriter::write_term(const ValueBytes& bytes) {
  const ValueNode& node = graph_[bytes.node];
  const Term term = term_of(bytes);
  const auto is_same = [&](const Term& other) {
    return other.name == term.name && other.row == term.row && other.lane == term.lane;
  };
  if (std::ranges::none_of(terms, is_same)) terms.push_back(term);
  if (node.kind == ValueNode::Kind::read) reads.push_back(bytes.node);
  Expression made{.formula = term.name,
                  .numbers = term.value,
                  .is_boolean = term.value == "true" || term.value == "false"};
  if (node.kind == ValueNode::Kind::assignment)
    made.value_names = record_.slots[node.extra].part->value_names;
  return made;
}

Expression ExpressionWriter::write_value(NodeId node, int lane, Scalar scalar) const {
  const std::uint64_t bits = graph_.bits(node, lane);
  if (scalar_size(scalar) > bytes_of(graph_[node].type)) scalar = scalar_for(graph_[node].type);
  const std::string text =
      scalar_size(scalar) == 8 && !is_float(scalar) && is_address(record_, node, lane)
          ? record_.pointer_text(bits, scope_)
          : number_text(bits, scalar);
  return {.formula = text,
          .numbers = text,
          .is_boolean = scalar == Scalar::boolean,
          .is_constant = graph_[node].kind == ValueNode::Kind::constant};
}

Expression ExpressionWriter::write_shuffle(const ValueBytes& source, int lane, Scalar scalar) {
  const std::size_t reads_before = reads.size();
  const std::size_t choices_before = choices.size();
  Expression made = stated(write(source.node, source.lane, scalar));
  // They are another lane's.
  reads.resize(reads_before);
  choices.resize(choices_before);
  if (source.lane == lane) return made;
  made.formula = fmt::format(
      "{} of lane {}", made.operators > 0 ? "(" + made.formula + ")" : made.formula, source.lane);
  if (made.operators == 0) made.precedence = Expression::atom;
  made.is_constant = false;
  return made;
}

Expression ExpressionWriter::write_call(NodeId node, int lane, Scalar scalar) {
  using Kind = ValueNode::Kind;
  const RoutineCode& code = record_.code.routine(graph_[node].extra);
  const NodeId result = graph_.input(node, 0, lane);
  if (const NodeId branch = graph_.input(node, 1, lane); branch != 0) choices.push_back(branch);
  NodeId inner = result;
  while (graph_[inner].kind == Kind::call) inner = graph_.input(inner, 0, lane);
  const Kind kind = graph_[inner].kind;
  const bool is_library = code.scopes[0].is_system;
  const bool only_fetches =
      kind == Kind::read || kind == Kind::special || shuffled_value(record_, inner, lane);
  if (code.name.starts_with("operator") ||
      (is_library && (only_fetches || is_address(record_, node, lane))))
    return write(result, lane, scalar);

  std::vector<Expression> arguments;
  for (int index = 2; index < graph_[node].input_count; ++index) {
    const NodeId argument = graph_.input(node, index, lane);
    if (argument != 0 && !code.takes_struct[index - 2]) {
      arguments.push_back(write(argument, lane, scalar_for(graph_[argument].type)));
      continue;
    }
    const ValueNode& first =
        graph_[without_moves(record_,
                             {argument, lane, 0, std::min(4, bytes_of(graph_[argument].type))})
                   .node];
    const std::string name =
        first.kind == Kind::assignment ? record_.slots[first.extra].variable->name : "";
    arguments.push_back({name.empty() ? "…" : name, name.empty() ? "…" : name});
  }
  if (code.takes_struct.size() > arguments.size()) arguments.push_back({"…", "…"});
  Expression made =
      apply_function(code.name.substr(code.name.starts_with("__nv_") ? 5 : 0), arguments);
  if (is_library) return made;
  // The user's own function shows the arithmetic of what it returned.
  Expression returned = write(result, lane, scalar);
  made.is_boolean = returned.is_boolean;
  if (returned.operators == 0 && made.is_boolean) made.numbers = made.formula;
  if (returned.operators == 0) return made;
  returned = stated(std::move(returned));
  made.is_wrapped = returned.is_wrapped || returned.precedence != Expression::atom;
  made.numbers = made.is_wrapped ? "(" + returned.plain_numbers() + ")" : returned.numbers;
  return made;
}

Expression ExpressionWriter::write_input(NodeId node, int index, int lane) {
  const Instruction* instruction = operation_of(record_, node);
  const NodeId input = graph_.input(node, index, lane);
  const Type type = instruction != nullptr ? instruction->inputs[index].type : graph_[input].type;
  Expression made = write(input, lane, scalar_for(type));
  // Taking a float's bits for an integer, or the reverse, is no instruction.
  if (instruction == nullptr ||
      holds_float(record_, input, lane).value_or(is_float(type)) == is_float(type))
    return made;
  return apply_function(is_float(type) ? "as_float" : "bits", {made});
}

/// A conversion is shown only where it changes the number.
Expression ExpressionWriter::write_cast(NodeId node, int lane, Scalar scalar) {
  const Instruction* instruction = operation_of(record_, node);
  const NodeId input = graph_.input(node, 0, lane);
  const Type from = instruction != nullptr ? instruction->inputs[0].type : graph_[input].type;
  const Type to = graph_[node].type;
  const std::uint64_t before = graph_.bits(input, lane);
  const std::uint64_t after = graph_.bits(node, lane);
  if (instruction == nullptr &&
      (graph_[node].extra != 0 || (size_of(from) == 8 && size_of(to) < 8)))
    return write_value(node, lane, scalar);
  const double number = number_of(after, scalar_for(to));
  const bool keeps_number =
      is_float(from) || is_float(to)
          ? number == number_of(before, scalar_for(from)) || (is_float(from) && is_float(to))
          : size_of(to) >= size_of(from) || after == before ||
                number_of(after, scalar_for(bits_type(size_of(to)))) ==
                    number_of(before, scalar_for(bits_type(size_of(from))));
  Expression inner = write_input(node, 0, lane);
  if (keeps_number) return inner;
  constexpr std::array names = {"char",     "uint8_t",  "short",   "uint16_t", "int",
                                "unsigned", "float",    "int64_t", "uint64_t", "double",
                                "half",     "bfloat16", "bool"};
  // Only a conversion that cuts off the fraction is a cast; the others round.
  const bool rounds = is_float(from) && number != std::trunc(number_of(before, scalar_for(from)));
  return apply_function(rounds ? "rounded" : names[static_cast<int>(scalar_for(to))], {inner});
}

Expression ExpressionWriter::write_node(const ValueBytes& bytes, Scalar scalar) {
  using Kind = ValueNode::Kind;
  const ValueNode& node = graph_[bytes.node];
  // A parameter of a function that the line has called stands for the line's own argument.
  if (node.kind == Kind::assignment && node.site < 0 && node.input_count > 0 && scope_ >= 0 &&
      --budget_ > 0) {
    const Slot& slot = record_.slots[node.extra];
    if (slot.variable->is_parameter &&
        record_.scopes[slot.scope].depth > record_.scopes[scope_].depth)
      return write(graph_.input(bytes.node, 0, bytes.lane), bytes.lane, slot.part->scalar);
  }
  if (node.kind == Kind::assignment || node.kind == Kind::read) return write_term(bytes);
  Expression value = write_value(bytes.node, bytes.lane, scalar);
  if (node.kind == Kind::special) value.formula = special_name(node.extra);
  if (--budget_ < 0) return value;
  if (const std::optional<ValueBytes> source = shuffled_value(record_, bytes.node, bytes.lane))
    return write_shuffle(*source, bytes.lane, scalar);
  if (node.kind == Kind::call) return write_call(bytes.node, bytes.lane, scalar);
  if (node.kind == Kind::piece) return write_cast(bytes.node, bytes.lane, scalar);
  if (node.kind == Kind::exchange)
    value.formula = value.numbers = value_text(record_, bytes.node, bytes.lane);
  if (node.kind != Kind::operation) return value;
  // Where no variables are known, an expression ends at its line, and at the pass before.
  const Site& site = record_.code[node.site];
  if (std::ranges::count(open_, node.site) > 0 ||
      (!open_.empty() && !record_.code.routine(site.instruction.routine).has_debug_info &&
       (site.place != record_.code[open_.front()].place || !record_.code.has_lines())))
    return value;
  open_.push_back(node.site);
  Expression made = write_operation(bytes.node, bytes.lane, scalar);
  open_.pop_back();
  return made;
}

Expression ExpressionWriter::write(NodeId node, int lane, Scalar scalar) {
  constexpr int most_operators = 16;
  const Expression made = write_node(without_moves(record_, all_of(record_, node, lane)), scalar);
  return made.operators <= most_operators ? made : write_value(node, lane, scalar);
}

}  // namespace warpwalk::ptx::walk
