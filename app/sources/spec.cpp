// Changes a spec so that it stays valid, and loads its input.
#include "app/sources/spec.hpp"

#include <algorithm>

#include "app/io/files.hpp"
#include "app/sources/own/compiler.hpp"
#include "app/sources/own/own_lab.hpp"
#include "app/sources/own/program.hpp"
#include "app/sources/recordings/recording.hpp"

namespace warpwalk {

bool Spec::uses(const Setting& setting) const {
  if (setting.generates && !source.is_generated()) return false;
  return !setting.applies || setting.applies(lab->resolve(given));
}

void Spec::change(const std::string& setting, std::string_view text) {
  const Setting& declared = lab->require_setting(setting);
  const Settings before = lab->resolve(given);
  Settings after = given;
  after.set(setting, declared.validate(text));
  const bool differs = after.text(setting) != before.text(setting);
  if (const int least = lab->smallest_block(text);
      setting == "variant" && before.whole("block") < least) {
    after.set("block", std::to_string(least));
  }
  const bool new_kind = lab->wants(lab->resolve(after)) != lab->wants(before);
  given = std::move(after);
  input_only = input_only && !differs;
  if (differs && setting == "variant") fault = nullptr;
  if (differs && (declared.generates || new_kind || setting == "type")) edits.clear();
}

Device& Spec::runner(Device& usual) const {
  // It keeps no state, and it outlives every picture that was drawn on it.
  static const std::unique_ptr<Device> cpu = open_cpu_device();
  static const bool has_nvcc = find_nvcc().has_value();
  return on_cpu || (lab->origin == Lab::Origin::own && !has_nvcc) ? *cpu : usual;
}

void Spec::set_fault(const Fault* chosen) {
  fault = chosen;
  if (fault == nullptr) return;
  given = fault->settings;
  read_from({});
}

void Spec::adopt(const Lab& other) {
  if (other.wants(other.resolve({})) != lab->wants(lab->resolve({}))) read_from({});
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
  lab = &other;
  fault = nullptr;
  input_only = false;
}

void Spec::read_from(InputSource from) {
  source = std::move(from);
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
  if (recording != nullptr) return {.lab = recording, .revision = spec.revision};
  // Another variant would otherwise bring a size of its own.
  spec.given.set("size", spec.lab->resolve(spec.given).text("size"));
  if (without_fault) spec.fault = nullptr;
  for (const auto& [setting, text] : changes.all()) spec.change(setting, text);
  return spec;
}

bool is_source_file(const std::string& path) {
  return extension_of(path) == ".cu" || extension_of(path) == ".wwk";
}

const Lab& open_source(const std::string& source) {
  if (!is_source_file(source)) return find_lab(source);
  return extension_of(source) == ".cu" ? own_lab(source) : recording_lab(source);
}

std::shared_ptr<const Input> InputCache::input_for(const Spec& spec, Progress& progress) {
  if (spec.source.is_generated()) return input_ = nullptr;
  const InputKind kind = spec.lab->wants(spec.lab->resolve(spec.given));
  if (input_ == nullptr || source_ != spec.source || kind_ != kind || revision_ < spec.revision) {
    input_ = std::make_shared<Input>(load_input(spec.source, kind, progress));
    source_ = spec.source;
    kind_ = kind;
  }
  return input_;
}

LabConfig InputCache::config_for(const Spec& spec, Progress& progress) {
  const Lab& lab = *spec.lab;
  if (lab_ != &lab || (lab.is_recording() && revision_ < spec.revision)) {
    saved_ = lab.is_recording() ? open_recording(lab.path, progress) : nullptr;
    program_ = lab.origin == Lab::Origin::own ? program_of(lab) : nullptr;
    lab_ = &lab;
  }
  LabConfig config{&lab,       spec.given, input_for(spec, progress),
                   spec.edits, spec.fault, spec.input_only ? nullptr : program_,
                   saved_};
  revision_ = spec.revision;
  return config;
}

}  // namespace warpwalk
