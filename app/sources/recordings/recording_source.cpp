// Provides the buffers of a recording, and reads them from the file on demand.
#include "app/sources/recordings/recording_source.hpp"

#include <map>

#include "app/sources/recordings/program/recorded_program.hpp"
#include "app/sources/recordings/recording.hpp"
#include "app/sources/shown_as.hpp"
#include "app/sources/spec.hpp"
#include "gpu/capture/format/writer.hpp"

namespace warpwalk {
namespace {

/// It holds one step of each buffer at a time.
class RecordedRun final : public RunSource {
 public:
  RecordedRun(Device& device, Progress& progress, std::shared_ptr<const Recording> recording)
      : RunSource(device, progress), recording_(std::move(recording)) {
    *run_info_ = recording_->run_info;
  }

  BufferView view(const Position& at, int buffer) override {
    const BufferInfo& info = run_info_->buffer(buffer);
    const int length = timeline().length(at.step, buffer);
    if (length <= 0) return {&info, nullptr, 0};
    Loaded& held = loaded_[buffer];
    const FileArchive& archive = *recording_->archive;
    if (const std::uint64_t version = archive.version(at.step, buffer); held.version != version) {
      held = {};
      held.memory = {device_, std::size_t{1} * length * info.type.size};
      archive.fetch(at.step, buffer, device_, held.memory.data(), progress_);
      held.version = version;
    }
    return {&info, held.memory.data(), length};
  }

  Mismatch check_result() override { return recording_->mismatch; }

 private:
  RangeSet find_written_fills(const Position& at, int buffer) override {
    const auto& stored = recording_->archive->written_fills;
    const auto found = stored.find({at.step, buffer});
    return found != stored.end() ? found->second : RangeSet();
  }

  struct Loaded {
    std::uint64_t version = 0;
    Memory memory;
  };

  std::shared_ptr<const Recording> recording_;
  std::map<int, Loaded> loaded_;  ///< By buffer.
};

}  // namespace

const Setting& RecordingSource::require_setting(std::string_view /*setting*/) const {
  throw BadInput(name + " is a recording, which has no settings to change.");
}

Settings RecordingSource::resolve(const Settings& given) const {
  for (const auto& [setting, text] : given.all()) require_setting(setting);
  return {};
}

StartRun RecordingSource::load(const Spec& spec, LoadedFiles& loaded, Device& device,
                               Progress& progress) const {
  if (!loaded.of_source.has_value() || loaded.outdated) {
    loaded.of_source = ChunkFile(path).version() == format::version
                           ? std::any(open_program_recording(path, progress))
                           : std::any(open_recording(path, progress));
  }
  using Calls = std::shared_ptr<const ProgramRecording>;
  return [recording = loaded.of_source, display = ProgramDisplay{name, spec.shown_as}, &device,
          &progress] {
    if (const auto* program = std::any_cast<Calls>(&recording))
      return replay_program(*program, display, device, progress);
    return with_buffers_shown_as(
        std::make_unique<RecordedRun>(device, progress,
                                      std::any_cast<std::shared_ptr<const Recording>>(recording)),
        display.shown_as);
  };
}

}  // namespace warpwalk
