// Span: what a kernel uses instead of a pointer. It checks every access, and logs it on request.
#pragma once

#include <cstring>
#include <type_traits>

#include "gpu/kernel/backend.hpp"

namespace warpwalk::inline WARPWALK_BACKEND {

template <class T>
class Cell;

/// An array index, with the source line on which it was written.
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
  entry.width = static_cast<std::uint16_t>(bytes);
  entry.kind = kind;
  entry.outside = outside;
  entry.fresh = fresh;
  shared_watch.log[slot] = entry;
  if (kind == AccessKind::read) give_way();
}

/// The cells of a span whose accesses take the slow path. An untraced launch passes constants, so
/// the compiler removes all the tracing code.
struct Window {
  int buffer = 0;
  int origin = 0;  ///< The index of the array's first cell within the buffer.
  int begin = 0;
  unsigned count = 0;
};

}  // namespace machine

/// Indexing a `Span<const T>` gives a value. Indexing a `Span<T>` gives a `Cell`, which must be
/// used in the same expression. An out-of-bounds read gives zero, and an out-of-bounds write is
/// dropped.
template <class T>
class Span {
 public:
  using Value = std::remove_const_t<T>;

  __device__ Span(T* data, int size, machine::Window window, int offset = 0)
      : data_(data), size_(size), offset_(offset), window_(window) {}

  /// Converts to a span of const, as a pointer does.
  template <class Mutable>
  requires std::is_same_v<const Mutable, T> __device__ Span(const Span<Mutable>& other)
      : Span(other.data_, other.size_, other.window_, other.offset_) {}

  /// The number of cells from here to the end of the buffer.
  __device__ int size() const { return holds(0) ? size_ - offset_ : 0; }

  __device__ __forceinline__ auto operator[](Index index) const {
    if constexpr (std::is_const_v<T>) {
      return load(index);
    } else {
      return Cell<T>(*this, index);
    }
  }
  /// Unlike `[]`, this cannot record its source line.
  __device__ __forceinline__ auto operator*() const { return (*this)[Index(0, 0, "")]; }

  // Pointer arithmetic. Earlier cells can still be reached with negative indices.
  __device__ Span operator+(int cells) const { return {data_, size_, window_, cell_at(cells)}; }
  __device__ Span operator-(int cells) const { return *this + -cells; }
  __device__ Span& operator+=(int cells) { return *this = *this + cells; }
  __device__ Span& operator-=(int cells) { return *this += -cells; }
  __device__ Span& operator++() { return *this += 1; }
  __device__ Span operator++(int) { return (*this += 1) - 1; }

 private:
  friend class Cell<T>;
  friend class Span<const T>;

  __device__ __forceinline__ int cell_at(int at) const {
    return static_cast<int>(static_cast<unsigned>(offset_) + at);
  }

  __device__ __forceinline__ bool holds(int at) const {
    return static_cast<unsigned>(cell_at(at)) < static_cast<unsigned>(size_);
  }

  __device__ __forceinline__ void note(AccessKind kind, const Index& index, Value value,
                                       bool fresh = false) const {
    const unsigned cell = static_cast<unsigned>(window_.origin) + cell_at(index.value);
    if (cell - window_.begin < window_.count || window_.count == ~0U) {
      const Value logged = value;  // Only this copy has its address taken.
      machine::log(kind, window_.buffer, static_cast<int>(cell), !holds(index.value), &logged,
                   sizeof logged, index.line, index.file, fresh);
    }
  }

  __device__ __forceinline__ Value load(const Index& index) const {
    const Value value = holds(index.value) ? data_[cell_at(index.value)] : Value{};
    note(AccessKind::read, index, value);
    return value;
  }

  T* data_;
  int size_;
  int offset_;
  machine::Window window_;
};

/// One block's array in shared memory. The host names and sizes it with `Run::shared`.
template <class T>
struct Shared : Span<T> {
  using Span<T>::Span;
};

/// A 2D shared array: `Shared<float[33]> tile` replaces `__shared__ float tile[...][33]`.
template <class T, std::size_t columns>
struct Shared<T[columns]> {
  Shared<T> cells;
  __device__ __forceinline__ Span<T> operator[](int row) const {
    return cells + row * static_cast<int>(columns);
  }
};

}  // namespace warpwalk::inline WARPWALK_BACKEND
