// Lets long work that is given no `Progress`, such as a copy or a job on the CPU, be cancelled.
#pragma once

#include <cstddef>
#include <utility>

#include "gpu/base/progress.hpp"

namespace warpwalk {

/// While one exists, its thread's long work on the CPU may throw `Cancelled`.
class CancelScope {
 public:
  explicit CancelScope(const Progress& progress) : outer_(std::exchange(current, &progress)) {}
  CancelScope(const CancelScope&) = delete;
  CancelScope& operator=(const CancelScope&) = delete;
  ~CancelScope() { current = outer_; }

  static const Progress& progress_or(const Progress& other) {
    return current != nullptr ? *current : other;
  }

  static void check() {
    if (current != nullptr) current->check();
  }

  /// For a loop over cheap items: it checks at intervals, and never in a short loop.
  static void check_at(std::size_t item) {
    if (item % 0x10000 == 0xFFFF) check();
  }

 private:
  static inline thread_local const Progress* current = nullptr;
  const Progress* outer_;
};

}  // namespace warpwalk
