// Builds a timeline from a recording's STEP chunks.
#include <filesystem>

#include <fmt/core.h>

#include "app/io/text.hpp"
#include "app/sources/recordings/archive.hpp"
#include "app/sources/recordings/errors.hpp"
#include "app/sources/recordings/head.hpp"
#include "app/sources/recordings/members.hpp"
#include "app/sources/recordings/recording.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/setting.hpp"
#include "gpu/model/digit.hpp"
#include "gpu/model/host_array.hpp"

namespace warpwalk {
namespace {

using StepChunks = std::map<int, Chunk>;

Extent extent_of(const nlohmann::json& sides) {
  // A launch that CUDA rejected may have any size. Its threads are never used, so clamp it.
  const auto side = [&](int axis, std::int64_t most) {
    return std::min(whole<std::int64_t>(sides.at(axis), 0, UINT_MAX), most);
  };
  return {side(0, INT_MAX), side(1, 65535), side(2, 65535)};
}

class RecordingReader {
 public:
  explicit RecordingReader(const std::string& path)
      : archive_(std::make_shared<FileArchive>(path)) {
    run_.name = run_.title = run_.algorithm = std::filesystem::path(path).filename();
    run_.description = "Captured from a program. New steps appear as they are written.";
    run_.ran_on = "";
    run_.data_file = {path,
                      [archive = archive_](const auto& take) { archive->file.read_all(take); }};
  }

  Recording read(Progress& progress) {
    std::string problem;
    while (const std::optional<Chunk> chunk = archive_->file.next()) {
      progress.report("Opening the recording", -1);
      try {
        take(*chunk);
      } catch (const BadInput& error) {
        problem = fmt::format("step {} cannot be read: {}", step(), error.what());
      } catch (const nlohmann::json::exception&) {
        problem = fmt::format("step {} has an invalid description", step());
      }
      if (!problem.empty()) break;
    }
    return finish(problem.empty() ? archive_->file.problem() : problem);
  }

 private:
  int step() const { return static_cast<int>(archive_->steps.size()); }

  nlohmann::json parse(const Chunk& chunk) const {
    constexpr std::size_t most_bytes = 1 << 20;
    const std::optional<std::string> text = archive_->file.contents(chunk, most_bytes);
    if (!text) throw BadInput("it fails its checksum");
    std::string storage;
    return nlohmann::json::parse(
        as_utf8(*text, storage), [](int depth, auto, const nlohmann::json&) {
          return depth < 16 ? true : throw BadInput("it is nested too deeply");
        });
  }

  /// A chunk of an unknown kind is skipped.
  void take(const Chunk& chunk) {
    if (chunk.kind == "DATA") data_[chunk.place] = chunk;
    if (chunk.kind == "HEAD" && step() == 0) read_head(parse(chunk), recording_);
    if (chunk.kind != "STEP") return;
    if (step() == most_recorded_steps) throw BadInput("a recording cannot have more steps");
    const nlohmann::json step_json = parse(chunk);
    StepChunks chunks = buffers_of(step_json);
    const StepText step_text = step_text_of(step_json, chunks);
    if (step() == 0) {
      timeline_.initial = contents_of(chunks);
    } else {
      add_stage(step_json, chunks);
    }
    archive_->steps.push_back(std::move(chunks));
    step_texts_.push_back(step_text);
    errors_.take(step() - 1, step_json);
  }

  /// A name that reappears with another type is a new buffer.
  const std::vector<int>& buffers_for(nlohmann::json entry) {
    entry.erase("at");
    entry.erase("length");
    entry.erase("shape");
    entry.erase("written-fills");
    const std::string key = entry.dump();
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    std::vector<int> made;
    for (Unpacking& unpacking : unpackings_of(entry)) {
      if (timeline_.buffers.size() == most_recorded_buffers)
        throw BadInput(fmt::format("a recording holds at most {} buffers", most_recorded_buffers));
      const std::string name = unpacking.info.name.empty() ? "unnamed" : unpacking.info.name;
      unpacking.info.name = name;
      for (int copy = 2; timeline_.find(unpacking.info.name) >= 0; ++copy)
        unpacking.info.name = name + std::to_string(copy);
      // The buffers that one entry gives are views of the same stored cells.
      unpacking.info.placement = {static_cast<int>(known_.size()), 0, unpacking.stride};
      made.push_back(static_cast<int>(timeline_.buffers.size()));
      timeline_.buffers.push_back(unpacking.info);
      archive_->unpackings.push_back(std::move(unpacking));
    }
    return known_[key] = std::move(made);
  }

  void take_shape(const nlohmann::json& sides, std::uint64_t length, BufferInfo& info) const {
    constexpr std::size_t most_sides = 64;
    std::vector<std::int64_t> shape;
    double cells = 1;
    for (const nlohmann::json& side : sides) {
      shape.push_back(whole<std::int64_t>(side, 0, INT_MAX));
      cells = shape.back() == 0 ? 0 : cells * static_cast<double>(shape.back());
    }
    if (!sides.is_array() || shape.size() > most_sides || cells != static_cast<double>(length))
      throw BadInput(fmt::format("the shape of {} does not match its length", info.name));
    if (info.width == 0) info.width = picture_width(shape);
    if (info.shape_from_step.empty() || info.shape_from_step.rbegin()->second != shape)
      info.shape_from_step[step()] = std::move(shape);
  }

  StepChunks buffers_of(const nlohmann::json& step_json) {
    StepChunks chunks;
    for (const nlohmann::json& entry : step_json.at("buffers")) {
      for (const int buffer : buffers_for(entry)) {
        if (entry.at("at").is_null()) continue;
        const auto chunk = data_.find(whole<std::uint64_t>(entry["at"], 0, INT64_MAX));
        const auto length = whole<std::uint64_t>(entry.at("length"), 0, INT64_MAX);
        const BufferInfo& info = timeline_.buffers[buffer];
        if (length > max_size)
          throw BadInput(fmt::format("{} exceeds the limit of {} cells in a buffer", info.name,
                                     format_count(max_size)));
        if (chunk == data_.end() ||
            chunk->second.size != length * archive_->unpackings[buffer].stride)
          throw BadInput(fmt::format("the cells of {} are not at the recorded offset", info.name));
        if (info.shared && !step_json.value("at-barrier", false))
          throw BadInput("it has shared memory outside a launch");
        if (entry.contains("shape")) take_shape(entry["shape"], length, timeline_.buffers[buffer]);
        for (const nlohmann::json& range : entry.value("written-fills", nlohmann::json::array())) {
          archive_->written_fills[{step(), buffer}].add(
              {whole(range.at(0), 0, INT_MAX), whole(range.at(1), 0, INT_MAX)});
        }
        chunks[buffer] = chunk->second;
      }
    }
    return chunks;
  }

  int length_of(const StepChunks& chunks, int buffer) const {
    return chunks.contains(buffer)
               ? static_cast<int>(chunks.at(buffer).size / archive_->unpackings[buffer].stride)
               : Content::absent;
  }

  std::vector<Content> contents_of(const StepChunks& chunks) {
    std::vector<Content> contents(timeline_.buffers.size());
    for (const auto& [buffer, chunk] : chunks)
      contents[buffer] = {ids_.try_emplace(chunk.place, ids_.size() + 1).first->second,
                          length_of(chunks, buffer)};
    return contents;
  }

  bool has_changed(const StepChunks& chunks, int buffer) const {
    const StepChunks& before = archive_->steps.back();
    return !before.contains(buffer) || before.at(buffer).place != chunks.at(buffer).place;
  }

  StepText step_text_of(const nlohmann::json& step_json, const StepChunks& chunks) const {
    const std::string name = short_text(step_json.at("name"));
    if (step_json.contains("caption"))
      return {name, short_text(step_json["caption"], 400), short_text(step_json.at("phase"))};
    std::vector<std::string> changed;
    for (const auto& [buffer, chunk] : chunks) {
      if (step() == 0 || has_changed(chunks, buffer))
        changed.push_back(as_caption(timeline_.buffers[buffer].name));
    }
    if (changed.size() > 5) changed = {counted(std::ssize(changed), "buffer")};
    const std::string summary = chunks.empty()    ? "no buffer was saved"
                                : step() == 0     ? "the initial contents of " + listed(changed)
                                : changed.empty() ? "no watched buffer has changed"
                                                  : listed(changed) + " {changed}";
    return {name, fmt::format("“{}”: {}.", as_caption(name), summary), name};
  }

  void read_launch(const nlohmann::json& launch, const StepChunks& chunks, Stage& stage,
                   StageCost& cost) const {
    const std::string kind = launch.at("kind");
    stage.kind = kind == "kernel"    ? Stage::Kind::kernel
                 : kind == "library" ? Stage::Kind::library
                                     : Stage::Kind::host;
    stage.name = short_text(launch.at("name"));
    stage.grid = extent_of(launch.at("grid"));
    stage.block = extent_of(launch.at("block"));
    if (stage.block.count() > INT_MAX || stage.grid.count() > INT_MAX) stage.grid = stage.block = 0;
    set_digit(stage,
              {whole(launch.at("digit").at(0), 0, 31), whole(launch.at("digit").at(1), 0, 8)});
    cost.unseen_barriers = whole_or(launch, "unseen-barriers", 0, max_barriers);
    if (launch.contains("accesses"))
      cost.accesses = whole<std::uint64_t>(launch["accesses"], 0, 1ULL << 44);
    for (const nlohmann::json& argument : launch.at("arguments")) {
      const int buffer = timeline_.find(short_text(argument.at("buffer")));
      if (!chunks.contains(buffer)) continue;
      const int length = length_of(chunks, buffer);
      const bool shared = timeline_.buffers[buffer].shared;
      const std::int64_t blocks = shared ? std::max<std::int64_t>(stage.grid.count(), 1) : 1;
      stage.uses.push_back({.buffer = buffer,
                            .length = static_cast<int>(length / blocks),
                            .written = shared || argument.value("writes", true),
                            .shared = shared});
    }
  }

  /// The steps of one launch form one stage. The first step gives its launch configuration.
  void add_stage(const nlohmann::json& step_json, const StepChunks& chunks) {
    Stage stage{.kind = Stage::Kind::other,
                .tracing = Stage::Tracing::not_saved,
                .name = short_text(step_json.at("name")),
                .first_step = step()};
    StageCost cost{1e-9 * static_cast<double>(whole_or<std::int64_t>(
                              step_json.contains("launch") ? step_json["launch"] : step_json,
                              "nanoseconds", 0, INT64_MAX))};
    if (unfinished_) {
      stage = *unfinished_;
      cost = unfinished_cost_;
    } else if (step_json.contains("launch")) {
      read_launch(step_json["launch"], chunks, stage, cost);
    }
    for (const auto& [buffer, chunk] : stage.kind == Stage::Kind::other ? chunks : StepChunks()) {
      stage.uses.push_back({buffer, length_of(chunks, buffer), has_changed(chunks, buffer)});
    }
    unfinished_.reset();
    if (step_json.value("at-barrier", false)) {
      if (!stage.is_kernel() || stage.barriers.size() == max_barriers)
        throw BadInput("it is at a barrier, but not in a launch");
      stage.barriers.emplace_back();
      std::tie(unfinished_, unfinished_cost_) = std::pair(std::move(stage), cost);
      return;
    }
    timeline_.stages.push_back(std::move(stage));
    const std::vector<Content> contents = contents_of(chunks);
    for (int buffer = 0; buffer < std::ssize(contents); ++buffer)
      timeline_.set_content(static_cast<int>(timeline_.stages.size()), buffer, contents[buffer]);
    run_.stored_costs.stages.emplace_back(cost);
  }

  /// Memory is allocated from the timeline's lengths, so the file's chunks must match them.
  void check_lengths() const {
    for (int at = 0; at <= timeline_.steps(); ++at) {
      for (int buffer = 0; timeline_.ends_at_barrier(at) && buffer < std::ssize(timeline_.buffers);
           ++buffer) {
        if (timeline_.length(at, buffer) != length_of(archive_->steps[at], buffer))
          archive_->file.refuse(
              fmt::format("it is damaged: {} changes its length within the launch of step {}",
                          timeline_.buffers[buffer].name, at));
      }
    }
  }

  Recording finish(const std::string& problem) {
    if (step() == 0) archive_->file.refuse(problem.empty() ? "it holds no step yet" : problem);
    if (!problem.empty()) {
      run_.notes.push_back(fmt::format("The steps up to {} are complete. After them, {}.",
                                       timeline_.steps(), problem));
      run_.can.reference = false;
      recording_.mismatch.reset();
    }
    check_lengths();
    if (timeline_.buffers.empty()) timeline_.buffers.push_back({"none", element_type<int>});
    timeline_.choose_primary();
    // A number for each point can colour the points.
    const int items = std::max(timeline_.find(Role::points), timeline_.find(Role::triangles));
    int size = 1;
    for (int buffer = 0; buffer < std::ssize(timeline_.buffers); ++buffer) {
      BufferInfo& info = timeline_.buffers[buffer];
      size = std::max(size, timeline_.first_length(buffer));
      if (!run_.can.launches && items >= 0 && info.role == Role::values &&
          suits(Role::per_item, info.type) &&
          timeline_.first_length(buffer) == timeline_.first_length(items))
        info.role = Role::per_item;
    }
    run_.settings.set(
        "size",
        std::to_string(run_.can.launches ? std::max(timeline_.first_length(timeline_.primary), 1)
                                         : size));
    run_.errors = errors_.findings();
    std::erase_if(run_.errors,
                  [this](const Finding& error) { return error.step > timeline_.steps(); });
    run_.timeline = std::make_shared<Timeline>(std::move(timeline_));
    run_.describer = [texts = std::move(step_texts_)](const RunInfo&, int step, const Trace*) {
      return texts[step];
    };
    run_.name_steps();
    recording_.archive = archive_;
    return std::move(recording_);
  }

  std::shared_ptr<FileArchive> archive_;
  Recording recording_;
  RunInfo& run_ = recording_.run_info;
  Timeline timeline_;
  std::vector<StepText> step_texts_;
  ErrorLog errors_;
  std::map<std::uint64_t, Chunk> data_;
  std::map<std::uint64_t, int> ids_;
  std::map<std::string, std::vector<int>> known_;
  std::optional<Stage> unfinished_;
  StageCost unfinished_cost_;
};

}  // namespace

std::shared_ptr<const Recording> open_recording(const std::string& path, Progress& progress) {
  return std::make_shared<Recording>(RecordingReader(path).read(progress));
}

}  // namespace warpwalk
