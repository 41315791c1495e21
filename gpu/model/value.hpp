// One element, copied to the host.
#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/model/element.hpp"

namespace warpwalk {

enum class Notation : std::uint8_t { decimal, hex, bits };

class Value {
 public:
  static constexpr int max_bytes = 48;

  Value() = default;
  Value(const void* bytes, int size);

  double number(const Field& field) const {
    return load_number(bytes_ + field.offset, field.scalar);
  }
  template <class T>
  T as() const {
    T copy;
    std::memcpy(&copy, bytes_, sizeof copy);
    return copy;
  }
  bool is_unwritten() const;
  const unsigned char* bytes() const { return bytes_; }
  int size() const { return size_; }

  /// With as many digits as tell the value from every other.
  std::string text(const Field& field, Notation notation = Notation::decimal) const;
  /// Every field: "3", "(1, 2.5)".
  std::string text(const ElementType& type) const;

  bool operator==(const Value&) const = default;

 private:
  alignas(8) unsigned char bytes_[max_bytes] = {};
  int size_ = 0;
};

/// The same numbers in the same places, by whatever names.
bool same_layout(const ElementType& a, const ElementType& b);
/// A copy of `name` that lasts, for a type that no literal describes.
const char* lasting(std::string_view name);

/// `number` as a scalar, or nothing if the scalar cannot hold it. A float is rounded.
std::optional<Value> to_scalar(double number, Scalar scalar);

/// `number` in at most `characters`, if it can be, with as many digits as fit.
std::string format_short(double number, int characters);

}  // namespace warpwalk
