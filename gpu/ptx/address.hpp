// Generic addresses. Each state space has a window that no host or GPU pointer can lie in.
#pragma once

#include <cstdint>

#include "gpu/ptx/types.hpp"

namespace warpwalk::ptx {

constexpr int window_bits = 52;

/// The address of a window's byte 0. It is in the middle, so a wild index stays in the window.
constexpr std::uint64_t window_origin(int window) {
  return (std::uint64_t{2} * window + 1) << (window_bits - 1);
}

/// A block's shared memory starts at this offset, as on a GPU, so that no variable's address is 0.
constexpr std::uint32_t shared_start = 1024;

constexpr std::uint64_t shared_base = window_origin(1) + shared_start;
constexpr std::uint64_t local_base = window_origin(2);
constexpr std::uint64_t parameter_base = window_origin(3);
constexpr std::uint64_t function_base = window_origin(4);

/// Constant memory is global memory here.
constexpr Space space_of(std::uint64_t address) {
  switch (address >> window_bits) {
    case 1:
      return Space::shared;
    case 2:
      return Space::local;
    case 3:
      return Space::parameter;
    default:
      return Space::global;
  }
}

}  // namespace warpwalk::ptx
