// Prepares a lab's inputs, records its run, and checks the result.
#include "gpu/labs/lab_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "gpu/analysis/written_fills.hpp"
#include "gpu/base/cancel_scope.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/lab_inputs.hpp"
#include "gpu/labs/step_text.hpp"

namespace warpwalk {
namespace {

void apply_edit(Device& device, const std::vector<InputBuffer>& buffers, const Edit& edit) {
  if (edit.cell.buffer >= std::ssize(buffers)) return;
  const InputBuffer& buffer = buffers[edit.cell.buffer];
  const CellType& type = buffer.info.type;
  if (edit.cell.index >= buffer.length() || edit.field >= type.field_count()) return;
  const Field& field = type.fields[edit.field];
  const std::optional<Value> value = to_scalar(edit.number, field.scalar);
  const bool is_coordinate = type.form == CellType::Form::vector;
  if (!value || (is_coordinate && !std::isfinite(edit.number))) {
    throw BadInput(fmt::format("{}[{}] cannot be {}: it holds {}{}.", buffer.info.name,
                               edit.cell.index, edit.number, is_coordinate ? "finite " : "",
                               type.name));
  }
  device.upload(buffer.memory.data() + std::size_t{1} * edit.cell.index * type.size + field.offset,
                value->bytes(), value->size());
}

std::size_t spare_budget(const InputSetup& made, const Lab& lab, std::size_t free_bytes) {
  const std::size_t needed =
      lab.elements_of(made.settings.whole("size")) * lab.bytes_per_element(made.settings);
  constexpr std::size_t plenty = std::size_t{64} << 20;
  const std::size_t spare = (free_bytes - std::min(free_bytes, needed)) / 2;
  // Other programs also need the host's memory.
  const std::size_t copies = made.device.backend() == Backend::cuda ? 8 : 3;
  return std::min(spare, std::max(plenty, copies * needed));
}

std::size_t size_limit(const Lab& lab) {
  return static_cast<std::size_t>(lab.require_setting("size").max);
}

/// The data that sets `size`, if any. Matrices must all have one size, so any of them does.
const Input* sizing_input(const LabConfig& config) {
  if (config.input != nullptr) return config.input.get();
  for (const std::string& name : config.lab->square_inputs) {
    if (config.other_inputs.contains(name)) return config.other_inputs.at(name).get();
  }
  return nullptr;
}

std::int64_t size_of_input(const Lab& lab, const Input& input) {
  const auto count = static_cast<std::int64_t>(input.count());
  const std::int64_t most = lab.elements_of(static_cast<std::int64_t>(size_limit(lab)));
  if (count > most) {
    throw BadInput(fmt::format("{} holds {} elements, and the limit is {}.", input.name,
                               format_count(count), format_count(most)));
  }
  if (lab.elements_of(lab.size_of(count)) != count) {
    throw BadInput(fmt::format("{} has {}, which do not form a square matrix.", input.name,
                               counted(count, "number")));
  }
  return lab.size_of(count);
}

/// In keys to sort. A cell of a matrix product has a term for each of a row, each far cheaper.
std::int64_t work_of(const Lab& lab, const Settings& settings) {
  const std::int64_t size = settings.whole("size");
  return lab.square_inputs.empty() ? size : size * size * size / 8;
}

/// A smaller run is recorded in a moment, so it gains nothing from starting with a part.
bool is_large_run(const Lab& lab, const Settings& settings) {
  return lab.files.empty() && work_of(lab, settings) >= 1 << 14;
}

ExecutionPolicy policy_of(const InputSetup& made, const LabConfig& config) {
  const Fault* fault = config.fault;
  const BugKind kind = fault != nullptr ? fault->kind : BugKind::wrong_result;
  // An out-of-bounds access reads zero or writes nothing, so such a run is still deterministic.
  const bool unrepeatable = kind != BugKind::wrong_result && kind != BugKind::out_of_bounds;
  const auto variant =
      std::ranges::find(config.lab->variants, made.settings.text("variant"), &Variant::name);
  return {thread_order_of(made),
          fault != nullptr,
          unrepeatable,
          kind == BugKind::race || kind == BugKind::divergent_barrier,
          config.fill,
          config.defers.value_or(fault == nullptr && is_large_run(*config.lab, made.settings)),
          fault == nullptr ? variant->overwriting : std::vector<std::string>()};
}

void show_only_input(Recorder& /*recorder*/) {}

Code code_of(const Device& device, const LabConfig& config, const std::string& variant) {
  if (!config.lab->files.empty()) return show_only_input;
  return variant_code(device.backend(), config.lab->name,
                      config.fault != nullptr ? config.fault->name : variant);
}

/// A sentence on the result, which the window's thread may read while the worker's writes it.
class ResultSummary {
 public:
  void set(std::string text) {
    const std::lock_guard lock(mutex_);
    text_ = std::move(text);
  }
  void append_to(std::string& caption) const {
    const std::lock_guard lock(mutex_);
    if (!text_.empty()) caption += " " + text_;
  }

 private:
  mutable std::mutex mutex_;
  std::string text_;
};

class LabRun final : public Replay {
 public:
  LabRun(Progress& progress, const LabConfig& config, const InputSetup& made,
         const std::vector<SharedInput>& inputs, std::size_t free_bytes, bool is_partial)
      : Replay(made.device, progress, inputs,
               is_partial ? show_only_input
                          : code_of(made.device, config, made.settings.text("variant")),
               made.variant_settings(),
               config.budget.value_or(spare_budget(made, *config.lab, free_bytes)),
               policy_of(made, config)),
        config_(config),
        variant_settings_(made.variant_settings()) {
    const Lab& lab = *config.lab;
    RunInfo& info = *run_info_;
    describe_inputs(config, made, free_bytes, info);
    if (lab.files.empty()) {
      info.variant = made.settings.text("variant");
      info.files = variant_files(lab.name, info.variant, config.fault);
    }
    info.fault = config.fault;
    if (device_.backend() == Backend::cuda && shows_interpreted_launch()) {
      info.notes.emplace_back(
          "This code has a race, so a GPU may give another result each time. The steps show one "
          "execution, by the interpreter.");
    }
    const bool is_fast = device_.backend() == Backend::cuda;
    const std::int64_t work = work_of(lab, made.settings);
    info.is_quick = work <= (is_fast ? 1 << 24 : 1 << 16);
    // A triangle leads to far more accesses than a key or a point does.
    const int weight = timeline().find(Role::triangles) >= 0 ? 32 : 1;
    // It takes a second run, and a tree's goes over its input at each level.
    const int levels = timeline().find(Role::nodes) >= 0 ? 8 : 1;
    info.is_quick_to_settle = work <= (is_fast ? 1 << 24 : (1 << 22) / levels / weight);
    info.is_quick_to_check = work <= (1 << 16) / weight;
    // Code that may be wrong gets no summary, because the summary assumes a correct result.
    is_summary_due_ = config.fault == nullptr && lab.files.empty() && !is_partial;
    if (has_run_all()) summarize_at(info.steps());
    info.describer = [&lab, fault = config.fault, summary = summary_](const RunInfo& run, int step,
                                                                      const Trace* trace) {
      StepText text = describe_lab_step(lab, fault, run, step, trace);
      if (step == run.steps()) summary->append_to(text.caption);
      return text;
    };
    info.name_steps();
    info.is_partial = is_partial;
    if (is_partial) info.can.reference = info.is_quick = info.is_quick_to_check = false;
  }

  void seek(const Position& at) override {
    summarize_at(at);
    Replay::seek(at);
  }

  BufferView view(const Position& at, int buffer) override {
    summarize_at(at);
    return Replay::view(at, buffer);
  }

  Mismatch check_result() override {
    const CancelScope scope(progress_);
    return run_info_->can.reference
               ? config_.lab->check_result(RunBuffers(*this, variant_settings_))
               : Mismatch();
  }

  std::unique_ptr<RunSource> without_fault() override {
    LabConfig correct = config_;
    if (std::exchange(correct.fault, nullptr) == nullptr) return nullptr;
    return start_lab(device_, progress_, correct);
  }

 private:
  /// The summary needs the whole run, so it waits until the last step is asked for.
  void summarize_at(const Position& at) {
    if (at.step != timeline().steps() || !std::exchange(is_summary_due_, false)) return;
    try {
      summary_->set(config_.lab->summarize(*this, variant_settings_));
    } catch (...) {
      is_summary_due_ = true;
      throw;
    }
  }

  RangeSet find_written_fills(const Position& at, int buffer) override {
    if (config_.fill != unwritten_byte) return {};
    const auto refilled = [this]() -> RunSource& {
      LabConfig other = config_;
      // A number of this byte is much like one of the fill, so a bug that reads it does the same.
      other.fill = unwritten_byte - 1;
      if (refilled_ == nullptr) refilled_ = start_lab(device_, progress_, other);
      return *refilled_;
    };
    return find_fills_by_refilling(*this, refilled, at, buffer);
  }

  LabConfig config_;
  Settings variant_settings_;
  std::unique_ptr<RunSource> refilled_;
  std::shared_ptr<ResultSummary> summary_ = std::make_shared<ResultSummary>();
  bool is_summary_due_ = false;
};

}  // namespace

int largest_size(const Lab& lab, const Settings& settings, std::size_t free_bytes) {
  const std::size_t fitting =
      lab.size_of(static_cast<std::int64_t>(free_bytes / 10 * 9 / lab.bytes_per_element(settings)));
  return static_cast<int>(std::clamp<std::size_t>(fitting, 1, size_limit(lab)));
}

Settings check_config(const LabConfig& config, std::size_t free_bytes) {
  Settings settings = config.lab->resolve(config.given);
  if (const Input* input = sizing_input(config))
    settings.set("size", std::to_string(size_of_input(*config.lab, *input)));
  const int size = settings.whole("size");
  // A fault needs its own settings to appear, and a user's lab keeps its author's defaults.
  if (config.follow_size && config.fault == nullptr && config.lab->files.empty()) {
    for (const Setting& setting : config.lab->settings) {
      if (setting.suited && !config.given.has(setting.name))
        settings.set(setting.name,
                     std::to_string(setting.suited(size, settings.whole(setting.name))));
    }
  }
  if (const int largest = largest_size(*config.lab, settings, free_bytes); size > largest) {
    throw OutOfMemory(fmt::format(
        "A size of {} needs {} of memory, and {} is free. The largest size that fits is {}.",
        format_count(size),
        format_bytes(config.lab->elements_of(size) * config.lab->bytes_per_element(settings)),
        format_bytes(free_bytes), format_count(largest)));
  }
  return settings;
}

InputSetup prepare_inputs(Device& device, const LabConfig& config) {
  InputSetup made{device, config.input.get(), config.given,
                  check_config(config, device.free_bytes())};
  if (config.input != nullptr) made.notes = config.input->notes;
  made.other_inputs = config.other_inputs;
  config.lab->prepare(made);
  for (const Edit& edit : config.edits) apply_edit(device, made.buffers, edit);
  return made;
}

std::unique_ptr<Replay> start_lab(Device& device, Progress& progress, const LabConfig& config,
                                  InputViewer* viewer) {
  const CancelScope scope(progress);
  const std::size_t free_bytes = device.free_bytes();
  progress.report("Making the input", -1);
  InputSetup made = prepare_inputs(device, config);
  const std::vector<SharedInput> inputs = share(std::move(made.buffers));
  if (viewer != nullptr && is_large_run(*config.lab, made.settings))
    viewer->show_input(std::make_unique<LabRun>(*viewer, config, made, inputs, free_bytes, true));
  return std::make_unique<LabRun>(progress, config, made, inputs, free_bytes, false);
}

}  // namespace warpwalk
