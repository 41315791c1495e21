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
  struct Wiring {
    std::optional<int> output;  ///< Its standard output. By default that goes to the log too.
    bool disposable;            ///< It has its own process group, which is killed as a whole.
    std::string file;           ///< What to execute, if the first word does not name that.
    std::vector<std::string> environment;  ///< NAME=VALUE, in addition to this program's.
    std::vector<int> descriptors;          ///< It gets these as 0, 1, 2, ..., in place of all else.
  };

  /// Throws `Unavailable` if it cannot be started.
  explicit Child(std::vector<std::string> words, Wiring wiring = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Ends it, if it is still running.
  ~Child();

  pid_t id() const { return id_; }
  /// Writes to its standard input. Returns false if it no longer reads.
  bool feed(std::string_view bytes) const;
  /// Closes its input, and waits for its exit status.
  int finish();
  /// `nullopt` while it runs.
  std::optional<int> status();
  /// Kills a disposable child and all that it started, and returns its exit status.
  int kill_group();
  /// The signal that has ended it, or 0.
  int signal() const { return signal_; }
  /// The last 64 KiB of its messages, or with `beginning` the first.
  std::string log(bool beginning = false) const;

 private:
  void reap(int flags);

  pid_t id_ = 0;
  bool disposable_;
  int input_ = -1;
  int log_ = -1;
  int signal_ = 0;
  std::optional<int> status_;
};

/// The file of a program on the PATH, or at this path.
std::optional<std::string> find_program(const std::string& name);

/// This program's own file.
std::string own_program();

}  // namespace warpwalk
