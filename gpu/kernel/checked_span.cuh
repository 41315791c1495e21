// The Span of an own lab on a GPU, where a wrong index would end the run: it tests each one.
#pragma once

namespace warpwalk::inline on_ptx {

/// It has the layout of an `ArrayArgument`, so that the host can pass it. An out-of-bounds read
/// gives zero, and an out-of-bounds write is dropped.
template <class T>
class Span {
 public:
  using Value = std::remove_const_t<T>;

  WARPWALK_HELPER Span(T* data, int size, int offset = 0)
      : data_(data), size_(size), offset_(offset) {}
  /// Its size is not known, and its indices are not tested.
  WARPWALK_HELPER Span(T* data) : Span(data, unknown_size) {}

  template <class Mutable>
  requires std::is_same_v<const Mutable, T> WARPWALK_HELPER Span(const Span<Mutable>& other)
      : Span(other.data_, other.size_, other.offset_) {}

  WARPWALK_HELPER int size() const { return max(size_ - offset_, 0); }

  template <class Integer>
  WARPWALK_HELPER T& operator[](Integer index) const {
    const long long cell = offset_ + static_cast<long long>(index);
    // A buffer has a spare cell at its end, so that `&span[size]` is the pointer that it should be.
    const bool is_inside = cell >= 0 && cell < size_ + (is_shared() ? 0LL : 1LL);
    return is_inside || size_ == unknown_size ? first()[cell] : spare_cell();
  }
  template <class Integer>
  WARPWALK_HELPER Span operator+(Integer cells) const {
    return {data_, size_, offset_ + static_cast<int>(cells)};
  }
  template <class Integer>
  requires std::is_convertible_v<Integer, int> WARPWALK_HELPER Span operator-(Integer cells) const {
    return *this + -static_cast<int>(cells);
  }

  WARPWALK_HELPER Span& operator+=(int cells) { return *this = *this + cells; }
  WARPWALK_HELPER Span& operator-=(int cells) { return *this += -cells; }
  WARPWALK_HELPER Span& operator++() { return *this += 1; }
  WARPWALK_HELPER Span operator++(int) { return (*this += 1) - 1; }
  WARPWALK_HELPER T& operator*() const { return (*this)[0]; }
  WARPWALK_HELPER T* operator->() const { return &**this; }
  WARPWALK_HELPER operator T*() const { return first() + offset_; }

 private:
  friend class Span<const T>;

  /// The host does not know the address of shared memory, so it passes an offset in it.
  WARPWALK_HELPER bool is_shared() const { return address() < 1 << 20; }
  WARPWALK_HELPER std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(data_); }
  WARPWALK_HELPER T* first() const {
    return is_shared() ? reinterpret_cast<T*>(warpwalk_shared_arrays + address()) : data_;
  }

  static __device__ __noinline__ T& spare_cell() {
    constexpr unsigned count = 1024;
    alignas(16) static unsigned char cells[count][sizeof(T)];
    const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * blockIdx.x);
    return *static_cast<T*>(memset(cells[thread % count], 0, sizeof(T)));
  }

  T* data_;
  int size_;
  int offset_;
};

}  // namespace warpwalk::inline on_ptx
