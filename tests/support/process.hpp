// Starts the program, and others, as a script would.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/support/fixtures.hpp"

namespace warpwalk {

/// The warpwalk that was built beside the tests.
std::string program_path();

class Process {
 public:
  /// `display` becomes its DISPLAY. It has none if that is empty. Its preferences are kept in
  /// `home`, or else in a folder of its own.
  explicit Process(std::vector<std::string> words, const std::string& display = "",
                   const std::string& home = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  /// Waits for its end. A signal gives 128 and the signal's number.
  int status();
  std::string output() const { return scratch_.read("output"); }
  std::string errors() const { return scratch_.read("errors"); }

 private:
  Scratch scratch_;
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// Whether `condition` comes true within half a minute.
bool eventually(const std::function<bool()>& condition);

}  // namespace warpwalk
