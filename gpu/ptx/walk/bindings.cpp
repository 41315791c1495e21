// nvcc's location lists go by position in the text, so a range says nothing of the lanes that jump
// into it. Only its start is used, as an assignment by the lanes that pass there.
#include "gpu/ptx/walk/bindings.hpp"

#include <algorithm>
#include <set>

namespace warpwalk::ptx::walk {
namespace {

class VariableBinder {
 public:
  VariableBinder(const Kernel& kernel, const Routine& routine, const Listing& listing,
                 RoutineCode& code, std::span<Site> sites)
      : kernel_(kernel), routine_(routine), listing_(listing), code_(code), sites_(sites) {
    for (const Listing::Statement& statement : listing.statements) {
      const std::vector<std::string_view> names = written_registers(statement.text);
      const int pc = statement.end_pc - 1;
      for (int output = 0; output < std::min<int>(kernel.code[pc].output_count, names.size());
           ++output)
        writes_[names[output]].push_back({pc, output});
    }
    for (const auto& [name, label] : listing.labels) {
      if (label.is_target) target_lines_[label.pc].insert(label.line);
    }
  }

  void bind() {
    const auto is_passed = [](const RoutineCode::Variable& variable) {
      return variable.scope == 0 && variable.is_parameter;
    };
    const bool has_all_parameters = std::ranges::count_if(code_.variables, is_passed) ==
                                    std::ssize(routine_.function->parameters);
    int position = 0;
    for (int index = 0; index < std::ssize(code_.variables); ++index) {
      RoutineCode::Variable& variable = code_.variables[index];
      // clang gives no location for a struct that it leaves where it was passed.
      if (is_passed(variable) && has_all_parameters) {
        const Variable& passed = routine_.function->parameters[position++];
        if (!variable.has_location && passed.type == Type::b8 && passed.size == variable.size)
          variable.symbol = passed.name;
      }
      if (!variable.symbol.empty()) place_in_memory(variable);
      if (variable.parts.size() != 1) continue;
      for (std::size_t range = 0; range < variable.ranges.size(); ++range) bind_range(index, range);
    }
  }

 private:
  struct Write {
    int pc;
    int output;
  };

  Site& site(int pc) { return sites_[pc - routine_.begin]; }

  void place_in_memory(RoutineCode::Variable& variable) {
    const Function& function = *routine_.function;
    const auto offset = static_cast<std::uint32_t>(variable.offset);
    for (std::size_t index = 0; index < function.parameters.size(); ++index) {
      if (function.parameters[index].name != variable.symbol) continue;
      if (offset + variable.size > function.parameters[index].size) return;
      if (function.is_kernel) {
        variable.in_launch = kernel_.parameters[index].offset + offset;
      } else {
        variable.in_frame = code_.passed[function.results.size() + index] + offset;
      }
      return;
    }
    const auto [depot, is_new] = depots_.try_emplace(variable.symbol);
    if (is_new) depot->second = find_depot(variable.symbol);
    if (depot->second && *depot->second + offset + variable.size <= routine_.local_bytes)
      variable.in_frame = *depot->second + offset;
  }

  /// The prologue takes the address of the array that holds the local variables.
  std::optional<std::uint32_t> find_depot(const std::string& symbol) const {
    for (const Listing::Statement& statement : listing_.statements) {
      const Instruction& first = kernel_.code[statement.first_pc];
      if (first.op == Op::query && first.in_frame && statement.text.ends_with(" " + symbol + ";"))
        return static_cast<std::uint32_t>(first.immediate);
    }
    return std::nullopt;
  }

  /// Gives it a number, so that its value is kept even after its row is used again.
  int name_register(std::string_view name) {
    const auto found = writes_.find(name);
    if (found == writes_.end()) return -1;
    const Write first = found->second.front();
    if (site(first.pc).named_registers[first.output] < 0) {
      for (const Write write : found->second)
        site(write.pc).named_registers[write.output] = code_.named_registers;
      ++code_.named_registers;
    }
    return site(first.pc).named_registers[first.output];
  }

  void bind_range(int index, std::size_t number) {
    RoutineCode::Variable& variable = code_.variables[index];
    const LocationRange& range = variable.ranges[number];
    const Binding binding{index, name_register(range.in_register), range.constant};
    const std::span<const Write> writes =
        binding.named_register < 0 ? std::span<const Write>() : writes_.at(range.in_register);
    if (range.begin.empty()) {
      variable.constant = range.constant;
      for (const Write write : writes) site(write.pc).after.push_back(binding);
      return;
    }
    const Listing::Label* begin = listing_.label(range.begin);
    const Listing::Label* end = listing_.label(range.end);
    if (begin == nullptr || end == nullptr) return;
    // A parameter's range starts before its register is loaded.
    if (writes.size() == 1 && writes[0].pc >= begin->pc && writes[0].pc < end->pc) {
      site(writes[0].pc).after.push_back(binding);
    } else {
      bind_at(*begin, binding);
    }
    // A gap is a value that has no location, unless the register has only been used again.
    const bool is_followed =
        number + 1 < variable.ranges.size() && variable.ranges[number + 1].begin == range.end;
    const bool is_reused = std::ranges::count(writes, end->pc - 1, &Write::pc) > 0;
    if (!is_followed && !is_reused && end->pc < routine_.end - 1 &&
        is_within(site(end->pc).scope, variable.scope))
      bind_at(*end, {index});
  }

  bool is_within(int scope, int outer) const {
    while (scope > outer) scope = code_.scopes[scope].parent;
    return scope == outer;
  }

  void bind_at(const Listing::Label& label, const Binding& binding) {
    const auto targets = target_lines_.find(label.pc);
    const bool is_target = targets != target_lines_.end();
    const bool follows_control =
        label.pc == routine_.begin || kernel_.code[label.pc - 1].op >= Op::branch;
    if (is_target ? *targets->second.rbegin() <= label.line : follows_control) {
      site(label.pc).before.push_back(binding);
    } else if (!follows_control) {
      site(label.pc - 1).after.push_back(binding);
    }
  }

  const Kernel& kernel_;
  const Routine& routine_;
  const Listing& listing_;
  RoutineCode& code_;
  std::span<Site> sites_;
  std::map<std::string_view, std::vector<Write>> writes_;  ///< By register.
  std::map<int, std::set<int>> target_lines_;              ///< Of the labels of branches, by pc.
  std::map<std::string, std::optional<std::uint32_t>> depots_;
};

}  // namespace

void bind_variables(const Kernel& kernel, const Routine& routine, const Listing& listing,
                    RoutineCode& code, std::span<Site> sites) {
  if (!code.variables.empty()) VariableBinder(kernel, routine, listing, code, sites).bind();
}

}  // namespace warpwalk::ptx::walk
