// Spawns a program with a pipe for its input and an in-memory file for its messages.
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

#include "gpu/base/error.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

/// The result points into `added`.
std::vector<char*> environment_with(std::vector<std::string>& added) {
  std::vector<char*> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view name(*variable, std::strcspn(*variable, "=") + 1);
    if (std::ranges::none_of(added, [&](const std::string& own) { return own.starts_with(name); }))
      variables.push_back(*variable);
  }
  for (std::string& variable : added) variables.push_back(variable.data());
  variables.push_back(nullptr);
  return variables;
}

}  // namespace

Child::Child(std::vector<std::string> words, Wiring wiring)
    : disposable_(wiring.disposable), log_(memfd_create("log", MFD_CLOEXEC)) {
  std::array ends = {-1, -1};
  int failure = log_ < 0 || pipe2(ends.data(), O_CLOEXEC) != 0 ? errno : 0;
  input_ = ends[1];
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (wiring.descriptors.empty())
    wiring.descriptors = {ends[0], wiring.output.value_or(log_), log_};
  for (int number = 0; number < std::ssize(wiring.descriptors); ++number)
    posix_spawn_file_actions_adddup2(&actions, wiring.descriptors[number], number);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (disposable_) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  if (failure == 0)
    failure =
        posix_spawnp(&id_, wiring.file.empty() ? arguments[0] : wiring.file.c_str(), &actions,
                     &attributes, arguments.data(), environment_with(wiring.environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (failure == 0) return;
  close(input_);
  close(log_);
  throw Unavailable(fmt::format("Cannot start {}: {}.", words[0], std::strerror(failure)));
}

Child::~Child() {
  if (!status_) disposable_ ? kill_group() : kill(id_, SIGTERM);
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
  if (status_ || waitpid(id_, &raw, flags) != id_) return;
  signal_ = WIFEXITED(raw) ? 0 : WTERMSIG(raw);
  status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + signal_;
}

int Child::kill_group() {
  kill(-id_, SIGKILL);
  // It may have moved to another group.
  if (!status_) kill(id_, SIGKILL);
  return finish();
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

std::string Child::log(bool beginning) const {
  struct stat facts {};
  fstat(log_, &facts);
  std::string text(std::min<off_t>(facts.st_size, 1 << 16), '\0');
  text.resize(std::max<ssize_t>(
      pread(log_, text.data(), text.size(), beginning ? 0 : facts.st_size - std::ssize(text)), 0));
  return text;
}

std::optional<std::string> find_program(const std::string& name) {
  const char* folders = std::getenv("PATH");
  for (const std::string_view folder : split(folders != nullptr ? folders : "/usr/bin:/bin", ':')) {
    const std::filesystem::path path = name.find('/') != std::string::npos
                                           ? std::filesystem::path(name)
                                           : std::filesystem::path(folder) / name;
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0)
      return path;
  }
  return std::nullopt;
}

std::string own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

}  // namespace warpwalk
