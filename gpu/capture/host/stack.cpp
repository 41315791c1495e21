// Walks the stack with the unwinder that exceptions use.
#include "gpu/capture/host/stack.hpp"

#include <unwind.h>

namespace warpwalk::host {

Stack Stack::capture() {
  Stack stack;
  const auto add_frame = [](_Unwind_Context* context, void* data) {
    Stack& self = *static_cast<Stack*>(data);
    // The unwinder gives each frame the canonical frame address of the one that it called.
    const std::uintptr_t stack_pointer = _Unwind_GetCFA(context);
    if (self.count_ > 0) self.frames_[self.count_ - 1].call_frame = stack_pointer;
    int was_interrupted = 0;
    const std::uintptr_t next = _Unwind_GetIPInfo(context, &was_interrupted);
    if (next == 0 || self.count_ == self.frames_.size()) return _URC_END_OF_STACK;
    self.frames_[self.count_++] = {.pc = was_interrupted != 0 ? next : next - 1,
                                   .stack_pointer = stack_pointer,
                                   .frame_pointer = _Unwind_GetGR(context, frame_pointer_register),
                                   .call_frame = 0,
                                   .was_interrupted = was_interrupted != 0};
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(add_frame, &stack);
  return stack;
}

}
