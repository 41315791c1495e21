// Prepares a lab's inputs, records its run, and has it judged.
#include "gpu/labs/lab_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/catalogue.hpp"

namespace warpwalk {
namespace {

void apply_edit(Device& device, const std::vector<InputBuffer>& buffers, const Edit& edit) {
  if (edit.cell.buffer >= std::ssize(buffers)) return;
  const InputBuffer& buffer = buffers[edit.cell.buffer];
  const ElementType& type = buffer.info.type;
  if (edit.cell.index >= buffer.length() || edit.field >= type.field_count) return;
  const Field& field = type.fields[edit.field];
  const std::optional<Value> value = to_scalar(edit.number, field.scalar);
  const bool is_coordinate = type.form == ElementType::Form::vector;
  if (!value || (is_coordinate && !std::isfinite(edit.number))) {
    throw BadInput(fmt::format("{}[{}] cannot be {}: it holds {}{}.", buffer.info.name,
                               edit.cell.index, edit.number, is_coordinate ? "finite " : "",
                               type.name));
  }
  device.upload(buffer.memory.data() + std::size_t{1} * edit.cell.index * type.size + field.offset,
                value->bytes(), value->size());
}

std::size_t spare_budget(const Device& device, std::size_t free_bytes, std::size_t needed) {
  constexpr std::size_t plenty = std::size_t{64} << 20;
  const std::size_t spare = (free_bytes - std::min(free_bytes, needed)) / 2;
  // The host's memory is also wanted by other programs.
  const std::size_t copies = device.backend() == Backend::cuda ? 8 : 3;
  return std::min(spare, std::max(plenty, copies * needed));
}

std::size_t size_limit(const Lab& lab) {
  return static_cast<std::size_t>(lab.require_setting("size").max);
}

ExecutionPolicy policy_of(const InputSetup& made, const LabConfig& config) {
  const Fault* fault = config.fault;
  using Order = ThreadOrder::Kind;
  const std::string& order = made.settings.text("thread-order");
  // A stray access reads zero or writes nothing, so it is as repeatable as a plain mistake.
  const bool unrepeatable = fault != nullptr && fault->kind != BugKind::wrong_result &&
                            fault->kind != BugKind::out_of_bounds;
  return {{order == "forwards"    ? Order::forwards
           : order == "backwards" ? Order::backwards
                                  : Order::shuffled,
           made.seed()},
          fault != nullptr || config.program != nullptr,
          unrepeatable};
}

}  // namespace

int largest_size(const Lab& lab, const Settings& settings, std::size_t free_bytes) {
  const std::size_t fitting = free_bytes / 10 * 9 / lab.bytes_per_element(settings);
  return static_cast<int>(std::clamp<std::size_t>(fitting, 1, size_limit(lab)));
}

Settings check_config(const LabConfig& config, std::size_t free_bytes) {
  Settings settings = config.lab->resolve(config.given);
  if (config.input != nullptr) {
    if (config.input->count() > size_limit(*config.lab)) {
      throw BadInput(fmt::format("{} holds {} elements, and the limit is {}.", config.input->name,
                                 format_count(static_cast<std::int64_t>(config.input->count())),
                                 format_count(static_cast<std::int64_t>(size_limit(*config.lab)))));
    }
    settings.set("size", std::to_string(config.input->count()));
  }
  const int size = settings.whole("size");
  if (const int largest = largest_size(*config.lab, settings, free_bytes); size > largest) {
    throw OutOfMemory(fmt::format(
        "A size of {} needs {} of memory, and {} is free. The largest size that fits is {}.",
        format_count(size),
        format_bytes(std::size_t{1} * size * config.lab->bytes_per_element(settings)),
        format_bytes(free_bytes), format_count(largest)));
  }
  return settings;
}

InputSetup prepare_inputs(Device& device, const LabConfig& config) {
  InputSetup made{device, config.input.get(), config.given,
                  check_config(config, device.free_bytes())};
  if (config.input != nullptr) made.notes = config.input->notes;
  config.lab->prepare(made);
  for (const Edit& edit : config.edits) apply_edit(device, made.buffers, edit);
  return made;
}

RunAnalysis::RunAnalysis(Device& device, Progress& progress, const LabConfig& config,
                         std::optional<std::size_t> budget)
    : config_(config) {
  RunInfo run_info =
      config.saved != nullptr ? open_saved(device, progress) : record_run(device, progress, budget);
  tracer_.emplace(*source_);
  run_info.name_steps();
  run_info_ = std::make_shared<RunInfo>(std::move(run_info));
}

RunInfo RunAnalysis::open_saved(Device& device, Progress& progress) {
  const SavedRun& saved = *config_.saved;
  source_.emplace(device, progress, saved.timeline, saved.archive);
  costs_ = saved.costs;
  verdict_.emplace(saved.verdict.value_or(Mismatch()));
  RunInfo run_info{config_.lab, saved.settings, source_->share_timeline(), saved.origin,
                   saved.notes};
  run_info.overlays = saved.overlays;
  run_info.saved = config_.saved;
  return run_info;
}

RunInfo RunAnalysis::record_run(Device& device, Progress& progress,
                                std::optional<std::size_t> budget) {
  const Lab& lab = *config_.lab;
  Program* program = config_.program.get();
  // On the CPU, a user's endless loop or crash ends one process and troubles nothing else.
  if (program != nullptr && device.backend() == Backend::cuda && program->runs_on(Backend::cpu)) {
    const std::unique_ptr<Device> cpu = open_cpu_device();
    const RunAnalysis rehearsal(*cpu, progress, config_, 0);
  }

  const std::size_t free_bytes = device.free_bytes();
  progress.report("Making the input", -1);
  InputSetup made = prepare_inputs(device, config_);
  variant_settings_ = made.variant_settings();
  const std::size_t needed =
      std::size_t{1} * made.settings.whole("size") * lab.bytes_per_element(made.settings);
  const std::string& variant = made.settings.text("variant");
  const Fault* fault = config_.fault;
  const bool built_in = lab.origin == Lab::Origin::built_in;
  Code code(+[](Recorder& /*nothing runs*/) {});
  if (built_in)
    code = host_function(device.backend(), lab.name, fault != nullptr ? fault->name : variant);
  if (program != nullptr) code = Code(program->start(device, progress));
  source_.emplace(device, progress, std::move(made.buffers), code, variant_settings_,
                  budget.value_or(spare_budget(device, free_bytes, needed)),
                  policy_of(made, config_));

  RunInfo run_info{&lab,        made.settings, source_->share_timeline(),
                   made.origin, made.notes,    largest_size(lab, made.settings, free_bytes)};
  if (config_.input != nullptr) {
    run_info.available_columns = config_.input->available_columns;
    run_info.chosen_columns = config_.input->chosen_columns;
  }
  run_info.overlays = made.overlays;
  run_info.fault = fault;
  run_info.files = built_in ? variant_files(lab.name, variant, fault) : lab.files;
  if (program != nullptr) run_info.printed = code.delegate->printed();
  return run_info;
}

Checker& RunAnalysis::checker() { return checker_ ? *checker_ : checker_.emplace(*source_); }

const Mismatch& RunAnalysis::check_result() {
  const Lab& lab = *run_info_->lab;
  if (!verdict_)
    verdict_.emplace(lab.check_result ? lab.check_result(RunBuffers(*source_, variant_settings_))
                                      : Mismatch());
  return *verdict_;
}

}  // namespace warpwalk
