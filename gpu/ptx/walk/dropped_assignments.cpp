// Reads the source only roughly. A wrong match hides a value, and can never show a wrong one.
#include "gpu/ptx/walk/dropped_assignments.hpp"

#include <algorithm>
#include <set>

namespace warpwalk::ptx::walk {
namespace {

bool assigns_to(std::string_view source, std::string_view name) {
  source = source.substr(0, source.find("//"));
  for (std::size_t at = find_word(source, name); at != std::string_view::npos;
       at = find_word(source, name, at + 1)) {
    const std::string_view before = source.substr(0, at);
    std::string_view after = source.substr(at + name.size());
    after.remove_prefix(std::min(after.find_first_not_of(" \t"), after.size()));
    if (before.ends_with('.') || before.ends_with("->")) continue;
    if (after.starts_with("++") || after.starts_with("--")) return true;
    if (before.ends_with('*') || after.starts_with('[') || after.starts_with("->")) continue;
    if (before.ends_with("++") || before.ends_with("--")) return true;
    const std::size_t equals = after.starts_with("<<") || after.starts_with(">>") ? 2
                               : after.find_first_of("+-*/%&|^") == 0             ? 1
                                                                                  : 0;
    after.remove_prefix(equals);
    if (after.starts_with('=') && !after.starts_with("==")) return true;
  }
  return false;
}

/// The line of the outermost loop around `line` that is below `above`, or else `line`.
int start_of_loops(const SourceFile& file, int line, int above) {
  std::size_t indent = file.line(line).find_first_not_of(" \t");
  for (int outer = line - 1; outer > above; --outer) {
    const std::string_view text = file.line(outer);
    const std::size_t own = text.find_first_not_of(" \t");
    if (own >= indent || text[own] == '#' || text[own] == '{') continue;
    indent = own;
    if (has_word(text, "for") || has_word(text, "while") || has_word(text, "do")) line = outer;
  }
  return line;
}

}  // namespace

void find_dropped_assignments(RoutineCode& code, std::span<const Site> sites,
                              std::span<const SourceFile* const> files) {
  std::set<std::pair<std::string_view, int>> assigned;
  std::vector<int> last_lines(code.scopes.size());
  for (const Site& site : sites) {
    for (const std::vector<Binding>* bindings : {&site.before, &site.after}) {
      for (const Binding& binding : *bindings)
        assigned.emplace(code.variables[binding.variable].name, site.place.line);
    }
    for (int scope = site.has_own_line ? site.scope : -1; scope >= 0;
         scope = code.scopes[scope].function.empty() ? code.scopes[scope].parent : -1)
      last_lines[scope] = std::max(last_lines[scope], site.place.line);
  }
  for (RoutineCode::Variable& variable : code.variables) {
    const auto found = std::ranges::find(files, variable.declared.file, &SourceFile::id);
    if (found == files.end() || variable.in_frame || variable.is_reference || variable.name.empty())
      continue;
    const SourceFile& file = **found;
    const int last = std::min(last_lines[variable.scope], static_cast<int>(file.lines.size()));
    for (int line = std::min(variable.declared.line, last) + 1; line <= last; ++line) {
      if (assigns_to(file.line(line), variable.name) && !assigned.contains({variable.name, line}))
        variable.dropped_lines.push_back(start_of_loops(file, line, variable.declared.line));
    }
  }
}

}  // namespace warpwalk::ptx::walk
