// Indexes a file's units, functions and variables by address. libdw's own look-ups need
// .debug_aranges, which clang omits, and miss functions in namespaces and in local classes.
#include "gpu/capture/host/debug_file.hpp"

#include <dwarf.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <optional>

namespace warpwalk::host {
namespace {

Dwarf_Word number_of(Dwarf_Die& die, int name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(&die, name, &attribute), &number);
  return number;
}

std::string absolute_path(Dwarf_Die& unit, const char* path) {
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  return std::filesystem::path(folder != nullptr ? folder : "") / path;
}

std::optional<Dwarf_Addr> fixed_address(Dwarf_Die& variable) {
  Dwarf_Attribute location;
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(&variable, DW_AT_location, &location), &steps, &count) != 0 ||
      count != 1)
    return std::nullopt;
  if (steps->atom == DW_OP_addr) return steps->number;
  Dwarf_Attribute indexed;
  Dwarf_Addr address = 0;
  if (steps->atom == DW_OP_addrx && dwarf_getlocation_attr(&location, steps, &indexed) == 0 &&
      dwarf_formaddr(&indexed, &address) == 0)
    return address;
  return std::nullopt;
}

}

std::vector<Dwarf_Die> children_of(Dwarf_Die parent) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child))
    children.push_back(child);
  return children;
}

DebugFile::DebugFile(const char* path) : descriptor_(open(path, O_RDONLY | O_CLOEXEC)) {
  if (descriptor_ >= 0) dwarf_ = dwarf_begin(descriptor_, DWARF_C_READ);
  if (dwarf_ == nullptr) return;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die die;
  while (dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &die, nullptr) == 0) {
    units_.emplace(dwarf_dieoffset(&die), Unit{die});
    add_ranges(die, unit_code_);
  }
}

DebugFile::~DebugFile() {
  dwarf_end(dwarf_);
  if (descriptor_ >= 0) close(descriptor_);
}

void DebugFile::add_ranges(Dwarf_Die die, CodeMap& map) {
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &begin, &end)) > 0;) {
    // The linker moves the code that it discards to address 0.
    if (begin != 0 && begin < end) map.emplace(begin, Code{end, die});
  }
}

Dwarf_Die* DebugFile::find_code(CodeMap& map, Dwarf_Addr pc) {
  auto found = map.upper_bound(pc);
  if (found == map.begin()) return nullptr;
  --found;
  return pc < found->second.end ? &found->second.die : nullptr;
}

void DebugFile::index(Unit& unit) {
  if (unit.is_indexed) return;
  unit.is_indexed = true;
  index_children(unit.die);
}

void DebugFile::index_children(Dwarf_Die parent) {
  for (Dwarf_Die& die : children_of(parent)) {
    switch (dwarf_tag(&die)) {
      case DW_TAG_variable:
        if (const auto address = fixed_address(die)) variables_.emplace(*address, die);
        break;
      case DW_TAG_subprogram:
        if (dwarf_hasattr(&die, DW_AT_declaration) != 0) break;
        add_ranges(die, functions_);
        [[fallthrough]];
      case DW_TAG_namespace:
      case DW_TAG_lexical_block:
      case DW_TAG_class_type:
      case DW_TAG_structure_type:
        index_children(die);
        break;
      default:
        break;
    }
  }
}

std::vector<Dwarf_Die> DebugFile::scopes_at(Dwarf_Addr pc) {
  Dwarf_Die* unit = find_code(unit_code_, pc);
  if (unit == nullptr) return {};
  index(units_.at(dwarf_dieoffset(unit)));
  const Dwarf_Die* function = find_code(functions_, pc);
  if (function == nullptr) return {};
  std::vector<Dwarf_Die> scopes = {*function};
  for (;;) {
    std::vector<Dwarf_Die> inner = children_of(scopes.back());
    const auto found =
        std::ranges::find_if(inner, [&](Dwarf_Die& die) { return dwarf_haspc(&die, pc) > 0; });
    if (found == inner.end()) return scopes;
    scopes.push_back(*found);
  }
}

std::vector<SourceLine> DebugFile::lines_at(Dwarf_Addr pc) {
  Dwarf_Die* unit = find_code(unit_code_, pc);
  if (unit == nullptr) return {};
  std::vector<SourceLine> lines;
  const auto add = [&](const char* path, int line) {
    if (path != nullptr && line > 0) lines.push_back({absolute_path(*unit, path), line});
  };
  if (Dwarf_Line* row = dwarf_getsrc_die(unit, pc)) {
    int line = 0;
    dwarf_lineno(row, &line);
    add(dwarf_linesrc(row, nullptr, nullptr), line);
  }
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(unit, &files, nullptr) != 0) return lines;
  std::vector<Dwarf_Die> scopes = scopes_at(pc);
  std::ranges::reverse(scopes);
  for (Dwarf_Die& scope : scopes) {
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine) continue;
    add(dwarf_filesrc(files, number_of(scope, DW_AT_call_file), nullptr, nullptr),
        static_cast<int>(number_of(scope, DW_AT_call_line)));
  }
  return lines;
}

const std::pair<const Dwarf_Addr, Dwarf_Die>* DebugFile::variable_before(Dwarf_Addr address) {
  for (auto& [offset, unit] : units_) index(unit);
  const auto after = variables_.upper_bound(address);
  return after == variables_.begin() ? nullptr : &*std::prev(after);
}

}
