// Shows progress on standard error: on a terminal when the work is slow, or always with --progress.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <utility>

#include "gpu/base/progress.hpp"

namespace warpwalk {

class ProgressBar final : public Progress {
 public:
  explicit ProgressBar(bool asked)
      : shown_(asked || isatty(STDERR_FILENO) != 0),
        due_(now() + std::chrono::milliseconds(asked ? 0 : 400)) {}
  ~ProgressBar() override { clear(); }

  /// Call this before printing anything else.
  void clear() {
    if (std::exchange(written_, false)) std::fprintf(stderr, "\r%*s\r", width, "");
  }

 private:
  static constexpr int width = 32;
  static std::chrono::steady_clock::time_point now() { return std::chrono::steady_clock::now(); }

  void show(const char* task, double fraction) override {
    if (!shown_ || now() < due_) return;
    fmt::print(
        stderr, "\r{:<{}}",
        fraction < 0 ? fmt::format("{}…", task) : fmt::format("{} {:.0f}%", task, 100 * fraction),
        width);
    written_ = true;
    due_ = now() + std::chrono::milliseconds(100);
  }

  bool shown_;
  bool written_ = false;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace warpwalk
