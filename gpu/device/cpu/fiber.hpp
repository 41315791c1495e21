// Stacks, and switching between them. Only the scheduler includes this.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <utility>

#ifdef WARPWALK_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

namespace warpwalk::cpu {

/// A suspended stack. Nothing unwinds one that is dropped: a kernel's frames own nothing.
using Context = void*;

#if defined(__x86_64__) && !defined(WARPWALK_SANITIZE)

/// Boost's switch also swaps the floating-point modes, which no kernel changes, and cannot be a
/// tail call. With this one a kernel with many barriers is twice as fast.
[[gnu::naked, gnu::noinline]] inline void switch_context(Context* /*from*/, Context /*to*/) {
  asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"
      "mov %rsp, (%rdi); mov %rsi, %rsp\n"
      "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
      "pop %rcx; jmp *%rcx");
}

/// `function` must not return.
template <void (*function)()>
Context make_context(char* top, std::size_t /*bytes*/) {
  void** const words = reinterpret_cast<void**>(top);
  words[-1] = nullptr;
  words[-2] = reinterpret_cast<void*>(function);
  return words - 8;
}

#else

inline void switch_context(Context* from, Context to) {
  const auto back = boost::context::detail::jump_fcontext(to, from);
  *static_cast<Context*>(back.data) = back.fctx;
}

template <void (*function)()>
Context make_context(char* top, std::size_t bytes) {
  return boost::context::detail::make_fcontext(top, bytes, [](auto back) {
    *static_cast<Context*>(back.data) = back.fctx;
    function();
  });
}

#endif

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
