// Progress reports and cancellation for long work.
#pragma once

#include <exception>

namespace warpwalk {

struct Cancelled : std::exception {
  const char* what() const noexcept override { return "The work was cancelled."; }
};

/// The base class reports nothing and never cancels.
class Progress {
 public:
  virtual ~Progress() = default;

  /// May be called from any thread.
  virtual bool cancelled() const { return false; }

  /// `task` is a string literal. A negative `fraction` means that the total is unknown.
  void report(const char* task, double fraction) {
    show(task, fraction);
    check();
  }

  void check() const {
    if (cancelled()) throw Cancelled();
  }

 protected:
  virtual void show(const char* /*task*/, double /*fraction*/) {}
};

}  // namespace warpwalk
