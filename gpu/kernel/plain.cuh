// Kernels as plain CUDA, with unchecked spans. The PTX that the interpreter runs comes from this.
#pragma once

#define WARPWALK_BACKEND on_ptx

#include "gpu/kernel/parameter.hpp"

// The interpreter counts this file's code as the line that calls it.
#ifdef __clang__
#define WARPWALK_HELPER __device__ __attribute__((always_inline, nodebug)) inline
#else
#define WARPWALK_HELPER __device__ __forceinline__
#endif

// What Warpwalk adds to CUDA. These are templates, so that a file may define its own.
// NOLINTBEGIN(readability-identifier-naming)

/// CUDA has only an unsigned 64-bit atomicAdd, which gives the same bits as a signed one.
template <class = void>
WARPWALK_HELPER long long atomicAdd(long long* address, long long value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(address),
                   static_cast<unsigned long long>(value));
}

// The bits of positive floats sort like signed integers, and those of negative floats like unsigned
// integers in reverse. NaN must propagate, so it gets the sign that sorts beyond every number.
// Its new bits are computed from the old ones, so that a trace still finds their source.

template <class = void>
WARPWALK_HELPER float atomicMin(float* address, float value) {
  int bits = __float_as_int(value);
  if (value != value) bits = (bits & 0) | static_cast<int>(0xFFC00000U);
  if (bits >= 0) return __int_as_float(atomicMin(reinterpret_cast<int*>(address), bits));
  return __uint_as_float(
      atomicMax(reinterpret_cast<unsigned*>(address), static_cast<unsigned>(bits)));
}

template <class = void>
WARPWALK_HELPER float atomicMax(float* address, float value) {
  int bits = __float_as_int(value);
  if (value != value) bits = (bits & 0) | 0x7FC00000;
  if (bits >= 0) return __int_as_float(atomicMax(reinterpret_cast<int*>(address), bits));
  return __uint_as_float(
      atomicMin(reinterpret_cast<unsigned*>(address), static_cast<unsigned>(bits)));
}
// NOLINTEND(readability-identifier-naming)

/// A launch's `Shared` arguments, one after another. The checker knows this name.
extern __shared__ __align__(16) unsigned char warpwalk_shared_arrays[];

#ifdef WARPWALK_CHECKED
#include "gpu/kernel/checked_span.cuh"
#endif

namespace warpwalk::inline on_ptx {

#ifndef WARPWALK_CHECKED
/// A pointer that knows how many cells lie from it to the end of its buffer.
template <class T>
class Span {
 public:
  using Value = std::remove_const_t<T>;

  WARPWALK_HELPER Span(T* data, int size, int beyond = 0)
      : data_(data), size_(size), beyond_(beyond) {}
  WARPWALK_HELPER Span(T* data) : data_(data), size_(unknown_size), beyond_(0) {}

  /// Converts to a span of const, as a pointer does.
  template <class Mutable>
  requires std::is_same_v<const Mutable, T> WARPWALK_HELPER Span(const Span<Mutable>& other)
      : data_(other.data_), size_(other.size_), beyond_(other.beyond_) {}

  /// 0 past the end.
  WARPWALK_HELPER int size() const {
#ifdef WARPWALK_OWN_LAB
    assert(size_ < unknown_size - (1 << 28) && "&v[i] is a pointer, with no size. Write v + i.");
#endif
    return size_;
  }

  // An index is a template's argument, so that these match better than a pointer's operators.

  template <class Integer>
  WARPWALK_HELPER T& operator[](Integer index) const {
    if constexpr (std::is_integral_v<Integer> && sizeof(Integer) > sizeof(int)) {
      return data_[index];
    } else {
      return data_[static_cast<int>(index)];
    }
  }
  template <class Integer>
  WARPWALK_HELPER Span operator+(Integer cells) const {
    const int left = size_ - beyond_ - static_cast<int>(cells);
    return {data_ + static_cast<int>(cells), max(left, 0), max(-left, 0)};
  }
  template <class Integer>
  requires std::is_convertible_v<Integer, int> WARPWALK_HELPER Span operator-(Integer cells) const {
    return *this + -static_cast<int>(cells);
  }

  WARPWALK_HELPER Span& operator+=(int cells) { return *this = *this + cells; }
  WARPWALK_HELPER Span& operator-=(int cells) { return *this += -cells; }
  WARPWALK_HELPER Span& operator++() { return *this += 1; }
  WARPWALK_HELPER Span operator++(int) { return (*this += 1) - 1; }
  WARPWALK_HELPER T& operator*() const { return *data_; }
  WARPWALK_HELPER T* operator->() const { return data_; }
  WARPWALK_HELPER operator T*() const { return data_; }

 private:
  friend class Span<const T>;

  T* data_;
  int size_;
  int beyond_;  ///< How many cells it lies past the end.
};
#endif

/// One block's array in shared memory. The host names and sizes it with `Run::shared`.
template <class T>
struct Shared : Span<T> {
  WARPWALK_HELPER Shared(T* data, int size) : Span<T>(data, size) {}
};

/// A 2D shared array: `Shared<float[33]> tile` replaces `__shared__ float tile[...][33]`.
template <class T, std::size_t columns>
struct Shared<T[columns]> {
  WARPWALK_HELPER Shared(T* data, int size) : cells(data, size) {}
  WARPWALK_HELPER Span<T> operator[](int row) const {
    return cells + row * static_cast<int>(columns);
  }

  Shared<T> cells;
};

namespace machine {

template <auto kernel, class Signature = decltype(kernel)>
struct Kernel;

#ifdef WARPWALK_OWN_LAB

/// An own lab's kernel is a real __global__ function, and the host fills in its spans.
template <auto kernel, class... P>
struct Kernel<kernel, void (*)(P...)> {
  template <class... Given>
  static void record(Recorder& recorder, const char* name, Shape shape, const Given&... given) {
    static_assert(sizeof...(Given) == sizeof...(P),
                  "The kernel takes another number of arguments.");
    const Argument arguments[] = {Parameter<P>::describe(given)..., Argument{}};
    recorder.launch(name, {reinterpret_cast<const void*>(kernel)}, shape, arguments, sizeof...(P));
  }
};

#else

/// How a thread makes a parameter of type `P` from what the entry point was given.
template <class P>
struct Binding {
  using Raw = P;
  static WARPWALK_HELPER const P& bind(const Raw& raw) { return raw; }
};

template <class T>
struct Binding<T*> {
  using Raw = ArrayArgument;
  static WARPWALK_HELPER T* bind(const Raw& raw) { return static_cast<T*>(raw.data); }
};

template <class T>
struct Binding<Span<T> > {
  using Raw = ArrayArgument;
  static WARPWALK_HELPER Span<T> bind(const Raw& raw) {
    return {static_cast<T*>(raw.data), raw.size};
  }
};

template <class T>
struct Binding<Shared<T> > {
  using Raw = ArrayArgument;
  static WARPWALK_HELPER Shared<T> bind(const Raw& raw) {
    return {reinterpret_cast<std::remove_extent_t<T>*>(warpwalk_shared_arrays + raw.shared_offset),
            raw.size};
  }
};

/// The real __global__ function. Its parameters are the kernel's, with an `ArrayArgument` for each
/// span, shared array and pointer.
template <class Named, class... Raw>
__global__ void __launch_bounds__(1024) entry(Raw... raw) {
  Named::run_thread(raw...);
}

template <auto kernel, class... P>
struct Kernel<kernel, void (*)(P...)> {
  static WARPWALK_HELPER void run_thread(const typename Binding<P>::Raw&... raw) {
    kernel(Binding<P>::bind(raw)...);
  }

  template <class... Given>
  static void record(Recorder& recorder, const char* name, Shape shape, const Given&... given) {
    static_assert(sizeof...(Given) == sizeof...(P),
                  "The kernel takes another number of arguments.");
    const Argument arguments[] = {Parameter<P>::describe(given)..., Argument{}};
    const auto* code = reinterpret_cast<const void*>(entry<Kernel, typename Binding<P>::Raw...>);
    recorder.launch(name, {code, code}, shape, arguments, sizeof...(P));
  }
};

#endif

}  // namespace machine
}  // namespace warpwalk::inline on_ptx
