// The command that is being recorded: its process, and the pipes that its output comes through.
#pragma once

#include <array>
#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/io/child.hpp"
#include "gpu/capture/format/calls.hpp"

namespace warpwalk {

class RecordedProcess {
 public:
  /// `environment` is added to this program's. A command in the foreground shares this program's
  /// input and gets its signals; any other has a process group of its own.
  RecordedProcess(std::vector<std::string> words, std::vector<std::string> environment,
                  bool is_foreground);
  RecordedProcess(const RecordedProcess&) = delete;
  RecordedProcess& operator=(const RecordedProcess&) = delete;
  ~RecordedProcess();

  /// Waits up to 100 ms for output. A stream for which `take` returns false is closed.
  void read_output(const std::function<bool(const format::Output&)>& take);
  /// Whether any process that the command has started can still write.
  bool has_open_output() const { return outputs_[0] >= 0 || outputs_[1] >= 0; }
  Child& child() { return *child_; }

 private:
  static constexpr std::array passed_signals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

  void close_output(int stream);

  std::optional<Child> child_;
  bool is_foreground_;
  std::array<int, 2> outputs_ = {-1, -1};
  std::array<struct sigaction, passed_signals.size()> earlier_actions_{};
};

}  // namespace warpwalk
