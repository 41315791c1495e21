// Starts the command so that it behaves as it would with no recorder between it and the terminal.
#include "app/sources/programs/recorded_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <pty.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <utility>

#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

std::atomic<pid_t> foreground_process = 0;

void pass_signal(int signal, siginfo_t* origin, void* /*context*/) {
  // The terminal sends its signals to the command too.
  if (const pid_t id = foreground_process; id > 0 && origin->si_code != SI_KERNEL) kill(id, signal);
}

/// The ends for reading and for writing. On a terminal, C's stdout is written line by line, so a
/// crash loses none of it.
std::array<int, 2> open_output(int stream, bool as_terminal) {
  std::array ends = {-1, -1};
  termios unchanged_bytes{};
  cfmakeraw(&unchanged_bytes);
  winsize size{24, 80, 0, 0};
  ioctl(stream, TIOCGWINSZ, &size);
  if (as_terminal && openpty(&ends[0], &ends[1], nullptr, &unchanged_bytes, &size) == 0) {
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  } else if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw Unavailable(fmt::format("Cannot make a pipe: {}.", std::strerror(errno)));
  }
  return ends;
}

}  // namespace

RecordedProcess::RecordedProcess(std::vector<std::string> words,
                                 std::vector<std::string> environment, bool is_foreground)
    : is_foreground_(is_foreground) {
  const auto output = open_output(STDOUT_FILENO, !is_foreground || isatty(STDOUT_FILENO) != 0);
  const auto errors = open_output(STDERR_FILENO, is_foreground && isatty(STDERR_FILENO) != 0);
  const int input = is_foreground ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open("/dev/null", O_RDONLY | O_CLOEXEC);
  outputs_ = {output[0], errors[0]};
  const std::vector childs_ends = {input, output[1], errors[1]};
  try {
    child_.emplace(std::move(words), Child::Wiring{.disposable = !is_foreground,
                                                   .environment = std::move(environment),
                                                   .descriptors = childs_ends});
  } catch (const Unavailable&) {
    for (const int end : {input, output[0], output[1], errors[0], errors[1]}) close(end);
    throw;
  }
  for (const int end : childs_ends) close(end);
  if (!is_foreground) return;
  foreground_process = child_->id();
  struct sigaction action {};
  action.sa_sigaction = pass_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (std::size_t at = 0; at < passed_signals.size(); ++at)
    sigaction(passed_signals[at], &action, &earlier_actions_[at]);
}

RecordedProcess::~RecordedProcess() {
  for (const int stream : {0, 1}) close_output(stream);
  if (!is_foreground_) return;
  foreground_process = 0;
  for (std::size_t at = 0; at < passed_signals.size(); ++at)
    sigaction(passed_signals[at], &earlier_actions_[at], nullptr);
}

void RecordedProcess::close_output(int stream) {
  if (outputs_[stream] >= 0) close(std::exchange(outputs_[stream], -1));
}

void RecordedProcess::read_output(const std::function<bool(const format::Output&)>& take) {
  std::array waits = {pollfd{outputs_[0], POLLIN, 0}, pollfd{outputs_[1], POLLIN, 0}};
  // With both closed, the command is about to end.
  if (poll(waits.data(), waits.size(), has_open_output() ? 100 : 5) <= 0) return;
  for (const int stream : {0, 1}) {
    if (waits[stream].revents == 0) continue;
    std::array<char, 1 << 16> bytes;
    const ssize_t size = TEMP_FAILURE_RETRY(read(outputs_[stream], bytes.data(), bytes.size()));
    if (size <= 0 || !take({std::string(bytes.data(), size), stream == 1})) close_output(stream);
  }
}

}  // namespace warpwalk
