// The frames of the calling thread.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace warpwalk::host {

struct Frame {
  std::uintptr_t pc;  ///< Within the call, or within the instruction that a signal interrupted.
  std::uintptr_t stack_pointer;
  std::uintptr_t frame_pointer;
  std::uintptr_t call_frame;  ///< DWARF's canonical frame address.
  bool was_interrupted;
};

class Stack {
 public:
  /// It allocates nothing, so a signal handler may call it.
  static Stack capture();

  /// The innermost first.
  std::span<const Frame> frames() const { return {frames_.data(), count_}; }

 private:
  std::array<Frame, 96> frames_;
  std::size_t count_ = 0;
};

/// DWARF's numbers for the two registers that a frame keeps.
#ifdef __aarch64__
constexpr int frame_pointer_register = 29;
constexpr int stack_pointer_register = 31;
#else
constexpr int frame_pointer_register = 6;
constexpr int stack_pointer_register = 7;
#endif

}
