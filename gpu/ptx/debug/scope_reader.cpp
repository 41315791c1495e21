// Decodes the locations that nvcc and clang give to local variables.
#include "gpu/ptx/debug/scope_reader.hpp"

#include <dwarf.h>

#include <algorithm>
#include <climits>

#include "gpu/device/watch.hpp"
#include "gpu/ptx/debug/names.hpp"

namespace warpwalk::ptx {
namespace {

constexpr int deepest_scope = 200;
constexpr std::uint64_t local_address_class = 6;
constexpr std::uint64_t parameter_address_class = 7;

std::string label_of(DebugEntry entry, int attribute) {
  const auto found = entry.attribute(attribute);
  return found ? std::string(found->symbol) : "";
}

/// A register's number is its name in ASCII, with the first letter highest.
LocationRange register_or_constant(std::string_view expression) {
  DwarfCursor cursor(expression, 0);
  const std::uint64_t operation = cursor.fixed(1);
  LocationRange found;
  if (operation == DW_OP_regx) {
    for (std::uint64_t letters = cursor.unsigned_leb(); letters != 0; letters >>= 8)
      found.in_register.insert(found.in_register.begin(), static_cast<char>(letters));
  } else if (operation == DW_OP_constu || operation == DW_OP_consts) {
    found.constant = operation == DW_OP_constu ? cursor.unsigned_leb() : cursor.signed_leb();
    if (cursor.has_more() && cursor.fixed(1) != DW_OP_stack_value) return {};
  }
  return cursor.failed() || cursor.has_more() ? LocationRange() : found;
}

void read_address(const DebugAttribute& location, SourceVariable& variable) {
  DwarfCursor cursor(location.bytes, 1);
  std::uint64_t offset = cursor.fixed(8);
  if (cursor.has_more() && cursor.fixed(1) != DW_OP_plus_uconst) return;
  if (cursor.has_more()) offset += cursor.unsigned_leb();
  if (cursor.failed() || cursor.has_more() || offset > INT_MAX) return;
  variable.symbol = location.symbol;
  variable.offset = offset;
}

}  // namespace

ScopeReader::ScopeReader(const Module& module, const DebugEntries& entries)
    : types_(entries),
      locations_(module.section(".debug_loc")),
      ranges_left_(std::ssize(locations_.bytes)) {
  for (const auto& [number, path] : module.files()) {
    if (!is_system_file(path)) user_files_[number] = file_id(path.c_str());
  }
}

Place ScopeReader::place_of(DebugEntry entry, int file_attribute, int line_attribute) const {
  const auto file = user_files_.find(entry.number(file_attribute).value_or(0));
  const std::uint64_t line = entry.number(line_attribute).value_or(0);
  if (file == user_files_.end() || line > INT_MAX) return {};
  return {file->second, static_cast<int>(line)};
}

std::vector<SourceScope> ScopeReader::read(DebugEntry subprogram) {
  std::vector<SourceScope> scopes;
  read_scope(subprogram, -1, 0, scopes);
  if (std::ranges::all_of(scopes, &SourceScope::is_system)) scopes.resize(1);
  return scopes;
}

void ScopeReader::read_scope(DebugEntry entry, int parent, int depth,
                             std::vector<SourceScope>& scopes) {
  SourceScope scope{parent, label_of(entry, DW_AT_low_pc), label_of(entry, DW_AT_high_pc)};
  if (entry.tag() == DW_TAG_lexical_block) {
    scope.is_system = scopes[parent].is_system;
  } else {
    scope.function = function_name(entry.text(DW_AT_name));
    scope.is_system = place_of(entry, DW_AT_decl_file, DW_AT_decl_line).line == 0;
    scope.call = place_of(entry, DW_AT_call_file, DW_AT_call_line);
  }
  const int index = static_cast<int>(scopes.size());
  scopes.push_back(std::move(scope));
  for (const DebugEntry child : entry.children()) {
    const int tag = child.tag();
    if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) {
      if (depth < deepest_scope) read_scope(child, index, depth + 1, scopes);
    } else if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
               !scopes[index].is_system) {
      if (std::optional<SourceVariable> variable = read_variable(child))
        scopes[index].variables.push_back(std::move(*variable));
    }
  }
}

std::optional<SourceVariable> ScopeReader::read_variable(DebugEntry entry) {
  SourceVariable variable{.name = declared_name(entry),
                          .declared = place_of(entry, DW_AT_decl_file, DW_AT_decl_line),
                          .is_parameter = entry.tag() == DW_TAG_formal_parameter};
  if (variable.name.starts_with("__")) variable.name.clear();
  const auto location = entry.attribute(DW_AT_location);
  variable.has_location = location.has_value();
  if (!location) {
    if (const auto value = entry.number(DW_AT_const_value))
      variable.ranges.push_back({.constant = value});
  } else if (location->kind == DebugAttribute::Kind::number) {
    variable.ranges = read_ranges(*location);
  } else if (location->symbol.empty()) {
    variable.ranges.push_back(register_or_constant(location->bytes));
  } else {
    const auto space = entry.number(DW_AT_address_class);
    if (space != local_address_class && space != parameter_address_class) return std::nullopt;
    read_address(*location, variable);
  }
  types_.describe_variable(entry.reference(DW_AT_type), variable);
  return variable;
}

std::vector<LocationRange> ScopeReader::read_ranges(const DebugAttribute& list) {
  const auto label = locations_.labels.find(list.symbol);
  DwarfCursor cursor(locations_.bytes,
                     list.number + (label == locations_.labels.end() ? 0 : label->second));
  std::vector<LocationRange> ranges;
  while (cursor.has_more() && ranges_left_-- > 0) {
    const std::string_view begin = locations_.symbol_at(cursor.offset());
    const std::string_view end = locations_.symbol_at(cursor.offset() + 8);
    cursor.block(16);
    if (begin.empty()) return ranges;
    LocationRange& range = ranges.emplace_back(register_or_constant(cursor.block(cursor.fixed(2))));
    range.begin = begin;
    range.end = end;
  }
  // A part of a list would leave out assignments.
  return {};
}

}  // namespace warpwalk::ptx
