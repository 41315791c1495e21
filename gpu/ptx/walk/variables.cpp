// Gives each chain of calls its own scopes and slots, so that recursion needs nothing more.
#include "gpu/ptx/walk/variables.hpp"

#include <algorithm>

#include "gpu/ptx/address.hpp"

namespace warpwalk::ptx::walk {

CallContext& VariableTracker::context_for(const CallContext* caller, int call_site,
                                          const RoutineCode& code, std::uint32_t frame) {
  CallContext*& known = called_[{caller == nullptr ? -1 : caller->index, call_site, &code}];
  if (known != nullptr) return *known;
  CallContext& context = contexts_.emplace_back(
      CallContext{static_cast<int>(contexts_.size()), caller, &code, frame, {}, -1});
  if (caller != nullptr) {
    context.call = caller->place_of(record_.code[call_site]);
    context.caller_scope = caller->scope_of(record_.code[call_site]);
  }
  context.registers.resize(code.named_registers);
  context.arguments.resize(code.takes_struct.size());
  const std::size_t slots_before = held_.size();
  add_scopes(context);
  add_slots(context);
  bytes_ += sizeof context + code.scopes.size() * sizeof(CalledScope) +
            (held_.size() - slots_before) * (sizeof(Slot) + sizeof(LaneNodes)) +
            (context.registers.size() + context.arguments.size()) * sizeof(LaneNodes);
  return *(known = &context);
}

void VariableTracker::add_scopes(CallContext& context) {
  std::vector<CalledScope>& scopes = record_.scopes;
  std::vector<Place> calls;
  for (const SourceScope& source : context.code->scopes) {
    const int parent = source.parent < 0 ? context.caller_scope : context.scopes[source.parent];
    calls.push_back(source.call.line > 0 ? source.call
                    : source.parent < 0  ? context.call
                                         : calls[source.parent]);
    if (source.is_system) {
      context.scopes.push_back(parent);
      continue;
    }
    const int index = static_cast<int>(scopes.size());
    context.scopes.push_back(index);
    if (source.function.empty() && parent >= 0) {
      const CalledScope& outer = scopes[parent];
      scopes.push_back({parent, outer.function, outer.depth, outer.name, outer.call});
      continue;
    }
    const auto [name, is_new] = function_names_.emplace(source.function, record_.functions.size());
    if (is_new) record_.functions.push_back(source.function);
    scopes.push_back(
        {parent, index, parent < 0 ? 0 : scopes[parent].depth + 1, name->second, calls.back()});
  }
}

void VariableTracker::add_slots(CallContext& context) {
  std::vector<Slot>& slots = record_.slots;
  for (const RoutineCode::Variable& variable : context.code->variables) {
    const bool is_shown =
        !variable.parts.empty() && (!variable.name.empty() || variable.is_named_by_parts);
    context.first_slots.push_back(is_shown ? static_cast<int>(slots.size()) : -1);
    if (!is_shown) continue;
    const int scope = context.scopes[variable.scope];
    for (const VariablePart& part : variable.parts) {
      const int slot = static_cast<int>(slots.size());
      record_.scopes[scope].slots.push_back(slot);
      slots.push_back({&variable, &part, scope});
      if (!variable.in_frame) continue;
      slots.back().address = local_base + context.frame + *variable.in_frame + part.offset;
      context.frame_slots.push_back(slot);
    }
  }
  held_.resize(slots.size());
  std::ranges::sort(context.frame_slots, {}, [&](int slot) { return slots[slot].address; });
}

std::vector<int> VariableTracker::slots_in(const CallContext& context, std::uint64_t offset,
                                           int size) const {
  const CallContext* owner = &context;
  while (owner->frame > offset) owner = owner->caller;
  const std::uint64_t address = local_base + offset;
  const auto start_of = [&](int slot) { return *record_.slots[slot].address; };
  std::vector<int> found;
  for (auto slot = std::ranges::lower_bound(owner->frame_slots, address - 7, {}, start_of);
       slot != owner->frame_slots.end() && start_of(*slot) < address + size; ++slot) {
    if (start_of(*slot) + scalar_size(record_.slots[*slot].part->scalar) > address)
      found.push_back(*slot);
  }
  return found;
}

void VariableTracker::set(int slot, Lanes lanes, NodeId node, int row) {
  LaneNodes& nodes = held_[slot];
  const LaneNodes before = nodes;
  for_each_lane(lanes, [&](int lane) { nodes[lane] = node; });
  if (nodes == before) return;
  std::vector<Slot::State>& states = record_.slots[slot].states;
  states.push_back({states.empty() ? row : std::max(row, states.back().row),
                    record_.graph.pack(nodes, record_.present)});
}

void VariableTracker::move_to(int scope, Lanes lanes, int row) {
  while (lanes != 0) {
    const int last = lane_scopes_[first_lane(lanes)];
    Lanes group = 0;
    for_lanes(lanes, [&](int lane) {
      if (lane_scopes_[lane] != last) return;
      group |= lane_bit(lane);
      lane_scopes_[lane] = scope + 1;
    });
    lanes &= ~group;
    for (int left = last - 1; left >= 0 && !record_.is_within(scope, left);
         left = record_.scopes[left].parent) {
      for (const int slot : record_.scopes[left].slots) {
        if (!record_.slots[slot].variable->constant) set(slot, group, 0, row);
      }
    }
  }
}

void VariableTracker::trim(GraphTrimmer& trimmer) {
  for (LaneNodes& nodes : held_) trimmer.keep(nodes);
  for (CallContext& context : contexts_) {
    for (CallContext::NamedRegister& named : context.registers) trimmer.keep(named.nodes);
    for (LaneNodes& nodes : context.arguments) trimmer.keep(nodes);
    context.first_node = 0;
  }
}

void VariableTracker::restart() {
  for (std::size_t slot = 0; slot < held_.size(); ++slot)
    record_.slots[slot].states = {{-1, record_.graph.pack(held_[slot], record_.present)}};
}

}  // namespace warpwalk::ptx::walk
