// Reads a file's arrays, and copies each to the device when it is first looked at.
#include "app/sources/arrays/array_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "app/io/array_file.hpp"
#include "app/io/files.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

struct OpenedArrays {
  RunInfo run_info;
  std::vector<HostArray> arrays;  ///< By buffer.
};

/// Names have no spaces, and no "=", which would end them in --dump and --expect.
std::string array_buffer_name(std::string name, const Timeline& timeline) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter <= ' ' || letter == '='; }, '_');
  if (name.empty()) name = "unnamed";
  std::string unique = name;
  for (int copy = 2; timeline.find(unique) >= 0; ++copy) unique = name + std::to_string(copy);
  return unique;
}

void add_array(const std::string& name, const HostArray& array, Timeline& timeline) {
  BufferInfo info{.name = array_buffer_name(name, timeline),
                  .type = array.type,
                  .input = true,
                  .width = picture_width(array.shape),
                  .shape_from_step = {{0, array.shape}},
                  .plain_bytes = true};
  const auto buffer = static_cast<int>(timeline.buffers.size());
  timeline.buffers.push_back(std::move(info));
  timeline.initial.push_back({buffer + 1, array.length()});
}

std::string arrays_caption(const Timeline& timeline) {
  const BufferInfo& first = timeline.buffers.front();
  if (timeline.buffers.size() == 1)
    return as_caption(fmt::format("The array {}: {} of {}.", first.name,
                                  shape_text(timeline.shape(0, 0)), first.type.name));
  if (timeline.buffers.size() > 5)
    return fmt::format("The file’s {}.", counted(std::ssize(timeline.buffers), "array"));
  std::vector<std::string> names;
  names.reserve(timeline.buffers.size());
  for (const BufferInfo& info : timeline.buffers) names.push_back(info.name);
  return as_caption(fmt::format("The arrays {}.", listed(names)));
}

std::shared_ptr<const OpenedArrays> open_arrays(const Source& source, Progress& progress) {
  const ArrayFile file(source.path, read_file(source.path, progress), progress);
  auto opened = std::make_shared<OpenedArrays>();
  RunInfo& run = opened->run_info;
  Timeline timeline;
  int size = 1;
  for (std::size_t index = 0; index < file.names().size(); ++index) {
    try {
      opened->arrays.push_back(file.read(index, run.notes));
    } catch (const BadInput& error) {
      // Labels or settings are often saved beside the numbers.
      if (opened->arrays.empty() && index + 1 == file.names().size()) throw;
      run.notes.push_back(fmt::format("{} It is left out.", error.what()));
      continue;
    }
    add_array(file.names()[index], opened->arrays.back(), timeline);
    size = std::max(size, opened->arrays.back().length());
  }
  run.name = run.title = run.algorithm = source.name;
  run.description = "Arrays that NumPy saved.";
  run.ran_on = "";
  run.settings.set("size", std::to_string(size));
  run.data_file = {source.path, [bytes = file.bytes()](const auto& take) { take(*bytes); }};
  run.describer = [caption = arrays_caption(timeline)](const RunInfo&, int, const Trace*) {
    return StepText{"arrays", caption};
  };
  run.timeline = std::make_shared<Timeline>(std::move(timeline));
  run.name_steps();
  return opened;
}

class ArrayRun final : public RunSource {
 public:
  ArrayRun(Device& device, Progress& progress, std::shared_ptr<const OpenedArrays> opened)
      : RunSource(device, progress), opened_(std::move(opened)) {
    *run_info_ = opened_->run_info;
  }

  BufferView view(const Position& /*at*/, int buffer) override {
    const HostArray& array = opened_->arrays[buffer];
    Memory& memory = on_device_[buffer];
    if (memory.bytes() != array.bytes.size()) {
      Memory copy(device_, array.bytes.size());
      device_.upload(copy.data(), array.bytes.data(), array.bytes.size());
      memory = std::move(copy);
    }
    return {&run_info_->buffer(buffer), memory.data(), array.length()};
  }

 private:
  std::shared_ptr<const OpenedArrays> opened_;
  std::map<int, Memory> on_device_;  ///< By buffer.
};

}  // namespace

const Setting& ArraySource::require_setting(std::string_view /*setting*/) const {
  throw BadInput(fmt::format(
      "{0} holds arrays, which have no settings. To run a lab on them, use LAB --input {0}.",
      name));
}

Settings ArraySource::resolve(const Settings& given) const {
  for (const auto& [setting, text] : given.all()) require_setting(setting);
  return {};
}

StartRun ArraySource::load(const Spec& /*spec*/, LoadedFiles& loaded, Device& device,
                           Progress& progress) const {
  if (!loaded.of_source.has_value() || loaded.outdated)
    loaded.of_source = open_arrays(*this, progress);
  return [opened = std::any_cast<std::shared_ptr<const OpenedArrays>>(loaded.of_source), &device,
          &progress] { return std::make_unique<ArrayRun>(device, progress, opened); };
}

}  // namespace warpwalk
