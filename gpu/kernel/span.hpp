// Span: what a kernel uses instead of a pointer. It checks every index.
#pragma once

#include <cstring>
#include <type_traits>

#include "gpu/kernel/backend.hpp"

namespace warpwalk::inline WARPWALK_BACKEND {
namespace machine {

/// A thread's own cell, which stands in for any that is out of bounds.
struct Spare {
  alignas(16) unsigned char bytes[48];
};

/// What a span does besides indexing. An unsupervised launch passes constants, so the compiler
/// removes all that code.
struct Window {
  Spare* spare = nullptr;
  int buffer = 0;
  int begin = 0;       ///< The uses of `count` cells from here are noted,
  unsigned count = 0;  ///< or of all if it is ~0.
};

__device__ __attribute__((noinline)) inline void note_use(int buffer, int cell) {
  const Supervisor& asked = supervisor();
  if (asked.counts_accesses) {
    ++state().accesses;
  } else if (asked.cells.contains(cell_key(buffer, cell))) {
    set_bits(&asked.touching[block() / 32], 1U << block() % 32);
  }
}

__device__ __attribute__((noinline)) inline void* cleared(Spare* spare) {
  note_stray();
  *spare = {};
  return spare;
}

}  // namespace machine

/// Out of bounds, a read gives zero and a write is dropped.
template <class T>
class Span {
 public:
  __device__ Span(T* data, int size, machine::Window window)
      : data_(data), size_(size), window_(window) {}

  /// Converts to a span of const, as a pointer does.
  template <class Mutable>
  requires std::is_same_v<const Mutable, T> __device__ Span(const Span<Mutable>& other)
      : Span(other.data_, other.size_, other.window_) {}

  __device__ int size() const { return size_; }

  template <class Integer>
  __device__ __forceinline__ T& operator[](Integer index) const {
    static_assert(sizeof(T) <= sizeof(machine::Spare));
    const auto cell = static_cast<unsigned>(index);
    if (cell - window_.begin < window_.count || window_.count == ~0U)
      machine::note_use(window_.buffer, static_cast<int>(cell));
    const bool is_inside = cell < static_cast<unsigned>(size_);
    // A GPU has no spare cell at full speed, so a launch that has needed one stays supervised.
    if (window_.spare == nullptr) return data_[is_inside ? cell : 0];
    return is_inside ? data_[cell] : *static_cast<T*>(machine::cleared(window_.spare));
  }

 private:
  friend class Span<const T>;

  T* data_;
  int size_;
  machine::Window window_;
};

/// One block's array in shared memory. The host names and sizes it with `Run::shared`.
template <class T>
struct Shared : Span<T> {
  using Span<T>::Span;
};

}  // namespace warpwalk::inline WARPWALK_BACKEND
