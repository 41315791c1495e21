// Changes a spec so that it stays valid, and loads its input.
#include "app/sources/spec.hpp"

#include <algorithm>

namespace warpwalk {

bool Spec::uses(const Setting& setting) const {
  if (setting.generates && !input.is_generated()) return false;
  return !setting.applies || setting.applies(settings());
}

void Spec::change(const std::string& setting, std::string_view text) {
  const Setting& declared = source->require_setting(setting);
  const Settings before = settings();
  Settings after = given;
  after.set(setting, declared.validate(text));
  const bool differs = after.text(setting) != before.text(setting);
  if (const int least = source->smallest_block(text);
      setting == "variant" && before.has("block") && before.whole("block") < least) {
    after.set("block", std::to_string(least));
  }
  const bool new_kind = source->input_kind(after) != input_kind();
  given = std::move(after);
  input_only = input_only && !differs;
  if (differs && setting == "variant") fault = nullptr;
  if (differs && (declared.generates || new_kind || setting == "type")) edits.clear();
}

Device& Spec::runner(Device& usual) const {
  // It has no state, and must outlive every picture that was drawn on it.
  static const std::unique_ptr<Device> cpu = open_cpu_device();

  const bool is_for_interpreter = program.compiler == CompilerChoice::clang && !program.on_gpu;
  return on_cpu || is_for_interpreter || source->why_cpu_only() != nullptr ? *cpu : usual;
}

void Spec::set_fault(const Fault* chosen) {
  fault = chosen;
  if (fault == nullptr) return;
  given = fault->settings;
  read_from({});
}

void Spec::adopt(const Source& other) {
  if (other.input_kind({}) != source->input_kind({})) read_from({});
  const Settings before = std::exchange(given, {});
  for (const auto& [name, text] : before.all()) {
    try {
      Settings with = given;
      with.set(name, text);
      other.resolve(with);
      given = with;
    } catch (const BadInput&) {
      continue;  // The setting is gone, or its range has changed.
    }
  }
  if (other.main_input.empty()) other_inputs.clear();
  source = &other;
  fault = nullptr;
  input_only = false;
}

void Spec::read_from(InputSource from) {
  input = std::move(from);
  edits.clear();
  ++revision;
}

void Spec::edit(const Edit& made) {
  const auto known = std::ranges::find_if(
      edits, [&](const Edit& old) { return old.cell == made.cell && old.field == made.field; });
  if (known != edits.end()) {
    *known = made;
  } else {
    edits.push_back(made);
  }
}

Spec SecondRun::applied_to(Spec spec) const {
  // Another variant or lab might otherwise use its own default size.
  if (const Settings settings = spec.settings(); settings.has("size"))
    spec.given.set("size", settings.text("size"));
  if (other != nullptr) {
    spec.adopt(*other);
    if (!other->can.take_arguments) spec.program = {};
    if (!other->can.retype_buffers) spec.shown_as.clear();
  }
  if (without_fault) spec.fault = nullptr;
  for (const auto& [setting, text] : changes.all()) spec.change(setting, text);
  return spec;
}

StartRun RunLoader::load(const Spec& spec, Device& device, Progress& progress,
                         InputViewer* viewer) {
  LoadedFiles next = loaded_;
  next.viewer = viewer;
  next.outdated = loaded_for_.revision < spec.revision;
  if (loaded_for_.source != spec.source) next.of_source.reset();
  if (spec.input.is_generated()) {
    next.input = nullptr;
  } else if (next.input == nullptr || next.outdated || loaded_for_.input != spec.input ||
             loaded_for_.input_kind() != spec.input_kind()) {
    next.input =
        std::make_shared<Input>(load_input(spec.input, spec.input_kind().value(), progress));
  }
  if (next.outdated || loaded_for_.source != spec.source ||
      loaded_for_.other_inputs != spec.other_inputs) {
    next.other_inputs.clear();
    for (const auto& [buffer, file] : spec.other_inputs) {
      next.other_inputs[buffer] = std::make_shared<Input>(
          load_input({.path = file}, spec.source->other_input_kind(buffer), progress));
    }
  }
  StartRun start = spec.source->load(spec, next, device, progress);
  loaded_ = std::move(next);
  loaded_for_ = spec;
  return start;
}

}  // namespace warpwalk
