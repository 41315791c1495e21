// Explains an assignment or a write: its arithmetic, and apart from that what decided it.
#include <algorithm>

#include "gpu/ptx/walk/expression.hpp"

namespace warpwalk::ptx::walk {
namespace {

constexpr std::size_t most_conditions = 8;

int scope_of_row(const WalkRecord& record, int row) {
  return row >= 0 && row < std::ssize(record.details) ? record.details[row].scope : -1;
}

void add_once(std::vector<Decision>& decisions, Decision decision) {
  const auto is_same = [&](const Decision& other) {
    return other.text() == decision.text() && other.row == decision.row;
  };
  if (std::ranges::none_of(decisions, is_same)) decisions.push_back(std::move(decision));
}

/// `node` is a branch or a predicate. With `looks_into_calls`, what decided a call's result
/// follows.
void add_condition(const WalkRecord& record, NodeId node, int row, int lane, bool looks_into_calls,
                   std::vector<Decision>& decisions) {
  const ValueGraph& graph = record.graph;
  if (graph[node].kind == ValueNode::Kind::branch) {
    row = graph[node].row;
    node = graph.input(node, 0, lane);
  }
  if (node == 0 || decisions.size() >= most_conditions) return;
  ExpressionWriter writer(record, scope_of_row(record, row));
  const Scalar scalar = scalar_for(graph[node].type);
  const Expression test = writer.write(node, lane, scalar);
  // nvcc tests `this` at the start of a member function.
  if (test.is_constant || test.formula.starts_with("this != ")) return;
  const std::uint64_t bits = graph.bits(node, lane) ^ (test.is_negated ? 1 : 0);
  const std::string result = number_text(bits, scalar);
  add_once(decisions, {Decision::Kind::condition, row, test.formula,
                       test.operators == 0 ? test.formula : test.plain_numbers(), result});
  if (!looks_into_calls) return;
  for (const NodeId choice : writer.choices)
    add_condition(record, choice, row, lane, false, decisions);
}

void add_index(const WalkRecord& record, NodeId access, int lane,
               std::vector<Decision>& decisions) {
  const ValueGraph& graph = record.graph;
  const int row = graph[access].row;
  Decision decision{Decision::Kind::index, row};
  for (const Expression& index :
       ExpressionWriter(record, scope_of_row(record, row))
           .write_indices(graph.input(graph.input(access, 0, lane), 0, lane), lane)) {
    const char* joint = decision.formula.empty() ? "" : " and ";
    decision.formula += joint + index.formula;
    decision.arithmetic += joint + index.numbers;
  }
  decision.result = record.name_bytes(access, lane, 0, bytes_of(graph[access].type)).front().name;
  if (!decision.formula.empty()) add_once(decisions, std::move(decision));
}

std::vector<Decision> decisions_of(const WalkRecord& record, NodeId node, int lane,
                                   const ExpressionWriter& writer) {
  const ValueGraph& graph = record.graph;
  const bool is_write = graph[node].kind == ValueNode::Kind::write;
  const int row = graph[node].row;
  std::vector<Decision> decisions;
  for (const NodeId choice : writer.choices)
    add_condition(record, choice, row, lane, false, decisions);
  // The lanes of `?:`, `&&` and `||` have met again by the time of the assignment.
  const auto add_rest_of_line = [&](NodeId before) {
    if (graph[before].site < 0) return;
    const std::string_view source = record.code[graph[before].site].source;
    if (!has_word(source, "?") && !has_word(source, "&&") && !has_word(source, "||")) return;
    for (const NodeId event : record.events_of(graph[before].row)) {
      if (event < before && graph[event].kind == ValueNode::Kind::branch &&
          has_lane(graph[event].lanes, lane))
        add_condition(record, event, row, lane, true, decisions);
    }
  };
  add_rest_of_line(node);
  NodeId branch = graph.input(node, is_write ? 2 : 1, lane);
  for (std::size_t count = 0; branch != 0 && count < most_conditions; ++count) {
    add_rest_of_line(branch);
    add_condition(record, branch, row, lane, true, decisions);
    branch = graph.input(branch, 1, lane);
  }
  if (is_write) add_index(record, node, lane, decisions);
  for (const NodeId read : writer.reads) add_index(record, read, lane, decisions);
  return decisions;
}

/// The bits of negative floats sort like unsigned integers in reverse, which a float's atomic uses.
AtomicOp atomic_on(const Instruction& instruction, Scalar cell) {
  const auto op = static_cast<AtomicOp>(instruction.mode);
  if (!is_float(cell) || is_float(instruction.type) || is_signed(instruction.type)) return op;
  return op == AtomicOp::minimum   ? AtomicOp::maximum
         : op == AtomicOp::maximum ? AtomicOp::minimum
                                   : op;
}

Expression atomic_expression(AtomicOp op, const Expression& before, const Expression& operand,
                             bool has_changed) {
  // clang-format off
  switch (op) {
    case AtomicOp::add: return combine(before, "+", operand);
    case AtomicOp::bit_and: return combine(before, "&", operand);
    case AtomicOp::bit_or: return combine(before, "|", operand);
    case AtomicOp::bit_xor: return combine(before, "^", operand);
    case AtomicOp::minimum: return apply_function("min", {before, operand});
    case AtomicOp::maximum: return apply_function("max", {before, operand});
    case AtomicOp::increment: return apply_function("atomicInc", {before, operand});
    case AtomicOp::decrement: return apply_function("atomicDec", {before, operand});
    case AtomicOp::exchange: return operand;
    default: return has_changed ? operand : before;
  }
  // clang-format on
}

/// What the lane held before this assignment.
NodeId assignment_before(const WalkRecord& record, NodeId node, int lane) {
  const std::vector<Slot::State>& states = record.slots[record.graph[node].extra].states;
  auto state = std::ranges::lower_bound(states, record.graph[node].row, {}, &Slot::State::row);
  while (state != states.end() && record.graph.at(state->nodes, lane) != node) ++state;
  return state == states.begin() || state == states.end() ? 0
                                                          : record.graph.at(state[-1].nodes, lane);
}

}  // namespace

Assignment WalkRecord::describe(NodeId id, int lane) const {
  const ValueNode& node = graph[id];
  const int scope = scope_of_row(*this, node.row);
  const std::uint64_t bits = graph.bits(id, lane);
  ExpressionWriter writer(*this, scope);
  Assignment made{.row = node.row, .lane = lane};
  Expression expression;
  if (node.kind == ValueNode::Kind::assignment) {
    const Slot& slot = slots[node.extra];
    made.name = slot.name();
    made.value = slot_text(slot, bits, scope);
    made.is_argument = node.site < 0 && slot.variable->is_parameter;
    if (const NodeId before = assignment_before(*this, id, lane); before != 0 && !made.is_argument)
      made.before = slot_text(slot, graph.bits(before, lane), scope);
    if (node.input_count == 0) return made;
    expression = writer.write(graph.input(id, 0, lane), lane, slot.part->scalar);
  } else {
    const std::vector<NamedBytes> pieces = name_bytes(id, lane, 0, bytes_of(node.type));
    const Scalar scalar = pieces.size() == 1 ? pieces[0].scalar : scalar_for(node.type);
    made.name = pieces[0].name;
    if (pieces[0].cell.buffer >= 0) made.cell = pieces[0].cell;
    made.value = number_text(bits, scalar);
    expression = writer.write(graph.input(id, 1, lane), lane, scalar);
    if (const NodeId old = graph.input(id, 3, lane); old != 0) {
      const Expression before = writer.write(old, lane, scalar);
      made.before = before.numbers;
      expression = atomic_expression(atomic_on(code[node.site].instruction, scalar), before,
                                     expression, graph.bits(old, lane) != bits);
    }
  }
  expression = stated(std::move(expression));
  if (expression.formula != expression.numbers || expression.operators > 0)
    made.formula = expression.formula;
  if (expression.operators > 0) made.arithmetic = expression.plain_numbers();
  made.decided_by = decisions_of(*this, id, lane, writer);
  made.terms = std::move(writer.terms);
  return made;
}

std::vector<Assignment> WalkRecord::assignments(int row, int lane) const {
  std::vector<Assignment> found;
  for (const NodeId event : events_of(row)) {
    const ValueNode& node = graph[event];
    if (!has_lane(node.lanes, lane)) continue;
    if (node.kind != ValueNode::Kind::assignment && node.kind != ValueNode::Kind::write) continue;
    Assignment made = describe(event, lane);
    // nvcc fills a struct or an array with zeros before it stores the values that it was given.
    const auto earlier = std::ranges::find(found, made.name, &Assignment::name);
    if (!made.cell && earlier != found.end() && earlier->formula.empty() && earlier->value == "0" &&
        earlier->before.empty() && std::ranges::count(made.terms, made.name, &Term::name) == 0) {
      made.before.clear();
      found.erase(earlier);
    }
    found.push_back(std::move(made));
  }
  return found;
}

std::vector<Decision> WalkRecord::conditions(int row, int lane) const {
  std::vector<Decision> found;
  for (const NodeId event : events_of(row)) {
    if (!has_lane(graph[event].lanes, lane)) continue;
    if (graph[event].kind == ValueNode::Kind::branch)
      add_condition(*this, event, row, lane, false, found);
    if (graph[event].kind == ValueNode::Kind::operation &&
        graph[graph.input(event, 2, lane)].row == row)
      add_condition(*this, graph.input(event, 2, lane), row, lane, false, found);
  }
  return found;
}

}  // namespace warpwalk::ptx::walk
