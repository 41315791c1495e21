// Looks up what a row's variables hold, and what they held before.
#include <algorithm>
#include <set>

#include "gpu/ptx/address.hpp"
#include "gpu/ptx/walk/expression.hpp"

namespace warpwalk::ptx::walk {
namespace {

/// A name that a row can use.
struct VisibleName {
  std::string name;
  int slot;
  const VariablePart* referent = nullptr;  ///< If the slot refers to a local variable: which part.
  bool is_declared = true;
};

/// The slot of a name in one lane, which for a reference is that of what it refers to. -1 for none.
int slot_in_lane(const WalkRecord& record, const VisibleName& visible, int row, int lane) {
  if (visible.referent == nullptr) return visible.slot;
  const NodeId pointer = record.graph.at(record.slots[visible.slot].nodes_at(row), lane);
  const int slot = record.slot_at(record.graph.bits(pointer, lane) + visible.referent->offset,
                                  record.details[row].scope);
  return slot >= 0 && record.slots[slot].part->scalar == visible.referent->scalar ? slot : -1;
}

void add_names(const WalkRecord& record, int row, const VisibleName& own,
               std::vector<VisibleName>& names) {
  const RoutineCode::Variable& variable = *record.slots[own.slot].variable;
  const std::size_t before = names.size();
  for (const VariablePart& part : variable.referent) {
    const bool is_this = !variable.is_reference && part.suffix.starts_with('.');
    const VisibleName name{is_this ? "this->" + part.suffix.substr(1) : own.name + part.suffix,
                           own.slot, &part, own.is_declared};
    if (slot_in_lane(record, name, row, first_lane(record.rows[row].lanes)) >= 0)
      names.push_back(name);
  }
  // An object that is in no variable, such as a lambda, says nothing.
  if (names.size() == before && variable.name != "this") names.push_back(own);
}

/// Outer scopes first. An inner name hides an outer one once it is declared.
std::vector<VisibleName> visible_names(const WalkRecord& record, int row) {
  const Place place = record.rows[row].place;
  const int innermost = record.details[row].scope;
  std::vector<int> slots;
  for (int scope = innermost;; scope = record.scopes[scope].parent) {
    const auto own = slots.insert(slots.begin(), record.scopes[scope].slots.begin(),
                                  record.scopes[scope].slots.end());
    std::stable_sort(own, own + std::ssize(record.scopes[scope].slots), [&](int one, int other) {
      const auto order = [&](int slot) {
        const RoutineCode::Variable& variable = *record.slots[slot].variable;
        return variable.is_parameter ? 0 : variable.declared.line;
      };
      return order(one) < order(other);
    });
    if (scope == record.scopes[innermost].function) break;
  }
  const auto is_declared = [&](const RoutineCode::Variable& variable) {
    return variable.is_parameter || variable.declared.file != place.file ||
           variable.declared.line <= place.line;
  };
  std::vector<VisibleName> names;
  for (auto slot = slots.begin(); slot != slots.end(); ++slot) {
    const Slot& own = record.slots[*slot];
    const auto hides = [&](const int& index) {
      const Slot& other = record.slots[index];
      if (other.variable == own.variable || other.variable->name != own.variable->name ||
          (own.variable->name.empty() && other.name() != own.name()))
        return false;
      return &index > &*slot ? is_declared(*other.variable) : !is_declared(*own.variable);
    };
    if (std::ranges::any_of(slots, hides)) continue;
    // A statement of several lines can go back to one above the declaration.
    const bool has_value =
        record.graph.at(own.nodes_at(row), first_lane(record.rows[row].lanes)) != 0;
    const bool is_in_frame = has_value && own.address.has_value();
    add_names(record, row, {own.name(), *slot, nullptr, is_in_frame || is_declared(*own.variable)},
              names);
  }
  return names;
}

/// A term of an explanation may name a caller's variable, or a parameter of the call that follows.
int find_slot(const WalkRecord& record, int row, std::string_view name, int lane) {
  if (row < 0 || row >= std::ssize(record.rows)) return -1;
  for (const VisibleName& visible : visible_names(record, row)) {
    if (visible.name == name) return slot_in_lane(record, visible, row, lane);
  }
  for (int slot = static_cast<int>(record.slots.size()) - 1; slot >= 0; --slot) {
    const NodeId held = record.graph.at(record.slots[slot].nodes_at(row), lane);
    if (held != 0 && record.graph[held].row == row && record.slots[slot].name() == name)
      return slot;
  }
  return -1;
}

/// What a lane holds after a row. None if the source has assigned to it since, and the PTX has not.
NodeId current_value(const WalkRecord& record, int index, int row, int lane) {
  if (index < 0) return 0;
  const Slot& slot = record.slots[index];
  const NodeId node = record.graph.at(slot.nodes_at(row), lane);
  const int site = record.graph[node].site;
  const int assigned = site < 0 ? slot.variable->declared.line : record.code[site].place.line;
  const auto is_between = [&](int line) {
    return assigned < line && line <= record.rows[row].place.line;
  };
  return std::ranges::any_of(slot.variable->dropped_lines, is_between) ? 0 : node;
}

/// The assignments of a lane, oldest first, in the life of the variable that includes `row`.
std::vector<NodeId> assignments_around(const WalkRecord& record, int slot, int row, int lane) {
  std::vector<NodeId> found;
  if (slot < 0) return found;
  const std::vector<Slot::State>& states = record.slots[slot].states;
  const auto node_of = [&](const Slot::State& state) { return record.graph.at(state.nodes, lane); };
  auto state = std::ranges::upper_bound(states, row, {}, &Slot::State::row);
  while (state != states.begin() && node_of(state[-1]) != 0) --state;
  while (state != states.end() && node_of(*state) == 0) ++state;
  for (; state != states.end() && node_of(*state) != 0; ++state) {
    if (found.empty() || found.back() != node_of(*state)) found.push_back(node_of(*state));
  }
  return found;
}

}  // namespace

std::vector<LaneVariable> WalkRecord::variables(int row) const {
  const int scope = details[row].scope;
  std::vector<LaneVariable> found;
  for (const VisibleName& visible : visible_names(*this, row)) {
    const Slot& own = slots[visible.slot];
    LaneVariable& made = found.emplace_back(
        LaneVariable{.name = visible.name,
                     .type = (visible.referent != nullptr ? visible.referent : own.part)->type,
                     .is_parameter = own.variable->is_parameter,
                     .is_declared = visible.is_declared});
    if (!visible.is_declared) continue;
    int last_lane = -1;
    std::pair<int, std::uint64_t> last;
    for_lanes(present, [&](int lane) {
      const int slot = slot_in_lane(*this, visible, row, lane);
      const NodeId node = current_value(*this, slot, row, lane);
      if (node == 0) return;
      if (graph[node].row == row && graph[node].site >= 0) made.assigned |= lane_bit(lane);
      const std::pair value(slot, graph.bits(node, lane));
      std::string& text = made.values[lane];
      if (last_lane >= 0 && value == last) {
        text = made.values[last_lane];
        return;
      }
      text = slot_text(slots[slot], value.second, scope);
      if (slots[slot].variable->is_reference && text.starts_with('&')) text.erase(0, 1);
      last = value;
      last_lane = lane;
    });
  }
  return found;
}

std::vector<int> WalkRecord::assigning_rows(int row, std::string_view name, int lane) const {
  std::vector<int> found;
  for (const NodeId node :
       assignments_around(*this, find_slot(*this, row, name, lane), row, lane)) {
    const int at = graph[node].row;
    if (at >= 0 && at < std::ssize(rows) && (found.empty() || found.back() != at))
      found.push_back(at);
  }
  return found;
}

std::vector<Assignment> WalkRecord::history(int row, std::string_view name, int lane,
                                            int most) const {
  const int slot = find_slot(*this, row, name, lane);
  std::vector<Assignment> found;
  if (slot < 0) return found;
  const NodeId held = graph.at(slots[slot].nodes_at(row), lane);
  const std::vector<NodeId> nodes = assignments_around(*this, slot, row, lane);
  for (auto node = std::find(nodes.rbegin(), nodes.rend(), held);
       node != nodes.rend() && std::ssize(found) < most; ++node)
    found.push_back(describe(*node, lane));
  return found;
}

std::vector<Term> WalkRecord::inputs(int row, std::string_view name, int lane) const {
  const int slot = find_slot(*this, row, name, lane);
  std::vector<Term> found;
  if (slot < 0) return found;
  const ExpressionWriter writer(*this, details[row].scope);
  std::set<std::pair<std::string, std::string>> seen;
  for (const ValueBytes& bytes :
       inputs_of(*this, graph.at(slots[slot].nodes_at(row), lane), lane)) {
    Term term = writer.term_of(bytes);
    if (seen.emplace(term.name, term.value).second) found.push_back(std::move(term));
  }
  return found;
}

}  // namespace warpwalk::ptx::walk
