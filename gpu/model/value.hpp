// One element, copied to the host.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/model/cell_type.hpp"

namespace warpwalk {

enum class Notation : std::uint8_t { decimal, hex, bits };

class Value {
 public:
  /// Stands for a cell that does not exist, or was not read. It counts as unwritten.
  Value() = default;
  Value(const void* bytes, int size) : bytes_(static_cast<const char*>(bytes), size) {}

  double number(const Field& field) const {
    return with_scalar(field.scalar, [&](auto zero) {
      return static_cast<double>(as<decltype(zero)>(field.offset));
    });
  }
  /// Bytes past the value's end are zeros.
  template <class T>
  T as(int offset = 0) const {
    T copy{};
    if (offset < size()) bytes_.copy(reinterpret_cast<char*>(&copy), sizeof copy, offset);
    return copy;
  }
  /// Whether every byte is that with which new storage is filled. A thread may have written them.
  bool holds_fill() const;
  /// Only a source can tell, so this is false of any bytes that do not come from a buffer.
  bool is_unwritten() const { return is_unwritten_ || bytes_.empty(); }
  void mark_unwritten() { is_unwritten_ = true; }
  const unsigned char* bytes() const {
    return reinterpret_cast<const unsigned char*>(bytes_.data());
  }
  int size() const { return static_cast<int>(bytes_.size()); }

  /// Uses as many digits as are needed to identify the value exactly.
  std::string text(const Field& field, Notation notation = Notation::decimal) const;
  /// Every field: "3", "(1, 2.5)".
  std::string text(const CellType& type) const;

  bool operator==(const Value&) const = default;

 private:
  std::string bytes_;  ///< A string, because it stores a small value without an allocation.
  bool is_unwritten_ = false;
};

/// A copy of `name` that lives until the program ends, for types that are built at run time.
const char* intern(std::string_view name);

/// The scalar with a name such as "f16", "u64" or "bool".
std::optional<Scalar> find_scalar(std::string_view name);

/// `number` as a scalar, or nothing if the scalar cannot hold it. A float is rounded.
std::optional<Value> to_scalar(double number, Scalar scalar);

/// Formats `number` with as many digits as fit in `characters`. The result may still be longer.
std::string format_short(double number, int characters);

}  // namespace warpwalk
