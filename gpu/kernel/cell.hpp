// Cell: a proxy for one element of a span. It reads or writes when it is used.
#pragma once

#include "gpu/kernel/span.hpp"

namespace warpwalk::inline WARPWALK_BACKEND {

/// The type of `&span[i]`: an atomic's first argument, or the span that starts at that cell.
template <class T>
struct Address {
  Span<T> span;
  Index index;

  __device__ operator Span<T>() const { return span + index.value; }
  __device__ operator Span<const T>() const { return span + index.value; }
};

namespace machine {

template <class T>
concept IsProxy = requires {
  typename std::remove_cvref_t<T>::Held;
};

/// Reads a cell proxy. Any other value is returned unchanged.
template <class T>
__device__ __forceinline__ auto plain(T&& value) {
  if constexpr (IsProxy<T>) {
    return static_cast<typename std::remove_cvref_t<T>::Held>(static_cast<T&&>(value));
  } else {
    return value;
  }
}

/// The conversion and the compound assignments of a `Proxy` that can `load` and `store` a `T`. They
/// work only on temporaries, so after `auto held = span[i];` any use of `held` fails to compile,
/// and it cannot be mistaken for a copy of the value.
template <class Proxy, class T>
class Operators {
 public:
  using Held = T;

  Operators() = default;
  Operators(const Operators&) = delete;

  __device__ __forceinline__ operator T() && { return self().load(); }

#define WARPWALK_UPDATE(assign)                                     \
  template <class Operand>                                          \
  __device__ __forceinline__ T operator assign(Operand&& given)&& { \
    const auto operand = plain(static_cast<Operand&&>(given));      \
    T held = self().load();                                         \
    held assign operand; /* NOLINT(bugprone-signed-char-misuse) */  \
    return self().store(AccessKind::update, held);                  \
  }
  WARPWALK_UPDATE(+=)
  WARPWALK_UPDATE(-=)
  WARPWALK_UPDATE(*=)
  WARPWALK_UPDATE(/=)
  WARPWALK_UPDATE(%=)
  WARPWALK_UPDATE(&=)
  WARPWALK_UPDATE(|=)
  WARPWALK_UPDATE(^=)
  WARPWALK_UPDATE(<<=)
  WARPWALK_UPDATE(>>=)
#undef WARPWALK_UPDATE

  __device__ T operator++() && { return step(1, false); }
  __device__ T operator--() && { return step(-1, false); }
  __device__ T operator++(int) && { return step(1, true); }
  __device__ T operator--(int) && { return step(-1, true); }

 private:
  __device__ __forceinline__ const Proxy& self() const { return *static_cast<const Proxy*>(this); }

  __device__ T step(int by, bool gives_former) const {
    const T former = self().load();
    const T latter = self().store(AccessKind::update, former + by);
    return gives_former ? former : latter;
  }
};

/// The members of a cell that can be accessed separately. See gpu/kernel/porting.hpp.
template <class T>
struct Members {
  __device__ Members(const Span<T>& /*span*/, const Index& /*index*/) {}
};

}  // namespace machine

template <class T>
class Cell : public machine::Operators<Cell<T>, T>, public machine::Members<T> {
 public:
  __device__ Cell(const Span<T>& span, const Index& index)
      : machine::Members<T>(span, index), span_(span), index_(index) {}

  // NOLINTBEGIN(misc-unconventional-assign-operator)
  __device__ __forceinline__ T operator=(const T& value) && {
    return store(AccessKind::write, value);
  }
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): it copies a value and moves nothing.
  __device__ __forceinline__ T operator=(Cell&& other) && {
    return store(AccessKind::write, other.load());
  }
  // NOLINTEND(misc-unconventional-assign-operator)
  __device__ Address<T> operator&() && { return {span_, index_}; }

  // The primitives that the operators and the atomics use.

  __device__ __forceinline__ T load() const { return span_.load(index_); }

  __device__ __forceinline__ T store(AccessKind kind, const T& value) const {
    if (span_.holds(index_.value)) span_.data_[span_.cell_at(index_.value)] = value;
    note(kind, value);
    return value;
  }

  __device__ __forceinline__ void note(AccessKind kind, const T& value, bool fresh = false) const {
    span_.note(kind, index_, value, fresh);
  }

  /// Null if the cell is out of bounds. Accesses through this pointer are not logged.
  __device__ __forceinline__ T* address() const {
    return span_.holds(index_.value) ? span_.data_ + span_.cell_at(index_.value) : nullptr;
  }

 private:
  Span<T> span_;
  Index index_;
};

}  // namespace warpwalk::inline WARPWALK_BACKEND
