// The type of a buffer's cells: a number, a vector, or a struct with any number of fields.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "gpu/model/element.hpp"

namespace warpwalk {

struct CellType {
  using Form = ElementType::Form;

  CellType() = default;
  CellType(const ElementType& type)
      : name(type.name),
        form(type.form),
        size(type.size),
        fields(type.fields, type.fields + type.field_count) {}

  std::string name;
  Form form = Form::record;
  int size = 0;  ///< In bytes.
  std::vector<Field> fields;

  int field_count() const { return static_cast<int>(fields.size()); }
};

/// Whether both have the same numbers at the same offsets, whatever their names.
inline bool same_layout(const CellType& a, const CellType& b) {
  return a.size == b.size &&
         std::ranges::equal(a.fields, b.fields, [](const Field& one, const Field& other) {
           return one.scalar == other.scalar && one.offset == other.offset;
         });
}

}  // namespace warpwalk
