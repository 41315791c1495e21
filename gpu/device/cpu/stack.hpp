// A fiber's stack. Only the scheduler includes this.
#pragma once

#include <boost/context/protected_fixedsize_stack.hpp>
#include <utility>

#include "gpu/device/cpu/context.hpp"

#ifdef WARPWALK_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

namespace warpwalk::cpu {

class Stack {
 public:
  Stack() : memory_(boost::context::protected_fixedsize_stack(bytes).allocate()) {}
  Stack(Stack&& other) noexcept : memory_(std::exchange(other.memory_, {})) {}
  ~Stack() {
    if (memory_.sp == nullptr) return;
    unpoison();
    boost::context::protected_fixedsize_stack().deallocate(memory_);
  }

  /// Stacks of one size would all begin in one cache set, so each is given its own `skew`.
  template <void (*function)()>
  Context begin(std::size_t skew) const {
    unpoison();
    const std::size_t unused = skew % 64 * 64;
    return make_context<function>(static_cast<char*>(memory_.sp) - unused, bytes - unused);
  }

 private:
  /// A thread that was dropped leaves its frames poisoned, even once the memory is unmapped.
  void unpoison() const {
#ifdef WARPWALK_SANITIZE
    __asan_unpoison_memory_region(static_cast<char*>(memory_.sp) - bytes, bytes);
#endif
  }

  static constexpr std::size_t bytes = std::size_t{64} * 1024;
  boost::context::stack_context memory_;
};

}  // namespace warpwalk::cpu
