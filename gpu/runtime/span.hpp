// Span: what a kernel holds instead of a pointer. It checks every access, and logs it on request.
#pragma once

#include <cstring>
#include <type_traits>

#include "gpu/runtime/backend.hpp"

namespace warpwalk::inline WARPWALK_BACKEND {

template <class T>
class Cell;

/// A subscript that knows on which line it was written.
struct Index {
  template <class Integer>
  requires std::is_convertible_v<Integer, int>
      // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): an Index does not convert to int.
      __device__ Index(Integer&& at, int at_line = __builtin_LINE(),
                       const char* in_file = __builtin_FILE())
      : value(static_cast<int>(static_cast<Integer&&>(at))), line(at_line), file(in_file) {}

  int value;
  int line;
  const char* file;
};

namespace machine {

/// The slow path of every traced access.
__device__ __attribute__((noinline)) inline void log(AccessKind kind, int buffer, int cell,
                                                     bool outside, const void* value, int bytes,
                                                     int line, const char* file,
                                                     bool fresh = false) {
  Watch& shared_watch = watch();
  ThreadState& own = state();
  if (shared_watch.count_only) {
    if (buffer >= 0) ++own.accesses;
    return;
  }
  if (own.followed == 0) {
    if (kind == AccessKind::read && shared_watch.writes_only) return;
    if (!shared_watch.cells.contains(cell_key(buffer, cell))) return;
  }
  const unsigned long long slot = atomicAdd(&shared_watch.entries, 1ULL);
  if (slot >= shared_watch.capacity) return;
  Access entry{};
  std::memcpy(entry.value, value, min(bytes, static_cast<int>(sizeof entry.value)));
  entry.block = block();
  entry.cell = cell;
  entry.place = place_at(line, file);
  entry.buffer = static_cast<std::int16_t>(buffer);
  entry.thread = static_cast<std::uint16_t>(thread());
  entry.barriers = own.barriers;
  entry.warp_syncs = own.warp_syncs;
  entry.kind = kind;
  entry.outside = outside;
  entry.fresh = fresh;
  shared_watch.log[slot] = entry;
  if (kind == AccessKind::read) give_way();
}

/// The cells of a span whose accesses take the slow path. An untraced launch passes constants,
/// and the compiler then drops the tracing altogether.
struct Window {
  int buffer = 0;
  int origin = 0;  ///< The span's first cell, as the buffer numbers it.
  int begin = 0;
  unsigned count = 0;
};

}  // namespace machine

/// `Span<const T>` gives values. `Span<T>` gives a `Cell`, which must be used on the spot.
/// An access out of bounds reads zero or writes nothing.
template <class T>
class Span {
 public:
  using Value = std::remove_const_t<T>;

  __device__ Span(T* data, int size, machine::Window window)
      : data_(data), size_(size), window_(window) {}

  /// As `T*` converts to `const T*`.
  template <class Mutable>
  requires std::is_same_v<const Mutable, T> __device__ Span(const Span<Mutable>& other)
      : Span(other.data_, other.size_, other.window_) {}

  __device__ int size() const { return size_; }

  __device__ __forceinline__ auto operator[](Index index) const {
    if constexpr (std::is_const_v<T>) {
      return load(index);
    } else {
      return Cell<T>(*this, index);
    }
  }

  /// The cells from `offset` on. It is empty if `offset` is out of bounds.
  __device__ Span operator+(int offset) const {
    machine::Window window = window_;
    window.origin += offset;
    return holds(offset) ? Span(data_ + offset, size_ - offset, window) : Span(data_, 0, window);
  }

 private:
  friend class Cell<T>;
  friend class Span<const T>;

  __device__ __forceinline__ bool holds(int at) const {
    return static_cast<unsigned>(at) < static_cast<unsigned>(size_);
  }

  __device__ __forceinline__ void note(AccessKind kind, const Index& index, Value value,
                                       bool fresh = false) const {
    const unsigned cell = static_cast<unsigned>(window_.origin) + index.value;
    if (cell - window_.begin < window_.count || window_.count == ~0U) {
      const Value logged = value;  // Only this copy has its address taken.
      machine::log(kind, window_.buffer, static_cast<int>(cell), !holds(index.value), &logged,
                   sizeof logged, index.line, index.file, fresh);
    }
  }

  __device__ __forceinline__ Value load(const Index& index) const {
    const Value value = holds(index.value) ? data_[index.value] : Value{};
    note(AccessKind::read, index, value);
    return value;
  }

  T* data_;
  int size_;
  machine::Window window_;
};

/// One block's array in shared memory. The host names and sizes it with `Run::shared`.
template <class T>
struct Shared : Span<T> {
  using Span<T>::Span;
};

/// What `&span[i]` gives: the first argument of an atomic.
template <class T>
struct Address {
  Span<T> span;
  Index index;
};

/// One element of a span. Every use needs a temporary, so `auto held = span[i];` cannot later be
/// mistaken for a copy of the value: using `held` does not compile.
template <class T>
class Cell {
 public:
  __device__ Cell(const Span<T>& span, const Index& index) : span_(span), index_(index) {}
  Cell(const Cell&) = delete;

  // NOLINTBEGIN(misc-unconventional-assign-operator)
  __device__ __forceinline__ operator T() && { return span_.load(index_); }

  __device__ __forceinline__ void operator=(const T& value) && { store(AccessKind::write, value); }

  // NOLINTNEXTLINE(performance-noexcept-move-constructor): it copies a value and moves nothing.
  __device__ __forceinline__ void operator=(Cell&& other) && {
    store(AccessKind::write, other.span_.load(other.index_));
  }
  // NOLINTEND(misc-unconventional-assign-operator)

  __device__ __forceinline__ void operator+=(const T& value) && {
    store(AccessKind::update, span_.load(index_) + value);
  }

  __device__ __forceinline__ void operator-=(const T& value) && {
    store(AccessKind::update, span_.load(index_) - value);
  }

  __device__ Address<T> operator&() && { return {span_, index_}; }

  __device__ __forceinline__ static T load_afresh(const Address<T>& at) {
    const volatile T* data = at.span.data_;
    const T value = at.span.holds(at.index.value) ? data[at.index.value] : T{};
    at.span.note(AccessKind::read, at.index, value, true);
    return value;
  }

  /// Logs an atomic and gives the cell's real address, or null if it is out of bounds.
  __device__ __forceinline__ static T* resolve(const Address<T>& at, AccessKind kind, T operand) {
    at.span.note(kind, at.index, operand);
    return at.span.holds(at.index.value) ? at.span.data_ + at.index.value : nullptr;
  }

 private:
  __device__ __forceinline__ void store(AccessKind kind, const T& value) const {
    if (span_.holds(index_.value)) span_.data_[index_.value] = value;
    span_.note(kind, index_, value);
  }

  Span<T> span_;
  Index index_;
};

}  // namespace warpwalk::inline WARPWALK_BACKEND
