// Polls the files while there are any, and sleeps otherwise.
#include "app/state/reloader.hpp"

namespace warpwalk {

Reloader::Reloader(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { poll(stop); }) {}

Reloader::Stamps Reloader::stamps_of(Stamps files) {
  std::error_code absent;
  for (auto& [path, stamp] : files)
    stamp = {std::filesystem::last_write_time(path, absent),
             std::filesystem::file_size(path, absent)};
  return files;
}

void Reloader::watch(const std::vector<std::string>& paths) {
  Stamps files;
  for (const std::string& path : paths) files[path] = {};
  files = stamps_of(std::move(files));
  const std::lock_guard lock(mutex_);
  known_ = std::move(files);
  has_update_ = false;
  changed_.notify_all();
}

void Reloader::poll(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds interval(60);
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !known_.empty(); }) && !stop.stop_requested()) {
    const Stamps before = known_;
    lock.unlock();
    const bool differs = stamps_of(before) != before;
    // An editor may be half way through saving.
    std::this_thread::sleep_for(interval);
    lock.lock();
    if (differs && known_ == before && !std::exchange(has_update_, true)) wake_();
  }
}

void Reloader::reload_code(State& state, const Source& source) {
  watch({source.path});
  state.attempt([&] {
    watch(source.files(state.spec));
    state.adopt(open_source(source.path));
    if (state.notice && state.notice->is_error) state.notice.reset();
  });
}

void Reloader::update(State& state, const Session& session) {
  const Source& source = *state.spec.source;
  std::vector<std::string> sources;
  if (!source.path.empty()) sources.push_back(source.path);
  if (state.against && state.against->other != nullptr && !state.against->other->path.empty())
    sources.push_back(state.against->other->path);
  const bool is_new = std::exchange(sources_, sources) != sources;
  std::unique_lock lock(mutex_);
  const bool has_changed = has_update_;
  lock.unlock();
  // A program's source is the same object when only a file of --with or -I has changed.
  if (source.can.take_arguments && has_changed && !is_new) ++state.spec.revision;
  if (source.can.edit_code && (is_new || has_changed)) return reload_code(state, source);
  // Reload a recording only after the previous reload is shown, however fast it grows.
  const bool is_due = has_changed && session.run_info() != nullptr && session.spec() == state.spec;
  if (is_new || is_due) watch(sources);
  if (is_new || !is_due) return;
  ++state.spec.revision;
  if (session.step() == session.run_info()->steps() && state.playback.wanted() >= session.step())
    state.playback.go_to(Playback::end);
}

}  // namespace warpwalk
