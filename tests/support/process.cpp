// Spawns processes with their output in files.
#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace warpwalk {

std::string program_path() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("warpwalk");
}

Process::Process(std::vector<std::string> words, const std::string& display,
                 const std::string& home) {
  words.insert(words.begin(),
               {"env", "-u", "WAYLAND_DISPLAY", "-u", "XDG_CURRENT_DESKTOP", "DISPLAY=" + display,
                "XDG_CONFIG_HOME=" + (home.empty() ? scratch_.path("") : home), "VISUAL=true",
                "XDG_CACHE_HOME=" +
                    std::filesystem::path(program_path()).replace_filename("test-cache").string()});
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, scratch_.path("output").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, scratch_.path("errors").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  const int failure = posix_spawnp(&id_, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::runtime_error("Cannot start a process");
}

Process::~Process() {
  if (!status_) kill(id_, SIGTERM);
  status();
}

int Process::status() {
  if (!status_) {
    int raw = 0;
    waitpid(id_, &raw, 0);
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return *status_;
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
  return true;
}

}  // namespace warpwalk
