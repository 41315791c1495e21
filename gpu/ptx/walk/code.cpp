// Joins a routine's instructions with its text, its debug information and its source lines.
#include "gpu/ptx/walk/code.hpp"

#include <algorithm>
#include <cctype>

#include "gpu/ptx/debug/names.hpp"
#include "gpu/ptx/parse/declaration.hpp"
#include "gpu/ptx/walk/bindings.hpp"
#include "gpu/ptx/walk/dropped_assignments.hpp"

namespace warpwalk::ptx::walk {
namespace {

bool is_name_character(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool has_any_word(std::string_view source, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return has_word(source, word); });
}

/// Gives each site its innermost scope, and a library's inlined code the line that calls it.
void assign_scopes(const Listing& listing, const RoutineCode& code, std::span<Site> sites) {
  for (int index = 0; index < std::ssize(code.scopes); ++index) {
    const SourceScope& scope = code.scopes[index];
    std::span<Site> range = sites;
    if (index > 0) {
      const Listing::Label* begin = listing.label(scope.begin);
      const Listing::Label* end = listing.label(scope.end);
      if (begin == nullptr || end == nullptr || end->pc < begin->pc) continue;
      range = sites.subspan(begin->pc - code.first_pc, end->pc - begin->pc);
    }
    for (Site& site : range) {
      if (!scope.is_system) {
        site.scope = index;
      } else if (scope.call.line > 0 && site.is_library) {
        site.place = scope.call;
      }
    }
  }
}

/// A loop is the text from the target of a backward branch to the last such branch.
void find_loops(RoutineCode& code, std::span<Site> sites) {
  std::map<int, int> ends;
  for (int index = 0; index < std::ssize(sites); ++index) {
    const Instruction& instruction = sites[index].instruction;
    const int pc = code.first_pc + index;
    if (instruction.join >= 0) sites[instruction.join - code.first_pc].is_join = true;
    if (instruction.op == Op::branch && instruction.target <= pc &&
        !(sites[index].is_library && sites[instruction.target - code.first_pc].is_library))
      ends[instruction.target] = pc + 1;
  }
  int open = -1;
  for (int index = 0; index < std::ssize(sites); ++index) {
    const int pc = code.first_pc + index;
    while (open >= 0 && code.loops[open].end <= pc) open = code.loops[open].parent;
    if (const auto found = ends.find(pc); found != ends.end()) {
      for (int outer = open; outer >= 0 && code.loops[outer].end < found->second;
           outer = code.loops[outer].parent)
        code.loops[outer].end = found->second;
      code.loops.push_back({pc, found->second, open});
      open = static_cast<int>(code.loops.size()) - 1;
    }
    sites[index].loop = open;
  }
}

/// `has_inherited_line` is for code that lanes jump to, and that has the line of the code above it.
void classify(Site& site, std::string_view statement, bool has_inherited_line, bool has_variables) {
  const Instruction& instruction = site.instruction;
  const Op op = instruction.op;
  if (site.is_library || !site.has_own_line) return;
  // nvcc converts a function's result after all its returns have met.
  if (has_inherited_line && (op == Op::select || op == Op::resize)) return;
  const bool chooses = (op == Op::branch && instruction.guard.exists()) || op == Op::jump ||
                       (op == Op::exit && instruction.guard.exists()) || op == Op::select;
  // nvcc tests `this` in each member function, and a library's inlined code may have no line.
  site.is_condition =
      chooses && (site.source.empty() ||
                  has_any_word(site.source, {"if", "while", "for", "switch", "assert", "?", "&&",
                                             "||", "==", "!=", " < ", " > ", "<=", ">="}));
  site.is_on_return = !has_inherited_line && has_word(site.source, "return");
  const bool only_moves = op == Op::copy || op == Op::cast_address || op == Op::branch ||
                          op == Op::exit || instruction.in_frame ||
                          instruction.space == Space::parameter ||
                          statement.find("%SP") != std::string_view::npos;
  // Lines may share arithmetic, which then has the line of any of them.
  const bool only_prepares =
      has_variables && op != Op::compare && (is_arithmetic(op) || op == Op::load);
  site.opens_row =
      site.is_condition || !(only_moves || only_prepares) ||
      (!has_inherited_line && has_any_word(site.source, {"return", "break", "continue", "goto"}));
}

/// The debug information has `auto [low, high]` only as a struct with no name.
void name_structured_binding(RoutineCode::Variable& variable, std::string_view source) {
  const std::size_t keyword = source.find("auto [");
  if (keyword == std::string_view::npos) return;
  std::vector<std::string> names(1);
  for (const char letter : source.substr(keyword + 6, source.find(']', keyword) - keyword - 6)) {
    if (letter == ',') names.emplace_back();
    if (is_name_character(letter)) names.back() += letter;
  }
  if (names.size() != variable.parts.size() || variable.is_reference) return;
  for (std::size_t part = 0; part < names.size(); ++part) variable.parts[part].suffix = names[part];
  variable.is_named_by_parts = true;
}

void fill_listing(const Listing& listing, RoutineCode& code, std::span<Site> sites) {
  std::map<int, std::string_view> labels;
  for (const auto& [name, label] : listing.labels) {
    if (label.is_target) labels[label.line] = name;
  }
  Place last_place;
  bool has_inherited_line = false;
  for (const Listing::Statement& statement : listing.statements) {
    const std::span<Site> own =
        sites.subspan(statement.first_pc - code.first_pc, statement.end_pc - statement.first_pc);
    for (; !labels.empty() && labels.begin()->first < statement.line;
         labels.erase(labels.begin())) {
      code.listing.push_back({labels.begin()->first, std::string(labels.begin()->second) + ":",
                              own.front().place, false});
      has_inherited_line = true;
    }
    if (std::exchange(last_place, own.front().place) != own.front().place)
      has_inherited_line = false;
    for (Site& site : own) {
      site.statement = static_cast<int>(code.listing.size());
      site.column = statement.column;
      site.has_own_line = statement.has_line && (statement.column > 0 || !code.has_debug_info) &&
                          site.place.line > 0;
      if (is_arithmetic(site.instruction.op)) site.operation = operation_name(statement.text);
      classify(site, statement.text, has_inherited_line, code.has_debug_info);
    }
    code.listing.push_back({statement.line, statement.text, own.front().place, false});
  }
}

std::vector<std::uint32_t> passed_offsets(const Function& function) {
  std::vector<std::uint32_t> offsets;
  std::uint64_t end = 0;
  for (const auto* list : {&function.results, &function.parameters}) {
    for (const Variable& variable : *list) {
      offsets.push_back(static_cast<std::uint32_t>(aligned(end, std::max(variable.alignment, 4U))));
      end = offsets.back() + variable.size;
    }
  }
  return offsets;
}

}  // namespace

std::size_t find_word(std::string_view source, std::string_view word, std::size_t from) {
  for (std::size_t at = source.find(word, from); at != std::string_view::npos;
       at = source.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if (!is_name_character(word[0]) || ((at == 0 || !is_name_character(source[at - 1])) &&
                                        (end == source.size() || !is_name_character(source[end]))))
      return at;
  }
  return std::string_view::npos;
}

bool has_word(std::string_view source, std::string_view word) {
  return find_word(source.substr(0, source.find("//")), word) != std::string_view::npos;
}

WalkCode::WalkCode(const Kernel& kernel)
    : routines_(kernel.routines.size()),
      has_lines_(std::ranges::any_of(
          kernel.code, [](const Instruction& instruction) { return instruction.place.line > 0; })) {
}

std::string_view WalkCode::source(Place place) const {
  const auto found = sources_.find({place.file, place.line});
  return found == sources_.end() ? std::string_view() : found->second;
}

const RoutineCode& WalkCode::add(const Kernel& kernel, int index, const DebugInfo* debug,
                                 std::span<const SourceFile* const> files) {
  RoutineCode& code = routines_[index];
  if (!code.scopes.empty()) return code;
  const Routine& routine = kernel.routines[index];
  const auto keep_source = [&](Place place) {
    const auto file = std::ranges::find(files, place.file, &SourceFile::id);
    if (file != files.end())
      sources_.try_emplace({place.file, place.line}, (*file)->line(place.line));
    return source(place);
  };

  std::vector<Site> sites;
  for (int pc = routine.begin; pc < routine.end; ++pc) {
    const Instruction& instruction = kernel.code[pc];
    sites.push_back({.instruction = instruction,
                     .place = instruction.place,
                     .is_library = has_lines_ && instruction.in_library});
  }
  code.first_site = static_cast<int>(sites_.size());
  code.first_pc = routine.begin;
  code.passed = passed_offsets(*routine.function);
  for (const Variable& parameter : routine.function->parameters)
    code.takes_struct.push_back(parameter.type == Type::b8);
  const std::span<const SourceScope> scopes =
      debug == nullptr ? std::span<const SourceScope>() : debug->scopes(routine.function->name);
  code.scopes.assign(scopes.begin(), scopes.end());
  code.has_debug_info = !scopes.empty();
  if (scopes.empty()) {
    const auto has_line = [](const Site& site) { return site.place.line > 0; };
    code.scopes.push_back({.function = function_name(routine.function->name),
                           .is_system = std::ranges::none_of(sites, has_line)});
  }
  if (!has_lines_) code.scopes[0].is_system = false;
  code.name = code.scopes[0].function;

  const Listing listing(kernel, routine);
  assign_scopes(listing, code, sites);
  for (Site& site : sites) site.source = keep_source(site.place);
  fill_listing(listing, code, sites);
  find_loops(code, sites);
  for (int scope = 0; scope < std::ssize(code.scopes); ++scope) {
    for (SourceVariable& variable : std::exchange(code.scopes[scope].variables, {})) {
      code.variables.push_back({std::move(variable), scope});
      RoutineCode::Variable& added = code.variables.back();
      if (added.name.empty()) name_structured_binding(added, keep_source(added.declared));
    }
  }
  bind_variables(kernel, routine, listing, code, sites);
  find_dropped_assignments(code, sites, files);
  std::ranges::move(sites, std::back_inserter(sites_));
  return code;
}

}  // namespace warpwalk::ptx::walk
