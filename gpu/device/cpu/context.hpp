// A suspended fiber, and the switch from one to another.
#pragma once

#include <cstddef>

// AVX-512 and APX have registers that the switch below does not name.
#if defined(__x86_64__) && !defined(__AVX512F__) && !defined(__APX_F__) && \
    !defined(WARPWALK_SANITIZE)

namespace warpwalk::cpu {

/// Nothing unwinds a fiber that is dropped: a kernel's frames own nothing.
struct Context {
  void* stack;
  void* code;
  void* frame;
};

/// It is inline and clobbers every register, so the compiler saves only what the caller still
/// needs. Boost's is a call that saves six registers and the floating-point modes.
[[gnu::always_inline]] inline void switch_context(Context* from, const Context* to) {
  asm volatile(
      "lea 1f(%%rip), %%rax\n"
      "mov %%rsp, (%0); mov %%rax, 8(%0); mov %%rbp, 16(%0)\n"
      "mov (%1), %%rsp; mov 16(%1), %%rbp; jmp *8(%1)\n"
      "1:"
      : "+D"(from), "+S"(to)
      :
      : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15", "xmm0",
        "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11",
        "xmm12", "xmm13", "xmm14", "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)",
        "st(6)", "st(7)", "cc", "memory");
}

/// `function` must not return.
template <void (*function)()>
Context make_context(char* top, std::size_t /*bytes*/) {
  void** const return_address = reinterpret_cast<void**>(top) - 1;
  *return_address = nullptr;
  return {return_address, reinterpret_cast<void*>(function), nullptr};
}

}  // namespace warpwalk::cpu

#else

#include <boost/context/detail/fcontext.hpp>

namespace warpwalk::cpu {

struct Context {
  void* stack;
};

inline void switch_context(Context* from, const Context* to) {
  const auto back = boost::context::detail::jump_fcontext(to->stack, from);
  static_cast<Context*>(back.data)->stack = back.fctx;
}

template <void (*function)()>
Context make_context(char* top, std::size_t bytes) {
  return {boost::context::detail::make_fcontext(
      top, bytes, [](boost::context::detail::transfer_t back) {
        static_cast<Context*>(back.data)->stack = back.fctx;
        function();
      })};
}

}  // namespace warpwalk::cpu

#endif
