// Reloads the user's files when they change: code that is saved again, and recordings that grow.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "app/state/session.hpp"

namespace warpwalk {

/// It polls the files' times and sizes, which also works on network file systems.
class Reloader {
 public:
  /// `wake` is called, on a thread of its own, when a file has changed.
  explicit Reloader(std::function<void()> wake);

  /// Call it once per frame, before `Session::end_frame`.
  void update(State& state, const Session& session);

 private:
  using Stamps = std::map<std::string, std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

  static Stamps stamps_of(Stamps files);
  void watch(const std::vector<std::string>& paths);
  void poll(const std::stop_token& stop);
  void reload_code(State& state, const Source& source);

  std::function<void()> wake_;
  /// The source's path, and that of a recording that it is compared with.
  std::vector<std::string> sources_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Stamps known_;
  bool has_update_ = false;
  std::jthread thread_;
};

}  // namespace warpwalk
