// Reads the locations and types of variables from DWARF.
#include "gpu/capture/host/variables.hpp"

#include <dwarf.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "gpu/capture/host/debug_file.hpp"

namespace warpwalk::host {
namespace {

/// Without typedefs and qualifiers. `nullopt` for void.
std::optional<Dwarf_Die> type_of(Dwarf_Die die) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (dwarf_formref_die(dwarf_attr_integrate(&die, DW_AT_type, &attribute), &type) == nullptr ||
      dwarf_peel_type(&type, &type) != 0)
    return std::nullopt;
  return type;
}

std::string_view name_of(Dwarf_Die die) {
  const char* name = dwarf_diename(&die);
  return name != nullptr ? name : "";
}

std::optional<Dwarf_Word> constant_of(Dwarf_Die die, int name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  if (dwarf_formudata(dwarf_attr(&die, name, &attribute), &value) != 0) return std::nullopt;
  return value;
}

/// 0 if it is not known.
Dwarf_Word bytes_of(Dwarf_Die type) {
  Dwarf_Word size = 0;
  return dwarf_aggregate_size(&type, &size) == 0 ? size : 0;
}

bool is_struct(Dwarf_Die type) {
  const int tag = dwarf_tag(&type);
  return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

std::string dtype_of(std::optional<Dwarf_Die> type) {
  while (type && dwarf_tag(&*type) == DW_TAG_array_type) type = type_of(*type);
  if (!type) return "";
  if (name_of(*type) == "__half") return "<f2";
  if (dwarf_tag(&*type) != DW_TAG_base_type) return "";
  const Dwarf_Word size = bytes_of(*type);
  const auto spelled = [&](char kind) {
    return size > 8 ? "" : fmt::format("{}{}{}", size == 1 ? '|' : '<', kind, size);
  };
  switch (constant_of(*type, DW_AT_encoding).value_or(0)) {
    case DW_ATE_float:
      return spelled('f');
    case DW_ATE_boolean:
      return spelled('b');
    case DW_ATE_signed:
    case DW_ATE_signed_char:
      return spelled('i');
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
      return spelled('u');
    default:
      return "";
  }
}

/// The expression of an attribute at `pc`, if it has only one operation.
const Dwarf_Op* operation_at(Dwarf_Die die, int name, Dwarf_Addr pc) {
  Dwarf_Attribute attribute;
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  const int found =
      dwarf_getlocation_addr(dwarf_attr(&die, name, &attribute), pc, &steps, &count, 1);
  return found == 1 && count == 1 ? steps : nullptr;
}

std::optional<std::uintptr_t> register_value(const Frame& frame, int number) {
  if (number == frame_pointer_register) return frame.frame_pointer;
  if (number == stack_pointer_register) return frame.stack_pointer;
  return std::nullopt;
}

std::optional<std::uintptr_t> frame_base(Dwarf_Die function, Dwarf_Addr pc, const Frame& frame) {
  const Dwarf_Op* base = operation_at(function, DW_AT_frame_base, pc);
  if (base == nullptr) return std::nullopt;
  if (base->atom != DW_OP_call_frame_cfa) return register_value(frame, base->atom - DW_OP_reg0);
  return frame.call_frame != 0 ? std::optional(frame.call_frame) : std::nullopt;
}

/// A library's private members, as the array within std::array, are left out of a name.
std::string member_name(const std::string& owner, std::string_view member) {
  if (member.empty() || member.starts_with("_M_") || member.starts_with("__")) return owner;
  return owner == "this" ? std::string(member) : fmt::format("{}.{}", owner, member);
}

std::optional<Object> element_at(const Object& array, std::uintptr_t address) {
  const std::optional<Dwarf_Die> type = type_of(array.type);
  const Dwarf_Word size = type ? bytes_of(*type) : 0;
  if (size == 0) return std::nullopt;
  const Dwarf_Word flat = (address - array.address) / size;
  std::vector<Dwarf_Die> dimensions = children_of(array.type);
  std::string indices;
  Dwarf_Word rest = flat;
  for (; dimensions.size() > 1; dimensions.pop_back()) {
    const Dwarf_Word length =
        constant_of(dimensions.back(), DW_AT_count)
            .value_or(constant_of(dimensions.back(), DW_AT_upper_bound).value_or(0) + 1);
    if (length == 0) return std::nullopt;
    indices.insert(0, fmt::format("[{}]", rest % length));
    rest /= length;
  }
  return Object{fmt::format("{}[{}]{}", array.name, rest, indices), *type,
                array.address + flat * size};
}

/// Descends through members and elements to a part that lies at `address` and has a wanted type.
std::optional<Object> part_at(Object object, std::uintptr_t address, bool (*is_wanted)(Dwarf_Die)) {
  if (address - object.address >= bytes_of(object.type)) return std::nullopt;
  if (address == object.address && is_wanted(object.type)) return object;
  if (dwarf_tag(&object.type) == DW_TAG_array_type) {
    const std::optional<Object> element = element_at(object, address);
    return element ? part_at(*element, address, is_wanted) : std::nullopt;
  }
  if (!is_struct(object.type)) return std::nullopt;
  for (Dwarf_Die& member : children_of(object.type)) {
    const int tag = dwarf_tag(&member);
    if (tag != DW_TAG_member && tag != DW_TAG_inheritance) continue;
    const auto type = type_of(member);
    const auto offset = constant_of(member, DW_AT_data_member_location);
    if (!type || (!offset && dwarf_tag(&object.type) != DW_TAG_union_type)) continue;
    const Object part{member_name(object.name, name_of(member)), *type,
                      object.address + offset.value_or(0)};
    if (auto found = part_at(part, address, is_wanted)) return found;
  }
  return std::nullopt;
}

}

std::optional<Object> object_of(Dwarf_Die variable, std::uintptr_t address) {
  const std::optional<Dwarf_Die> type = type_of(variable);
  if (!type || name_of(variable).empty()) return std::nullopt;
  return Object{std::string(name_of(variable)), *type, address};
}

std::vector<Object> locals_of(const std::vector<Dwarf_Die>& scopes, Dwarf_Addr pc,
                              const Frame& frame) {
  if (scopes.empty()) return {};
  const std::optional<std::uintptr_t> base = frame_base(scopes.front(), pc, frame);
  std::vector<Object> locals;
  for (const Dwarf_Die& scope : scopes) {
    for (Dwarf_Die& die : children_of(scope)) {
      if (dwarf_tag(&die) != DW_TAG_variable && dwarf_tag(&die) != DW_TAG_formal_parameter)
        continue;
      const Dwarf_Op* location = operation_at(die, DW_AT_location, pc);
      if (location == nullptr) continue;
      const auto origin = location->atom == DW_OP_fbreg
                              ? base
                              : register_value(frame, location->atom - DW_OP_breg0);
      if (!origin) continue;
      if (auto local = object_of(die, *origin + location->number))
        dwarf_decl_line(&die, &locals.emplace_back(*local).line);
    }
  }
  std::ranges::reverse(locals);
  return locals;
}

std::optional<Object> target_of(const Object& pointer) {
  Dwarf_Die type = pointer.type;
  if (dwarf_tag(&type) != DW_TAG_pointer_type && dwarf_tag(&type) != DW_TAG_reference_type)
    return std::nullopt;
  const std::optional<Dwarf_Die> target = type_of(type);
  if (!target || !is_struct(*target)) return std::nullopt;
  std::uintptr_t address = 0;
  std::memcpy(&address, reinterpret_cast<const void*>(pointer.address), sizeof address);
  return Object{pointer.name, *target, address};
}

std::optional<PointerVariable> pointer_within(const Object& object, std::uintptr_t address) {
  const auto found = part_at(
      object, address, [](Dwarf_Die type) { return dwarf_tag(&type) == DW_TAG_pointer_type; });
  if (!found) return std::nullopt;
  return PointerVariable{found->name, dtype_of(type_of(found->type))};
}

std::optional<PointerVariable> vector_within(const Object& object, std::uintptr_t address) {
  const auto found = part_at(
      object, address, [](Dwarf_Die type) { return name_of(type).starts_with("device_vector<"); });
  if (!found) return std::nullopt;
  for (Dwarf_Die& child : children_of(found->type)) {
    if (dwarf_tag(&child) == DW_TAG_template_type_parameter)
      return PointerVariable{found->name, dtype_of(type_of(child))};
  }
  return PointerVariable{found->name, ""};
}

}
