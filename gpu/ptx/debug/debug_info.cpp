// Finds the entries of the module's variables and kernels.
#include "gpu/ptx/debug_info.hpp"

#include <dwarf.h>

#include <algorithm>

#include "gpu/ptx/debug/names.hpp"
#include "gpu/ptx/debug/scope_reader.hpp"

namespace warpwalk::ptx {
namespace {

/// Null if the module does not have it.
const Function* function_of(const Module& module, DebugEntry subprogram) {
  std::string_view name = subprogram.text(DW_AT_MIPS_linkage_name);
  if (name.empty()) name = subprogram.text(DW_AT_linkage_name);
  if (name.empty()) name = subprogram.text(DW_AT_name);
  return module.find_function(name);
}

std::vector<PointerArgument> pointers_of(const Function& kernel, DebugEntry subprogram,
                                         TypeReader& types) {
  std::vector<DebugEntry> parameters = subprogram.children();
  std::erase_if(parameters,
                [](DebugEntry entry) { return entry.tag() != DW_TAG_formal_parameter; });
  // They are matched by position, which is only safe if none is left out.
  if (parameters.size() != kernel.parameters.size()) return {};
  std::vector<PointerArgument> pointers;
  for (int index = 0; index < std::ssize(parameters); ++index) {
    for (PointerArgument& pointer : types.pointers_in(parameters[index], index)) {
      if (pointer.offset + sizeof(std::uint64_t) <= kernel.parameters[index].size)
        pointers.push_back(std::move(pointer));
    }
  }
  return pointers;
}

/// The PTX variable that the entry describes as a whole, or nothing for a local variable.
std::string_view symbol_of(DebugEntry variable) {
  constexpr std::uint64_t local_class = 6;
  constexpr std::uint64_t parameter_class = 7;
  const auto location = variable.attribute(DW_AT_location);
  const auto address_class = variable.number(DW_AT_address_class);
  if (!location || location->kind != DebugAttribute::Kind::block ||
      location->bytes.size() != 1 + sizeof(std::uint64_t) || address_class == local_class ||
      address_class == parameter_class)
    return {};
  return location->symbol;
}

}  // namespace

DebugInfo::DebugInfo(const Module& module) {
  const DebugEntries entries(module);
  TypeReader types(entries);
  ScopeReader scopes(module, entries);
  for (int index = 0; index < entries.size(); ++index) {
    const DebugEntry entry = entries[index];
    if (entry.tag() == DW_TAG_subprogram) {
      const Function* function = function_of(module, entry);
      if (function == nullptr) continue;
      if (entry.attribute(DW_AT_low_pc) && !scopes_.contains(function->name))
        scopes_.emplace(function->name, scopes.read(entry));
      if (!function->is_kernel) continue;
      std::vector<PointerArgument>& pointers = pointers_[std::string(function->name)];
      if (pointers.empty()) pointers = pointers_of(*function, entry, types);
    } else if (entry.tag() == DW_TAG_variable) {
      const std::string_view symbol = symbol_of(entry);
      if (symbol.empty()) continue;
      if (std::optional<DataType> type = types.data_type(entry.reference(DW_AT_type)))
        variables_.emplace(symbol, NamedData{declared_name(entry), std::move(*type)});
    }
  }
}

const NamedData* DebugInfo::variable(std::string_view symbol) const {
  const auto found = variables_.find(symbol);
  return found == variables_.end() ? nullptr : &found->second;
}

std::span<const SourceScope> DebugInfo::scopes(std::string_view function) const {
  const auto found = scopes_.find(function);
  return found == scopes_.end() ? std::span<const SourceScope>() : found->second;
}

std::vector<PointerArgument> DebugInfo::pointers(std::string_view kernel) const {
  const auto found = pointers_.find(kernel);
  return found == pointers_.end() ? std::vector<PointerArgument>() : found->second;
}

}  // namespace warpwalk::ptx
