// Another program, started from a list of arguments and never through a shell.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpwalk {

class Child {
 public:
  /// Its standard output goes to `output`, or else to the log with its errors.
  /// Throws `Unavailable` if it cannot be started.
  explicit Child(std::vector<std::string> words, std::optional<int> output = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Ends it, if it is still running.
  ~Child();

  /// To its standard input. Gives false if it no longer reads.
  bool feed(std::string_view bytes) const;
  /// Closes its input, and waits for its exit status.
  int finish();
  /// Nothing while it runs.
  std::optional<int> status();
  /// The end of what it has said.
  std::string log() const;

 private:
  void reap(int flags);

  pid_t id_ = 0;
  int input_ = -1;
  int log_ = -1;
  std::optional<int> status_;
};

/// This program's own file.
std::string own_program();

}  // namespace warpwalk
