// What a variant's host function calls to allocate, launch and read back.
#pragma once

#include <cstdint>

#ifdef WARPWALK_PLAIN
#include "gpu/kernel/plain.cuh"
#else
#include "gpu/kernel/entry.hpp"
#include "gpu/kernel/intrinsics.hpp"
#endif

#include "gpu/kernel/library.hpp"
#include "gpu/kernel/raw.hpp"

namespace warpwalk::inline WARPWALK_BACKEND {

using std::uint64_t;

/// `count` divided by `size`, rounded up.
__host__ __device__ constexpr int blocks_for(int count, int size) {
  return (count + size - 1) / size;
}

/// The smallest power of two that is at least `count`.
constexpr int next_power_of_two(int count) {
  int power = 1;
  while (power < count) power *= 2;
  return power;
}

/// A grid or a block, as numbers or as CUDA's dim3.
struct Sides : Extent {
  using Extent::Extent;
  template <class Dim3, class = decltype(Dim3::z)>
  constexpr Sides(const Dim3& sides) : Extent(sides.x, sides.y, sides.z) {}
};

/// The grid of a launch, and the source line that chose it.
struct Blocks {
  template <class Count>
  Blocks(Count count, WARPWALK_CALLER) : grid(Sides(count)), place(place_at(line, file)) {}

  Extent grid;
  Place place;
};

/// A variant's host function runs once and calls this class. Every call is recorded for replay.
class Run {
 public:
  explicit Run(Recorder& recorder) : recorder_(recorder) {}

  int setting(const char* name) const { return static_cast<int>(number(name)); }
  /// A setting's number, or one element of its list of numbers.
  double number(const char* name, int index = 0) const { return recorder_.number(name, index); }
  const char* text(const char* name) const { return recorder_.text(name); }
  bool chose(const char* name, const char* choice) const {
    return std::strcmp(text(name), choice) == 0;
  }

  template <class T>
  Buffer<T> input(const char* name) const {
    return {recorder_, recorder_.find(name, element_type<T>)};
  }

  /// Calls `use` with the named input, as a buffer of the one type in `Types` that it holds.
  template <class... Types, class Use>
  void with_input(const char* name, Use use) const {
    ((input<Types>(name).id() >= 0 ? use(input<Types>(name)) : void()), ...);
  }

  /// A new buffer with unwritten cells. If the name is in use, a number is appended to it.
  template <class T>
  Buffer<T> allocate(const char* name, int length, Role role = Role::values) {
    const Buffer<T> buffer(recorder_, recorder_.declare(name, element_type<T>, role, false));
    resize(buffer, length);
    return buffer;
  }

  template <class T>
  SharedArray<T> shared(const char* name, int length, Role role = Role::values) {
    return {recorder_.declare(name, element_type<T>, role, true), length};
  }

  /// Marks a buffer as a picture with this many cells in a row.
  template <class T>
  void set_width(Buffer<T> buffer, int cells) {
    recorder_.set_width(buffer.id(), cells);
  }

  /// Names the values 0, 1, 2, ... of a buffer of states. `names` is separated by commas.
  void name_values(Buffer<int> buffer, const char* names) {
    recorder_.name_values(buffer.id(), names);
  }

  /// Keeps the cells that fit.
  template <class T>
  void resize(Buffer<T> buffer, int length) {
    recorder_.resize(buffer.id(), length);
  }

  template <class T>
  void release(Buffer<T> buffer) {
    recorder_.release(buffer.id());
  }

  /// Swaps the contents of two buffers, like swapping two pointers.
  template <class T>
  void swap(Buffer<T> first, Buffer<T> second) {
    recorder_.swap_buffers(first.id(), second.id());
  }

  /// Copies one cell to the host.
  template <class T>
  T read(Buffer<T> buffer, int cell) {
    T value{};
    recorder_.read(buffer.id(), cell, &value);
    return value;
  }

  /// Sets the title of the following steps. `{}` in the title is replaced by `number`.
  void phase(const char* title, long long number = 0) { recorder_.phase(title, number); }

  /// Sets which bits of the keys the following steps sort by.
  void digit(int shift, int bits) {
    recorder_.annotate("digit shift", min(max(shift, 0), 31));
    recorder_.annotate("digit bits", min(max(bits, 0), 8));
  }

  /// `kernel<<<grid, block>>>(arguments...)`.
  template <auto kernel, class... Arguments>
  void launch(Blocks blocks, Sides block, const Arguments&... arguments) {
    machine::Kernel<kernel>::record(recorder_, __PRETTY_FUNCTION__,
                                    {blocks.grid, block, 0, blocks.place}, arguments...);
  }

#ifdef WARPWALK_OWN_LAB
  /// `kernel<<<grid, block, shared_bytes>>>(arguments...)`, for `extern __shared__`.
  template <auto kernel, class... Arguments>
  void launch_shared(Blocks blocks, Sides block, int shared_bytes, const Arguments&... arguments) {
    machine::Kernel<kernel>::record(recorder_, __PRETTY_FUNCTION__,
                                    {blocks.grid, block, shared_bytes, blocks.place}, arguments...);
  }
#endif

  /// Marks the next launch as one whose result depends on thread order. It is then never replayed,
  /// so that each of its steps always shows the same bytes.
  Run& unordered() {
    recorder_.next_is_unordered();
    return *this;
  }

  /// Launches enough blocks of the `block` setting's size for `threads` threads, which may be 0.
  template <auto kernel, class... Arguments>
  void launch_for(int threads, const Arguments&... arguments) {
    const int block = setting("block");
    machine::Kernel<kernel>::record(recorder_, __PRETTY_FUNCTION__,
                                    {blocks_for(threads, block), block}, arguments...);
  }

  /// `kernel<<<grid, block, shared_bytes>>>(arguments...)`, for a kernel on raw pointers. It is one
  /// step, with no trace.
  template <auto kernel, class... Arguments>
  void launch_raw(Shape shape, const Arguments&... arguments) {
    machine::Raw<kernel>::record(recorder_, __PRETTY_FUNCTION__, shape, arguments...);
  }

  /// `kernel(device, arguments...)`, with a pointer for each buffer. It is one step.
  template <auto kernel, class... Arguments>
  void call(Place place, const Arguments&... arguments) {
    machine::Library<kernel>::record(recorder_, __PRETTY_FUNCTION__, place, arguments...);
  }

  // Library steps: CUB on the GPU, and plain loops on the CPU. They leave no trace.

  /// Sorts stably by the low `bits` of the keys.
  void sort_pairs(Buffer<uint64_t> keys, Buffer<int> values, int bits = 64, WARPWALK_CALLER) {
    call<library::sort_pairs>(place_at(line, file), keys, values, min(keys.size(), values.size()),
                              bits);
  }

  void sort_pairs(Buffer<unsigned> keys, Buffer<int> values, WARPWALK_CALLER) {
    call<library::sort_words>(place_at(line, file), keys, values, min(keys.size(), values.size()));
  }

  /// Returns the sum of the whole input.
  int exclusive_scan(Buffer<int> input, Buffer<int> output, WARPWALK_CALLER) {
    call<library::exclusive_scan>(place_at(line, file), input, output,
                                  min(input.size(), output.size()));
    const int last = input.size() - 1;
    return last < 0 ? 0 : read(output, last) + read(input, last);
  }

 private:
  Recorder& recorder_;
};

}  // namespace warpwalk::inline WARPWALK_BACKEND
