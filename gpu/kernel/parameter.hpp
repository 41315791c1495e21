// How the host records an argument, for each type of a kernel's parameter.
#pragma once

#include <cstring>
#include <type_traits>

#include "gpu/kernel/recorder.hpp"

/// Trailing parameters that give a function the line and file of its call.
#define WARPWALK_CALLER int line = __builtin_LINE(), const char *file = __builtin_FILE()

namespace warpwalk::inline WARPWALK_BACKEND {

/// The size of a span that was made from a pointer.
constexpr int unknown_size = 0x7000'0000;

template <class T>
class Span;
template <class T>
struct Shared;

namespace machine {

template <class P>
struct Parameter {
  static_assert(std::is_trivially_copyable_v<P> && sizeof(P) <= sizeof(Argument::bytes),
                "A kernel's plain arguments are numbers and small structs.");

  static Argument describe(const P& value) {
    Argument argument{.kind = Argument::Kind::value};
    std::memcpy(argument.bytes, &value, sizeof value);
    if constexpr (std::is_arithmetic_v<P>) argument.number = static_cast<double>(value);
    return argument;
  }
};

template <class T>
struct Parameter<T*> {
#ifdef WARPWALK_OWN_LAB
  /// A pointer from cudaMalloc, or null. As a span, it has no size.
  static Argument describe(T* pointer) {
    return Parameter<ArrayArgument>::describe(
        {const_cast<std::remove_cv_t<T>*>(pointer), unknown_size, 0});
  }
#endif

  static Argument describe(Buffer<std::remove_cv_t<T>> buffer) {
    return {.kind = std::is_const_v<T> ? Argument::Kind::input : Argument::Kind::output,
            .buffer = buffer.id(),
            .length = buffer.size()};
  }
};

template <class T>
struct Parameter<Span<T>> : Parameter<T*> {};

template <class T>
struct Parameter<Shared<T>> {
  static Argument describe(SharedArray<std::remove_cv_t<std::remove_extent_t<T>>> array) {
    return {.kind = Argument::Kind::shared, .buffer = array.id, .length = array.length};
  }
};

}  // namespace machine
}  // namespace warpwalk::inline WARPWALK_BACKEND
