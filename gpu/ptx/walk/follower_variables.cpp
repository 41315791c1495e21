// Follows calls, and turns bindings and stores into assignments.
#include <algorithm>
#include <cstring>

#include "gpu/ptx/walk/follower.hpp"
#include "gpu/ptx/walk/origins.hpp"

namespace warpwalk::ptx::walk {
namespace {

constexpr std::size_t most_named_arguments = 8;

/// nvcc also marks the moves that only carry a variable's value on to the next block of code.
bool is_carried_on(const WalkRecord& record, NodeId source, NodeId held, int slot, int lane) {
  const ValueGraph& graph = record.graph;
  if (graph[source].kind != ValueNode::Kind::assignment) return false;
  if (graph[source].extra == slot) return held != 0 || !record.slots[slot].variable->is_parameter;
  if (held == 0) return false;
  for (int link = 0; link < 8 && graph[source].kind == ValueNode::Kind::assignment; ++link) {
    source = graph.input(source, 0, lane);
    if (source == held) return true;
  }
  return false;
}

/// nvcc makes a number of a comparison only where it needs one. The row is that of the comparison
/// if that declares the variable, and otherwise -1.
int row_of_declared_comparison(const WalkRecord& record, NodeId source, int lane, Place declared) {
  const Instruction* instruction = operation_of(record, source);
  if (instruction == nullptr || instruction->op != Op::select) return -1;
  const int row = record.graph[record.graph.input(source, 2, lane)].row;
  return row >= 0 && row < std::ssize(record.rows) && record.rows[row].place == declared ? row : -1;
}

}  // namespace

void WarpFollower::enter(const WarpState& warp, Lanes lanes, const Frame& frame,
                         const Routine& routine) {
  if (!follows(warp)) return;
  const Kernel& kernel = *launch_.kernel;
  const RoutineCode& code = record_.code.add(
      kernel, static_cast<int>(&routine - kernel.routines.data()), debug_, request_.files);
  const int lane = first_lane(lanes);
  const CallContext* caller = frame.depth == 0 ? nullptr : contexts_[frame.depth - 1][lane];
  const int call = frame.depth == 0 ? 0 : warp.calls[frame.depth - 1][lane];
  CallContext& context = variables_.context_for(
      caller, record_.code.site_of(kernel.code[call].routine, call), code, frame.local);
  if (std::ssize(contexts_) <= frame.depth) contexts_.resize(frame.depth + 1);
  for_lanes(lanes, [&](int each) { contexts_[frame.depth][each] = &context; });
  context.first_node = graph_.size();

  const auto clear = [&](LaneNodes& nodes) {
    for_each_lane(lanes, [&](int each) { nodes[each] = 0; });
  };
  for (int bank = 0; bank < stacked_banks; ++bank) {
    std::vector<LaneNodes>& rows = registers_[bank];
    rows.resize(std::max<std::size_t>(rows.size(), frame.rows[bank] + routine.rows[bank]));
    std::ranges::for_each(std::span(rows).subspan(frame.rows[bank], routine.lasting_rows[bank]),
                          clear);
  }
  for (CallContext::NamedRegister& named : context.registers) clear(named.nodes);
  local_.clear(frame.local + routine.variables_offset,
               routine.local_bytes - routine.variables_offset, lanes);
  for (std::size_t index = 0; caller != nullptr && index < context.arguments.size(); ++index) {
    const LaneNodes given =
        local_.nodes_at(frame.local + code.passed[routine.function->results.size() + index]);
    for_lanes(lanes, [&](int each) { context.arguments[index][each] = given[each]; });
  }

  for (std::size_t index = 0; index < code.variables.size(); ++index) {
    const RoutineCode::Variable& variable = code.variables[index];
    int slot = context.first_slots[index];
    if (slot < 0) continue;
    if (variable.constant) assign_bits(slot, lanes, *variable.constant);
    for (const VariablePart& part : variable.parts) {
      if (variable.in_launch) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, &launch_.arguments[*variable.in_launch + part.offset],
                    scalar_size(part.scalar));
        assign_bits(slot, lanes, bits);
        launch_slots_[*variable.in_launch + part.offset] = slot;
      } else if (variable.in_frame && *variable.in_frame < routine.variables_offset) {
        assign_from_memory(nullptr, slot, lanes);
      }
      ++slot;
    }
  }
}

void WarpFollower::leave(Now& now) {
  const Lanes lanes = now.done.lanes;
  const CallContext& context = now.context;
  pop_branches(context, -1, lanes);
  const int routine = now.site.instruction.routine;
  const std::vector<Variable>& results = launch_.kernel->routines[routine].function->results;
  if (results.size() != 1 || results[0].type == Type::b8 || results[0].size > 8) return;
  const int size = static_cast<int>(results[0].size);
  LaneNodes returned{};
  local_.load(context.frame, size, lanes, returned);
  LaneNodes branches{};
  LaneBits bits;
  Lanes given = 0;
  for_lanes(lanes, [&](int lane) {
    if (returned[lane] != 0) given |= lane_bit(lane);
    if (return_branches_[lane] >= context.first_node) branches[lane] = return_branches_[lane];
    bits[lane] = graph_.bits(returned[lane], lane);
  });
  if (given == 0) return;
  std::vector<NodeRef> inputs = {graph_.pack(returned, given), graph_.pack(branches, given)};
  for (std::size_t index = 0; index < std::min(context.arguments.size(), most_named_arguments);
       ++index)
    inputs.push_back(graph_.pack(context.arguments[index], given));
  returned.fill(graph_.add({ValueNode::Kind::call, results[0].type, given, now.where.site,
                            static_cast<int>(record_.rows.size()) - 1, routine},
                           bits, inputs));
  local_.store(context.frame, size, given, returned);
}

void WarpFollower::bind(Now& now, std::span<const Binding> bindings, Lanes lanes) {
  for (const Binding& binding : bindings) {
    const int slot = now.context.first_slots[binding.variable];
    if (slot < 0 || lanes == 0) continue;
    if (binding.named_register < 0) {
      if (binding.constant) assign_bits(slot, lanes, *binding.constant);
      if (!binding.constant)
        variables_.set(slot, lanes, 0, static_cast<int>(record_.rows.size()) - 1);
      continue;
    }
    CallContext::NamedRegister& named = now.context.registers[binding.named_register];
    Lanes changed = 0;
    for_lanes(lanes, [&](int lane) {
      if (!is_carried_on(record_, named.nodes[lane], variables_.held(slot)[lane], slot, lane))
        changed |= lane_bit(lane);
    });
    if (changed == 0) continue;
    const NodeId made = assign(&now, slot, changed, named.nodes);
    if (made == 0) continue;
    // Whatever uses the register from now on uses the variable, unless a wider value is there.
    LaneNodes& in_row = nodes_of(now.done.frame, named.operand);
    for_lanes(graph_[made].lanes, [&](int lane) {
      if (graph_.bits(made, lane) != graph_.bits(named.nodes[lane], lane)) return;
      if (in_row[lane] == named.nodes[lane]) in_row[lane] = made;
      named.nodes[lane] = made;
    });
  }
}

NodeId WarpFollower::assign(Now* now, int index, Lanes lanes, const LaneNodes& sources) {
  const Slot& slot = record_.slots[index];
  const int first = first_lane(lanes);
  const bool is_visible = now != nullptr && record_.is_within(now->where.scope, slot.scope);
  const bool is_argument =
      slot.variable->is_parameter && (!is_visible || variables_.held(index)[first] == 0);
  LaneBits bits;
  Lanes given = 0;
  for_lanes(lanes, [&](int lane) {
    if (sources[lane] != 0) given |= lane_bit(lane);
    bits[lane] = graph_.bits(sources[lane], lane);
  });
  // Anything else counts from the next row on.
  int row = -1;
  if (now != nullptr && given != 0 && !is_argument &&
      (now->site.has_own_line || now->site.is_library)) {
    const bool declares =
        now->where.place == slot.variable->declared &&
        record_.is_within(slot.scope, now->where.scope) && now->where.scope >= 0 &&
        record_.scopes[slot.scope].function == record_.scopes[now->where.scope].function;
    if (!is_visible && declares) {
      now->where.scope = slot.scope;
      now->row = -1;
    }
    if (is_visible || declares) row = row_of(*now);
  }
  if (row >= 0 && slot.part->scalar == Scalar::boolean && variables_.held(index)[first] == 0) {
    const int earlier =
        row_of_declared_comparison(record_, sources[first], first, slot.variable->declared);
    if (earlier >= 0) row = earlier;
  }
  if (row >= 0) record_.rows[row].assigning |= given;
  if (row < 0) row = static_cast<int>(record_.rows.size());
  variables_.set(index, lanes & ~given, 0, row);
  if (given == 0) return 0;
  const std::array inputs = {graph_.pack(sources, given), graph_.pack(branches_, given)};
  const NodeId node =
      graph_.add({ValueNode::Kind::assignment, bits_type(scalar_size(slot.part->scalar)), given,
                  is_argument || now == nullptr ? -1 : now->where.site, row, index},
                 bits, inputs);
  variables_.set(index, given, node, row);
  if (row < std::ssize(record_.rows)) record_.add_event(node);
  return node;
}

void WarpFollower::assign_from_memory(Now* now, int slot, Lanes lanes) {
  const std::uint64_t offset = *record_.slots[slot].address - local_base;
  const int size = scalar_size(record_.slots[slot].part->scalar);
  LaneNodes nodes{};
  local_.load(offset, size, lanes, nodes);
  const NodeId made = assign(now, slot, lanes, nodes);
  if (made == 0) return;
  nodes.fill(made);
  local_.store(offset, size, graph_[made].lanes, nodes);
}

void WarpFollower::assign_bits(int slot, Lanes lanes, std::uint64_t value) {
  LaneBits bits;
  bits.fill(value);
  LaneNodes nodes;
  const Type type = bits_type(scalar_size(record_.slots[slot].part->scalar));
  nodes.fill(graph_.add({ValueNode::Kind::constant, type, lanes}, bits));
  assign(nullptr, slot, lanes, nodes);
}

}  // namespace warpwalk::ptx::walk
