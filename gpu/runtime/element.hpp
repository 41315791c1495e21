// What a buffer holds: the layout of one element, and the part that the buffer plays.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define WARPWALK_BOTH __host__ __device__
#else
#define WARPWALK_BOTH
#endif

namespace warpwalk {

enum class Scalar : std::uint8_t { i32, u32, f32, i64, u64, u8 };

struct Field {
  const char* name;
  Scalar scalar;
  int offset;
};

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

/// Views follow from a buffer's role, never from the algorithm that fills it.
enum class Role : std::uint8_t {
  values,
  tags,        ///< Ride along with the values of another buffer, as a sort's indices do.
  points,      ///< `Point`s, in input order.
  triangles,   ///< `Triangle`s, in input order.
  order,       ///< Indices of points, in the ranges that nodes name.
  per_item,    ///< A number for each point or triangle, in input order.
  picks,       ///< The indices of some points or triangles; negative for none.
  nodes,       ///< `Node`s; the first is the root.
  box_low,     ///< A node's lower bounds, a float per dimension.
  box_high,    ///< A node's upper bounds, likewise.
  bounds,      ///< `Bounds` of triangles, or of parts of them.
  candidates,  ///< `Candidate` planes, with those of a node side by side.
  marks,       ///< A `Mark` for each node.
  reach,       ///< One float: how far from its start a search still looks.
};

/// Every byte of new storage. A cell that still holds it throughout is shown as not yet written.
/// No UTF-8 text holds this byte, and as an int or a float it is far from any likely value.
constexpr unsigned char unwritten_byte = 0xFE;

WARPWALK_BOTH constexpr int scalar_size(Scalar scalar) {
  return scalar == Scalar::u8 ? 1 : scalar == Scalar::i64 || scalar == Scalar::u64 ? 8 : 4;
}

constexpr ElementType number_type(Scalar scalar) {
  constexpr const char* names[] = {"i32", "u32", "f32", "i64", "u64", "u8"};
  return {names[static_cast<int>(scalar)],
          ElementType::Form::number,
          scalar_size(scalar),
          1,
          {{"value", scalar, 0}}};
}

/// A struct describes itself with a static function `type()`.
template <class T>
inline constexpr ElementType element_type = T::type();
template <>
inline constexpr ElementType element_type<int> = number_type(Scalar::i32);
template <>
inline constexpr ElementType element_type<unsigned> = number_type(Scalar::u32);
template <>
inline constexpr ElementType element_type<float> = number_type(Scalar::f32);
template <>
inline constexpr ElementType element_type<std::uint64_t> = number_type(Scalar::u64);
template <>
inline constexpr ElementType element_type<long long> = number_type(Scalar::i64);
template <>
inline constexpr ElementType element_type<unsigned char> = number_type(Scalar::u8);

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
    case Scalar::u8:
      return use(static_cast<unsigned char>(0));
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
