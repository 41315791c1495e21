// Wraps a run that has only buffers, so that some of them are shown as another type.
#include <algorithm>
#include <utility>
#include <vector>

#include "app/sources/shown_as.hpp"
#include "gpu/base/error.hpp"
#include "gpu/model/launch_usage.hpp"

namespace warpwalk {
namespace {

class RetypedRun final : public RunSource {
 public:
  RetypedRun(std::unique_ptr<RunSource> source, const std::map<std::string, std::string>& forms)
      : RunSource(source->device(), source->progress()), source_(std::move(source)) {
    *run_info_ = source_->run_info();
    auto made = std::make_shared<Timeline>(source_->timeline());
    for (const auto& [name, form] : forms) retype(*made, source_->timeline().require(name), form);
    run_info_->timeline = std::move(made);
  }

  BufferView view(const Position& at, int buffer) override {
    const BufferInfo& info = run_info_->buffer(buffer);
    const int length = std::max(timeline().length(at.step, buffer), 0);
    const auto derived = coordinates_.find(buffer);
    if (derived == coordinates_.end()) return {&info, source_->view(at, buffer).data, length};
    Coordinates& points = derived->second;
    const int content = timeline().content(timeline().stage_index(at.step) + 1, buffer).id;
    if (length > 0 && (content != points.content || timeline().ends_at_barrier(at.step))) {
      std::string stored(std::size_t{1} * length * points.unpacking.stride, '\0');
      device_.download(stored.data(), source_->view(at, points.from).data, stored.size());
      std::string storage;
      const std::string_view cells = points.unpacking.unpack(stored, storage);
      if (points.memory.bytes() != cells.size()) points.memory = {device_, cells.size()};
      device_.upload(points.memory.data(), cells.data(), cells.size());
      points.content = timeline().ends_at_barrier(at.step) ? -1 : content;
    }
    return {&info, points.memory.data(), length};
  }

  Mismatch check_result() override { return source_->check_result(); }
  LaunchResources resources(int stage) override { return source_->resources(stage); }

 private:
  struct Coordinates {
    int from;
    Unpacking unpacking;
    int content = -1;
    Memory memory;
  };

  RangeSet find_written_fills(const Position& at, int buffer) override {
    const auto derived = coordinates_.find(buffer);
    const int own = derived == coordinates_.end() ? buffer : derived->second.from;
    const BufferView stored = source_->settled_view(at, own);
    RangeSet cells;
    if (stored.written_fills == nullptr) return cells;
    const std::int64_t from = stored.info->type.size;
    const std::int64_t to = run_info_->buffer(own).type.size;
    for (const KeyRange range : stored.written_fills->cells.ranges())
      cells.add({range.begin * from / to, (range.end * from + to - 1) / to});
    return cells;
  }

  /// Calls `use` with each length that the timeline has for the buffer.
  static void for_lengths(Timeline& timeline, int buffer, auto use) {
    if (buffer < std::ssize(timeline.initial)) use(timeline.initial[buffer].length);
    if (buffer < std::ssize(timeline.later_contents)) {
      for (auto& [stages_done, content] : timeline.later_contents[buffer]) use(content.length);
    }
    for (Stage& stage : timeline.stages) {
      for (BufferUse& each : stage.uses) {
        if (each.buffer == buffer) use(each.length);
      }
    }
  }

  void retype(Timeline& timeline, int buffer, const std::string& form) {
    const std::int64_t old_size = timeline.buffers[buffer].type.size;
    std::int64_t longest = 0;
    for_lengths(timeline, buffer,
                [&](int length) { longest = std::max<std::int64_t>(longest, length); });
    BufferInfo& info = timeline.buffers[buffer];
    const std::int64_t most = show_as(info, form, longest * old_size);
    if (info.shared && most * info.type.size != longest * old_size)
      throw BadInput(info.name + " is shared memory, so its new type and shape must fill it.");
    info.placement.reset();
    for_lengths(timeline, buffer, [&](int& length) {
      if (length > 0) length = static_cast<int>(std::min(most, length * old_size / info.type.size));
    });
    std::optional<Unpacking> points = split_off_points(info);
    if (!points) return;
    const int added = static_cast<int>(timeline.buffers.size());
    timeline.buffers.push_back(points->info);
    for (int done = 0; done <= std::ssize(timeline.stages); ++done)
      timeline.set_content(done, added, timeline.content(done, buffer));
    coordinates_.emplace(added, Coordinates{buffer, std::move(*points)});
  }

  std::unique_ptr<RunSource> source_;
  std::map<int, Coordinates> coordinates_;
};

}  // namespace

std::unique_ptr<RunSource> with_buffers_shown_as(std::unique_ptr<RunSource> source,
                                                 const std::map<std::string, std::string>& forms) {
  if (forms.empty()) return source;
  return std::make_unique<RetypedRun>(std::move(source), forms);
}

}  // namespace warpwalk
