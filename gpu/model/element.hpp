// What a buffer holds: the layout of one element, and the buffer's role.
#pragma once

#include <cstdint>
#include <type_traits>

#include "gpu/base/host_device.hpp"
#include "gpu/model/short_float.hpp"

namespace warpwalk {

enum class Scalar : std::uint8_t {
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  f32,
  i64,
  u64,
  f64,
  f16,
  bf16,
  boolean,  ///< A byte, which is read as a number, since memory may hold other values than 0 and 1.
};
constexpr int scalar_count = static_cast<int>(Scalar::boolean) + 1;

struct Field {
  const char* name;
  Scalar scalar;
  int offset;
};

/// The compile-time description of a type that kernels use. The model keeps it as a `CellType`.
struct ElementType {
  enum class Form : std::uint8_t {
    number,  ///< One scalar.
    vector,  ///< Several of one scalar: a second dimension of the buffer's shape.
    record,  ///< Named fields.
  };
  static constexpr int max_fields = 9;

  const char* name;
  Form form;
  int size;
  int field_count;
  Field fields[max_fields];
};

/// A buffer's role decides which views show it. The algorithm never does.
enum class Role : std::uint8_t {
  values,
  tags,        ///< They move together with the values of another buffer, like a sort's indices.
  points,      ///< `Point`s, in input order.
  triangles,   ///< `Triangle`s, in input order.
  order,       ///< Indices of points. Each node refers to a range of them.
  per_item,    ///< A number for each point or triangle, in input order.
  picks,       ///< The indices of some points or triangles; negative for none.
  nodes,       ///< `Node`s; the first is the root.
  box_low,     ///< A node's lower bounds, a float per dimension.
  box_high,    ///< A node's upper bounds, a float per dimension.
  bounds,      ///< `Bounds` of triangles, or of parts of them.
  candidates,  ///< `Candidate` planes. Those of one node are contiguous.
  marks,       ///< A `Mark` for each node.
  reach,       ///< One float: how far from its start a search still looks.
  per_place,   ///< A number for each place in `order`.
  place_keys,  ///< 64 bits for each place in `order`; the low 32 are a coordinate's ordered bits.
  per_node,    ///< A number for each node of the level that is being split.
  bids,        ///< For each such node: a cost's bits, above the index of a candidate or -1.
  references,  ///< The triangle of each of `bounds`.
  /// Node and axis, a position's ordered bits, and 2 bits of kind. Box i writes its start and end
  /// on each axis from 6i on, and a sort then puts those of a node and axis side by side.
  event_keys,
  event_boxes,  ///< The box of each of those.
  per_event,    ///< A number for each of those.
  sides,        ///< Whether box i goes left, at its node's `begin` + i, and right, at `end` + i.
  side_places,  ///< The exclusive scan of `sides`.
  cell_begin,   ///< For each cell of a grid, its first place in `order`,
  cell_end,     ///< and the place after its last.
};

WARPWALK_BOTH constexpr int scalar_size(Scalar scalar) {
  if (scalar > Scalar::f64) return scalar == Scalar::boolean ? 1 : 2;
  return scalar <= Scalar::u8 ? 1 : scalar <= Scalar::u16 ? 2 : scalar <= Scalar::f32 ? 4 : 8;
}

constexpr bool is_float(Scalar scalar) {
  return scalar == Scalar::f32 || (scalar >= Scalar::f64 && scalar <= Scalar::bf16);
}

constexpr ElementType number_type(Scalar scalar) {
  constexpr const char* names[] = {"i8",  "u8",  "i16", "u16", "i32",  "u32", "f32",
                                   "i64", "u64", "f64", "f16", "bf16", "bool"};
  return {names[static_cast<int>(scalar)],
          ElementType::Form::number,
          scalar_size(scalar),
          1,
          {{"value", scalar, 0}}};
}

template <class T>
constexpr Scalar scalar_of() {
  constexpr bool is_signed = std::is_signed_v<T> && !std::is_same_v<T, char>;
  static_assert(sizeof(T) <= 8, "A GPU has no long double.");
  if (std::is_same_v<T, bool>) return Scalar::boolean;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
  if (sizeof(T) == 1) return is_signed ? Scalar::i8 : Scalar::u8;
  if (sizeof(T) == 2) return is_signed ? Scalar::i16 : Scalar::u16;
  if (sizeof(T) == 4) return is_signed ? Scalar::i32 : Scalar::u32;
  return is_signed ? Scalar::i64 : Scalar::u64;
}

/// One of CUDA's vectors, such as `float3`, or a struct that is laid out like one.
template <class T>
concept IsVector = requires(T vector) {
  requires std::is_arithmetic_v<decltype(vector.x)>;
  requires std::is_same_v<decltype(vector.x), decltype(vector.y)>;
  requires sizeof(T) == 2 * sizeof(vector.x) ||
      (sizeof(T) == 3 * sizeof(vector.x) && requires { vector.z; }) ||
      (sizeof(T) == 4 * sizeof(vector.x) && requires { vector.w; });
};

template <class T>
constexpr ElementType describe_type() {
  if constexpr (std::is_arithmetic_v<T>) {
    return number_type(scalar_of<T>());
  } else if constexpr (requires { T::type(); }) {
    return T::type();
  } else if constexpr (IsVector<T>) {
    constexpr Scalar part = scalar_of<decltype(T::x)>();
    constexpr int size = scalar_size(part);
    constexpr int parts = sizeof(T) / size;
    constexpr const char* floats[] = {"f32 × 2", "f32 × 3", "f32 × 4"};
    constexpr const char* others[] = {"pair", "triple", "quadruple"};
    return {(part == Scalar::f32 ? floats : others)[parts - 2],
            ElementType::Form::vector,
            sizeof(T),
            parts,
            {{"x", part, 0}, {"y", part, size}, {"z", part, 2 * size}, {"w", part, 3 * size}}};
  } else {
    static_assert(sizeof(T) % 4 == 0 && sizeof(T) <= std::size_t{4} * ElementType::max_fields,
                  "A struct in a buffer is whole 4-byte words, and at most 36 bytes.");
    constexpr const char* names[] = {"w0", "w1", "w2", "w3", "w4", "w5", "w6", "w7", "w8"};
    ElementType words{"struct", ElementType::Form::record, sizeof(T), sizeof(T) / 4, {}};
    for (int word = 0; word < words.field_count; ++word)
      words.fields[word] = {names[word], Scalar::u32, 4 * word};
    return words;
  }
}

/// A struct may name its fields with a static `type()`. Otherwise it is shown as 32-bit words.
template <class T>
inline constexpr ElementType element_type = describe_type<T>();

/// Calls `use` with a zero of the type that `scalar` names.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Use>
WARPWALK_BOTH auto with_scalar(Scalar scalar, Use use) {
  switch (scalar) {
    case Scalar::i32:
      return use(0);
    case Scalar::u32:
      return use(0U);
    case Scalar::i64:
      return use(0LL);
    case Scalar::u64:
      return use(std::uint64_t{0});
    case Scalar::f64:
      return use(0.0);
    case Scalar::i16:
      return use(std::int16_t{0});
    case Scalar::u16:
      return use(std::uint16_t{0});
    case Scalar::i8:
      return use(std::int8_t{0});
    case Scalar::u8:
    case Scalar::boolean:
      return use(std::uint8_t{0});
    case Scalar::f16:
      return use(Half{});
    case Scalar::bf16:
      return use(BFloat16{});
    default:
      return use(0.0F);
  }
}

/// The scalar at an aligned address.
WARPWALK_BOTH inline double load_number(const void* address, Scalar scalar) {
  return with_scalar(scalar, [address](auto zero) {
    return static_cast<double>(*static_cast<const decltype(zero)*>(address));
  });
}

}  // namespace warpwalk
