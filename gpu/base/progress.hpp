// How long work says where it is, and learns that it is no longer wanted.
#pragma once

#include <exception>

namespace warpwalk {

struct Cancelled : std::exception {
  const char* what() const noexcept override { return "The work was cancelled."; }
};

/// The base class reports to nobody and never cancels.
class Progress {
 public:
  virtual ~Progress() = default;

  /// May be called from any thread.
  virtual bool cancelled() const { return false; }

  /// `task` is a string literal; a negative `fraction` means that the end is not known.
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
