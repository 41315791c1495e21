// Changes a spec so that it stays valid, and loads its input.
#include "app/state/spec.hpp"

#include <algorithm>

namespace warpwalk {

bool Spec::uses(const Setting& setting) const {
  if (setting.generates && !source.is_generated()) return false;
  return !setting.applies || setting.applies(lab->resolve(given));
}

void Spec::change(const std::string& setting, std::string_view text) {
  const Setting& declared = *lab->find_setting(setting);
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
  if (differs && setting == "variant") fault = nullptr;
  if (differs && (declared.generates || new_kind || setting == "type")) edits.clear();
}

Device& Spec::runner(Device& usual) const {
  // It keeps no state, and it outlives every picture that was drawn on it.
  static const std::unique_ptr<Device> cpu = open_cpu_device();
  return on_cpu ? *cpu : usual;
}

void Spec::put_in(const Fault* chosen) {
  fault = chosen;
  if (fault == nullptr) return;
  given = fault->settings;
  read_from({});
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

Spec Contrast::applied_to(Spec spec) const {
  // Another variant would otherwise bring a size of its own.
  spec.given.set("size", spec.lab->resolve(spec.given).text("size"));
  if (mended) spec.fault = nullptr;
  for (const auto& [setting, text] : changes.all()) spec.change(setting, text);
  return spec;
}

Recipe InputCache::recipe_for(const Spec& spec, Progress& progress) {
  if (spec.source.is_generated()) {
    input_ = nullptr;
    return {spec.lab, spec.given, nullptr, spec.edits, spec.fault};
  }
  const InputKind kind = spec.lab->wants(spec.lab->resolve(spec.given));
  if (input_ == nullptr || source_ != spec.source || kind_ != kind || revision_ < spec.revision) {
    input_ = std::make_shared<Input>(load_input(spec.source, kind, progress));
    source_ = spec.source;
    kind_ = kind;
    revision_ = spec.revision;
  }
  return {spec.lab, spec.given, input_, spec.edits, spec.fault};
}

}  // namespace warpwalk
