// Lets a job read a buffer whose type is known only at run time.
#pragma once

#include <cstdint>
#include <type_traits>

#include "gpu/device/watch.hpp"
#include "gpu/model/element.hpp"

namespace warpwalk {

/// One field of every cell of a buffer.
struct Column {
  const unsigned char* data;
  int stride;
  int length;
  Scalar scalar;
  bool all_written;  ///< True for an input, in which `unwritten_byte` is an ordinary value.
  KeySet written_fills = {};  ///< The cells in which it is one too.

  template <class T>
  WARPWALK_BOTH T at(int cell) const {
    return *reinterpret_cast<const T*>(data + std::int64_t{cell} * stride);
  }

  template <class T>
  WARPWALK_BOTH bool is_unwritten(T value, int cell) const {
    return !all_written && is_fill(value) && !written_fills.contains(cell);
  }

  template <class T>
  WARPWALK_BOTH static bool is_fill(T value) {
    if constexpr (std::is_class_v<T>) {
      return value.bits == 0x0101 * unwritten_byte;
    } else if constexpr (std::is_same_v<T, float>) {
      return value == -0x1.FDFDFCp+126F;
    } else if constexpr (std::is_same_v<T, double>) {
      return value == -0x1.EFEFEFEFEFEFEp+1008;
    } else {
      return value == static_cast<T>(0x0101010101010101ULL * unwritten_byte);
    }
  }
};

/// Calls `use(value, cell)` for every `range.stride`-th cell of [range.begin, range.end). Loads are
/// batched, because one load at a time would use only half of a GPU's memory bandwidth.
template <class T, class Range, class Use>
WARPWALK_BOTH void for_each_value(const Column& column, Range range, Use use) {
  constexpr int batch = 8;
  int cell = range.begin;
  for (; cell + (batch - 1) * range.stride < range.end; cell += batch * range.stride) {
    T values[batch];
    for (int i = 0; i < batch; ++i) values[i] = column.at<T>(cell + i * range.stride);
    for (int i = 0; i < batch; ++i) use(values[i], cell + i * range.stride);
  }
  for (; cell < range.end; cell += range.stride) use(column.at<T>(cell), cell);
}

}  // namespace warpwalk
