// Spawns a program with a pipe for its input and a file in memory for its words.
#include "app/io/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include "gpu/runtime/error.hpp"

namespace warpwalk {

Child::Child(std::vector<std::string> words, std::optional<int> output)
    : log_(memfd_create("log", MFD_CLOEXEC)) {
  std::array ends = {-1, -1};
  int failure = log_ < 0 || pipe2(ends.data(), O_CLOEXEC) != 0 ? errno : 0;
  input_ = ends[1];
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.value_or(log_), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, log_, STDERR_FILENO);
  if (failure == 0)
    failure = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (failure == 0) return;
  close(input_);
  close(log_);
  throw Unavailable(fmt::format("Cannot start {}: {}.", words[0], std::strerror(failure)));
}

Child::~Child() {
  if (!status_) kill(id_, SIGTERM);
  finish();
  close(log_);
}

bool Child::feed(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(input_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

void Child::reap(int flags) {
  int raw = 0;
  if (!status_ && waitpid(id_, &raw, flags) == id_)
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
}

int Child::finish() {
  if (input_ >= 0) close(std::exchange(input_, -1));
  reap(0);
  return status_.value_or(-1);
}

std::optional<int> Child::status() {
  reap(WNOHANG);
  return status_;
}

std::string Child::log() const {
  struct stat facts {};
  fstat(log_, &facts);
  std::string text(std::min<off_t>(facts.st_size, 1 << 16), '\0');
  text.resize(std::max<ssize_t>(
      pread(log_, text.data(), text.size(), facts.st_size - std::ssize(text)), 0));
  return text;
}

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace warpwalk
