// Prepares a lab's inputs, records its run, and has it judged.
#include "gpu/labs/experiment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "gpu/labs/catalogue.hpp"
#include "gpu/runtime/error.hpp"
#include "gpu/runtime/format.hpp"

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

Conduct conduct_of(const Preparation& made, const Recipe& recipe) {
  const Fault* fault = recipe.fault;
  using Order = ThreadOrder::Kind;
  const std::string& order = made.settings.text("thread-order");
  // A stray access reads zero or writes nothing, so it is as repeatable as a plain mistake.
  const bool erratic = fault != nullptr && fault->kind != BugKind::wrong_result &&
                       fault->kind != BugKind::out_of_bounds;
  return {{order == "forwards"    ? Order::forwards
           : order == "backwards" ? Order::backwards
                                  : Order::shuffled,
           made.seed()},
          fault != nullptr || recipe.program != nullptr,
          erratic};
}

}  // namespace

int largest_size(const Lab& lab, const Settings& settings, std::size_t free_bytes) {
  const std::size_t fitting = free_bytes / 10 * 9 / lab.bytes_per_element(settings);
  return static_cast<int>(std::clamp<std::size_t>(fitting, 1, size_limit(lab)));
}

Settings check_recipe(const Recipe& recipe, std::size_t free_bytes) {
  Settings settings = recipe.lab->resolve(recipe.given);
  if (recipe.input != nullptr) {
    if (recipe.input->count() > size_limit(*recipe.lab)) {
      throw BadInput(fmt::format("{} holds {} elements, and the limit is {}.", recipe.input->name,
                                 format_count(static_cast<std::int64_t>(recipe.input->count())),
                                 format_count(static_cast<std::int64_t>(size_limit(*recipe.lab)))));
    }
    settings.set("size", std::to_string(recipe.input->count()));
  }
  const int size = settings.whole("size");
  if (const int largest = largest_size(*recipe.lab, settings, free_bytes); size > largest) {
    throw OutOfMemory(fmt::format(
        "A size of {} needs {} of memory, and {} is free. The largest size that fits is {}.",
        format_count(size),
        format_bytes(std::size_t{1} * size * recipe.lab->bytes_per_element(settings)),
        format_bytes(free_bytes), format_count(largest)));
  }
  return settings;
}

Preparation prepare_inputs(Device& device, const Recipe& recipe) {
  Preparation made{device, recipe.input.get(), recipe.given,
                   check_recipe(recipe, device.free_bytes())};
  if (recipe.input != nullptr) made.notes = recipe.input->notes;
  recipe.lab->prepare(made);
  for (const Edit& edit : recipe.edits) apply_edit(device, made.buffers, edit);
  return made;
}

Experiment::Experiment(Device& device, Progress& progress, const Recipe& recipe,
                       std::optional<std::size_t> budget)
    : recipe_(recipe) {
  Outline outline =
      recipe.saved != nullptr ? open_saved(device, progress) : record_run(device, progress, budget);
  tracer_.emplace(*timeline_);
  outline.name_steps();
  outline_ = std::make_shared<Outline>(std::move(outline));
}

Outline Experiment::open_saved(Device& device, Progress& progress) {
  const SavedRun& saved = *recipe_.saved;
  timeline_.emplace(device, progress, saved.script, saved.archive);
  costs_ = saved.costs;
  verdict_.emplace(saved.verdict.value_or(Discrepancy()));
  Outline outline{recipe_.lab, saved.settings, timeline_->share_script(), saved.origin,
                  saved.notes};
  outline.scenery = saved.scenery;
  outline.saved = recipe_.saved;
  return outline;
}

Outline Experiment::record_run(Device& device, Progress& progress,
                               std::optional<std::size_t> budget) {
  const Lab& lab = *recipe_.lab;
  Program* program = recipe_.program.get();
  // On the CPU, a user's endless loop or crash ends one process and troubles nothing else.
  if (program != nullptr && device.backend() == Backend::cuda && program->runs_on(Backend::cpu)) {
    const std::unique_ptr<Device> cpu = open_cpu_device();
    const Experiment rehearsal(*cpu, progress, recipe_, 0);
  }

  const std::size_t free_bytes = device.free_bytes();
  progress.report("Making the input", -1);
  Preparation made = prepare_inputs(device, recipe_);
  variant_settings_ = made.variant_settings();
  const std::size_t needed =
      std::size_t{1} * made.settings.whole("size") * lab.bytes_per_element(made.settings);
  const std::string& variant = made.settings.text("variant");
  const Fault* fault = recipe_.fault;
  const bool built_in = lab.origin == Lab::Origin::built_in;
  Code code(+[](Recorder& /*nothing runs*/) {});
  if (built_in)
    code = host_function(device.backend(), lab.name, fault != nullptr ? fault->name : variant);
  if (program != nullptr) code = Code(program->start(device, progress));
  timeline_.emplace(device, progress, std::move(made.buffers), code, variant_settings_,
                    budget.value_or(spare_budget(device, free_bytes, needed)),
                    conduct_of(made, recipe_));

  Outline outline{&lab,        made.settings, timeline_->share_script(),
                  made.origin, made.notes,    largest_size(lab, made.settings, free_bytes)};
  if (recipe_.input != nullptr) {
    outline.available_columns = recipe_.input->available_columns;
    outline.chosen_columns = recipe_.input->chosen_columns;
  }
  outline.scenery = made.scenery;
  outline.fault = fault;
  outline.files = built_in ? variant_files(lab.name, variant, fault) : lab.files;
  if (program != nullptr) outline.printed = code.delegate->printed();
  return outline;
}

Checker& Experiment::checker() { return checker_ ? *checker_ : checker_.emplace(*timeline_); }

const Discrepancy& Experiment::judge() {
  const Lab& lab = *outline_->lab;
  if (!verdict_)
    verdict_.emplace(lab.judge ? lab.judge(Evidence(*timeline_, variant_settings_))
                               : Discrepancy());
  return *verdict_;
}

}  // namespace warpwalk
