// Flattens structs and arrays into numbers at offsets.
#include "gpu/ptx/debug/data_types.hpp"

#include <dwarf.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <set>

#include "gpu/model/value.hpp"
#include "gpu/ptx/debug/names.hpp"

namespace warpwalk::ptx {
namespace {

constexpr int deepest_type = 64;
constexpr std::size_t most_leaves = 1024;
constexpr std::size_t most_variable_parts = 64;
constexpr std::uint64_t largest_type = std::uint64_t{1} << 40;
/// A struct that holds only a longer array than this is shown as that array.
constexpr std::int64_t longest_wrapped_array = 16;

struct BareType {
  DebugEntry entry;
  bool is_const = false;
  DebugEntry alias;  ///< The innermost typedef.
};

/// Looks through typedefs and qualifiers.
BareType bare(DebugEntry type) {
  BareType made{type};
  for (int depth = 0; depth < deepest_type; ++depth) {
    const int tag = made.entry.tag();
    if (tag != DW_TAG_typedef && tag != DW_TAG_const_type && tag != DW_TAG_volatile_type &&
        tag != DW_TAG_restrict_type && tag != DW_TAG_atomic_type)
      return made;
    if (tag == DW_TAG_const_type) made.is_const = true;
    if (tag == DW_TAG_typedef) made.alias = made.entry;
    made.entry = made.entry.reference(DW_AT_type);
  }
  return {};
}

DebugEntry bare_type_of(DebugEntry entry) { return bare(entry.reference(DW_AT_type)).entry; }

bool is_pointer(DebugEntry type) {
  return type.tag() == DW_TAG_pointer_type || type.tag() == DW_TAG_reference_type ||
         type.tag() == DW_TAG_rvalue_reference_type;
}

bool is_record(DebugEntry type) {
  return type.tag() == DW_TAG_structure_type || type.tag() == DW_TAG_class_type ||
         type.tag() == DW_TAG_union_type;
}

std::optional<Scalar> integer_of(std::uint64_t size, bool has_sign) {
  if (size == 1) return has_sign ? Scalar::i8 : Scalar::u8;
  if (size == 2) return has_sign ? Scalar::i16 : Scalar::u16;
  if (size == 4) return has_sign ? Scalar::i32 : Scalar::u32;
  if (size == 8) return has_sign ? Scalar::i64 : Scalar::u64;
  return std::nullopt;
}

bool is_character(DebugEntry type) {
  return type.tag() == DW_TAG_base_type && type.text(DW_AT_name) == "char";
}

/// `nullopt` unless a bare type is one number.
std::optional<Scalar> scalar_of_type(DebugEntry type) {
  if (is_pointer(type)) return Scalar::u64;
  const std::uint64_t size = type.number(DW_AT_byte_size).value_or(0);
  if (is_record(type)) {
    const std::string_view name = type.text(DW_AT_name);
    if (name == "__half" || name == "__half_raw") return Scalar::f16;
    if (name == "__nv_bfloat16" || name == "__nv_bfloat16_raw") return Scalar::bf16;
    return std::nullopt;
  }
  if (type.tag() == DW_TAG_enumeration_type) {
    // nvcc does not give the underlying type.
    const auto encoding = bare_type_of(type).number(DW_AT_encoding);
    return integer_of(
        size, encoding ? encoding == DW_ATE_signed || encoding == DW_ATE_signed_char : size >= 4);
  }
  if (type.tag() != DW_TAG_base_type) return std::nullopt;
  const std::uint64_t encoding = type.number(DW_AT_encoding).value_or(0);
  if (encoding == DW_ATE_boolean && size == 1) return Scalar::boolean;
  if (encoding != DW_ATE_float) {
    return integer_of(
        size, (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char) && !is_character(type));
  }
  if (size == 2) return type.text(DW_AT_name) == "__bf16" ? Scalar::bf16 : Scalar::f16;
  if (size == 4) return Scalar::f32;
  return size == 8 ? std::optional(Scalar::f64) : std::nullopt;
}

std::uint64_t offset_of_member(DebugEntry member) {
  const auto location = member.attribute(DW_AT_data_member_location);
  if (!location) return member.number(DW_AT_data_bit_offset).value_or(0) / 8;
  if (location->kind != DebugAttribute::Kind::block)
    return std::min(location->number, largest_type);
  // Any other expression is that of a virtual base, whose place is not fixed.
  DwarfCursor cursor(location->bytes, 0);
  return cursor.fixed(1) == DW_OP_plus_uconst ? std::min(cursor.unsigned_leb(), largest_type)
                                              : largest_type;
}

/// nvcc describes a base class as a member with this prefix.
bool is_base(DebugEntry member) {
  return member.tag() == DW_TAG_inheritance || member.text(DW_AT_name).starts_with("__b_");
}

/// The names of 0, 1, ..., if those are exactly an enumeration's values.
std::vector<std::string> value_names_of(DebugEntry enumeration) {
  std::vector<std::string> names;
  for (const DebugEntry value : enumeration.children()) {
    if (value.number(DW_AT_const_value) != names.size() || names.size() == most_leaves) return {};
    names.push_back(declared_name(value));
  }
  return names;
}

DataType plain_bytes(std::uint64_t size) {
  return {.cell = number_type(Scalar::u8), .shape = {static_cast<std::int64_t>(size)}};
}

bool is_vector(const CellType& type) {
  constexpr std::array<std::string_view, 4> parts = {"x", "y", "z", "w"};
  if (type.fields.size() < 2 || type.fields.size() > parts.size()) return false;
  const Scalar scalar = type.fields.front().scalar;
  for (int part = 0; part < type.field_count(); ++part) {
    if (type.fields[part].name != parts[part] || type.fields[part].scalar != scalar) return false;
  }
  return type.size == type.field_count() * scalar_size(scalar);
}

/// "unsigned int", "float*"
std::string type_name(DebugEntry type, int depth = 0) {
  const BareType plain = bare(type);
  if (is_pointer(plain.entry) && depth < 4) {
    return type_name(plain.entry.reference(DW_AT_type), depth + 1) +
           (plain.entry.tag() == DW_TAG_pointer_type ? "*" : "&");
  }
  if (plain.entry.tag() == DW_TAG_base_type)
    return std::string(plain.entry.text(DW_AT_name).substr(0, longest_name));
  return plain.entry ? declared_name(plain.entry) : "void";
}

}  // namespace

TypeReader::TypeReader(const DebugEntries& entries)
    : work_left_(200'000 + std::int64_t{20} * entries.size()) {}

bool TypeReader::spend(std::size_t work, int depth) {
  work_left_ -= static_cast<std::int64_t>(work);
  return work_left_ > 0 && depth < deepest_type;
}

std::vector<std::int64_t> TypeReader::sides_of(DebugEntry array) {
  std::vector<std::int64_t> sides;
  for (const DebugEntry range : array.children()) {
    if (!spend(1, 0) || range.tag() != DW_TAG_subrange_type) continue;
    const auto last = range.number(DW_AT_upper_bound);
    const std::uint64_t count = range.number(DW_AT_count).value_or(last ? *last + 1 : 0);
    sides.push_back(count < largest_type ? static_cast<std::int64_t>(count) : 0);
  }
  return sides;
}

std::uint64_t TypeReader::size_of(DebugEntry type, int depth) {
  if (!spend(1, depth)) return 0;
  if (const auto scalar = scalar_of_type(type)) return scalar_size(*scalar);
  const bool is_array = type.tag() == DW_TAG_array_type;
  std::uint64_t size =
      is_array ? size_of(bare_type_of(type), depth + 1) : type.number(DW_AT_byte_size).value_or(0);
  if (is_array) {
    for (const std::int64_t side : sides_of(type))
      size = side > 0 && size < largest_type / side ? size * side : 0;
  }
  return size < largest_type ? size : 0;
}

/// Those that hold data. Of a union, only the first of the largest.
std::vector<DebugEntry> TypeReader::members_of(DebugEntry record, int depth) {
  std::vector<DebugEntry> members = record.children();
  if (!spend(members.size(), depth)) return {};
  std::erase_if(members, [](DebugEntry member) {
    return (member.tag() != DW_TAG_member && member.tag() != DW_TAG_inheritance) ||
           member.attribute(DW_AT_declaration).has_value();
  });
  if (record.tag() != DW_TAG_union_type || members.empty()) return members;
  return {std::ranges::max(
      members, {}, [&](DebugEntry member) { return size_of(bare_type_of(member), depth); })};
}

void TypeReader::collect(const Leaf& part, Leaves& leaves, int depth) {
  if (!spend(1, depth) || leaves.found.size() >= leaves.most ||
      part.name.size() > 4 * longest_name) {
    leaves.is_complete = false;
    return;
  }
  if (scalar_of_type(part.type)) {
    if (!leaves.only_pointers || is_pointer(part.type)) leaves.found.push_back(part);
  } else if (part.type.tag() == DW_TAG_array_type) {
    collect_elements(part, leaves, depth + 1);
  } else if (is_record(part.type)) {
    collect_members(part, leaves, depth + 1);
  } else if (!leaves.only_pointers) {
    leaves.is_complete = false;
  }
}

void TypeReader::collect_elements(const Leaf& array, Leaves& leaves, int depth) {
  const DebugEntry element = bare_type_of(array.type);
  const std::uint64_t stride = size_of(element, depth);
  const std::uint64_t count = stride == 0 ? 0 : size_of(array.type, depth) / stride;
  const std::vector<std::int64_t> sides =
      count == 0 ? std::vector<std::int64_t>() : sides_of(array.type);
  const std::size_t before = leaves.found.size();
  for (std::uint64_t index = 0; index < count && leaves.is_complete; ++index) {
    std::string subscripts;
    std::uint64_t rest = index;
    for (auto side = sides.rbegin(); side != sides.rend() && *side > 0; rest /= *side++)
      subscripts.insert(0, fmt::format("[{}]", rest % *side));
    collect({array.name + subscripts, array.offset + index * stride, element}, leaves, depth);
    if (leaves.found.size() == before) return;
  }
}

void TypeReader::collect_members(const Leaf& record, Leaves& leaves, int depth) {
  for (const DebugEntry member : members_of(record.type, depth)) {
    const std::string name = is_base(member) ? "" : declared_name(member);
    const std::uint64_t offset = record.offset + offset_of_member(member);
    // Bit fields are shown together, as the number that holds them.
    if (member.attribute(DW_AT_bit_size) && !leaves.only_pointers && !leaves.found.empty() &&
        leaves.found.back().offset == offset) {
      if (leaves.found.back().name.size() < longest_name) leaves.found.back().name += "|" + name;
      continue;
    }
    const char* dot = record.name.empty() || name.empty() ? "" : ".";
    collect({record.name + dot + name, offset, bare_type_of(member),
             member.attribute(DW_AT_bit_size).has_value()},
            leaves, depth);
  }
}

std::optional<DataType> TypeReader::data_type(DebugEntry type, int depth) {
  const BareType plain = bare(type);
  if (!plain.entry || !spend(1, depth)) return std::nullopt;
  if (const auto known = known_.find(type.index()); known != known_.end()) {
    const std::optional<DataType>& made = known->second;
    return spend(made ? (made->cell.fields.size() + made->value_names.size()) / 8 : 0, depth)
               ? made
               : std::nullopt;
  }

  std::optional<DataType> made;
  if (const auto scalar = scalar_of_type(plain.entry)) {
    made = {.cell = number_type(*scalar), .is_text = is_character(plain.entry)};
    if (plain.entry.tag() == DW_TAG_enumeration_type)
      made->value_names = value_names_of(plain.entry);
    spend(made->value_names.size(), depth);
  } else if (plain.entry.tag() == DW_TAG_array_type) {
    made = array_type(plain.entry, depth + 1);
  } else if (is_record(plain.entry)) {
    made = record_type(plain.entry, depth + 1);
    // nvcc numbers a struct that has no name of its own.
    if (made && (made->cell.name.empty() || made->cell.name.starts_with("__C")))
      made->cell.name = plain.alias ? declared_name(plain.alias) : "struct";
  }
  return known_[type.index()] = made;
}

std::optional<DataType> TypeReader::array_type(DebugEntry array, int depth) {
  std::optional<DataType> made = data_type(array.reference(DW_AT_type), depth);
  if (!made) return made;
  const std::vector<std::int64_t> sides = sides_of(array);
  made->shape.insert(made->shape.begin(), sides.begin(), sides.end());
  if (size_of(array, depth) == 0 || made->shape.size() > deepest_type) made->shape.clear();
  return made;
}

std::optional<DataType> TypeReader::record_type(DebugEntry record, int depth) {
  const std::uint64_t size = size_of(record, depth);
  if (size == 0) return std::nullopt;
  if (const std::vector<DebugEntry> members = members_of(record, depth);
      members.size() == 1 && size_of(bare_type_of(members.front()), depth) == size) {
    auto inner = data_type(members.front().reference(DW_AT_type), depth);
    if (inner && !inner->shape.empty() &&
        static_cast<std::int64_t>(size) / inner->cell.size > longest_wrapped_array)
      return inner;
  }

  Leaves leaves;
  collect({"", 0, record}, leaves, depth);
  if (!leaves.is_complete || size > most_leaves * 16) return plain_bytes(size);
  std::ranges::stable_sort(leaves.found, {}, &Leaf::offset);
  DataType made;
  made.cell.name = declared_name(record);
  made.cell.size = static_cast<int>(size);
  std::set<std::string> names;
  std::uint64_t end = 0;
  for (Leaf& leaf : leaves.found) {
    const Scalar scalar = scalar_of_type(leaf.type).value();
    const int width = scalar_size(scalar);
    if (leaf.offset < end || leaf.offset + width > size) continue;
    // The views load each field from an aligned address.
    if (leaf.offset % width != 0 || size % width != 0) return plain_bytes(size);
    if (leaf.name.empty() || names.contains(leaf.name))
      leaf.name += fmt::format("_{}", leaf.offset);
    names.insert(leaf.name);
    made.cell.fields.push_back({intern(leaf.name), scalar, static_cast<int>(leaf.offset)});
    end = leaf.offset + width;
  }
  if (made.cell.fields.empty()) return plain_bytes(size);
  if (is_vector(made.cell)) made.cell.form = CellType::Form::vector;
  return made;
}

std::vector<VariablePart> TypeReader::parts_of(DebugEntry type) {
  // A name of one letter makes the members' names begin with a dot.
  Leaves leaves{.most = most_variable_parts};
  collect({"v", 0, bare(type).entry}, leaves, 0);
  std::vector<VariablePart> parts;
  const std::uint64_t size = size_of(bare(type).entry, 0);
  for (const Leaf& leaf : leaves.found) {
    const Scalar scalar = scalar_of_type(leaf.type).value();
    if (leaf.is_bit_field ||
        leaf.offset + scalar_size(scalar) > std::min<std::uint64_t>(size, INT_MAX))
      continue;
    parts.push_back({leaf.name.substr(1), type_name(leaf.type), static_cast<int>(leaf.offset),
                     scalar, is_pointer(leaf.type), is_character(leaf.type)});
    if (leaf.type.tag() == DW_TAG_enumeration_type)
      parts.back().value_names = value_names_of(leaf.type);
    spend(parts.back().value_names.size(), 0);
  }
  // A lab's `Span` is shown as the pointer that it stands for.
  if ((parts.size() == 2 || parts.size() == 3) && parts[0].suffix.ends_with(".data_") &&
      parts[1].suffix.ends_with(".size_")) {
    parts[0].suffix = "";
    parts[1].suffix = ".size";
    if (parts.back().suffix.ends_with(".beyond_")) parts.pop_back();
  }
  return parts;
}

void TypeReader::describe_variable(DebugEntry type, SourceVariable& variable) {
  const DebugEntry plain = bare(type).entry;
  variable.size = size_of(plain, 0);
  variable.parts = parts_of(plain);
  variable.is_reference = is_pointer(plain) && plain.tag() != DW_TAG_pointer_type;
  if (variable.is_reference || variable.name == "this")
    variable.referent = parts_of(plain.reference(DW_AT_type));
}

std::vector<PointerArgument> TypeReader::pointers_in(DebugEntry parameter, int index) {
  Leaves leaves{.only_pointers = true};
  collect({declared_name(parameter), 0, bare_type_of(parameter)}, leaves, 0);
  std::vector<PointerArgument> pointers;
  for (Leaf& leaf : leaves.found) {
    const DebugEntry pointee = leaf.type.reference(DW_AT_type);
    const BareType plain = bare(pointee);
    if (plain.entry.tag() == DW_TAG_subroutine_type || leaf.offset > 1U << 30) continue;
    const bool has_const_elements =
        plain.entry.tag() == DW_TAG_array_type && bare(plain.entry.reference(DW_AT_type)).is_const;
    pointers.push_back({std::move(leaf.name), index, static_cast<int>(leaf.offset),
                        data_type(pointee), plain.is_const || has_const_elements});
  }
  return pointers;
}

}  // namespace warpwalk::ptx
