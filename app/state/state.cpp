// The changes of state that touch more than one of its parts.
#include "app/state/state.hpp"

#include <algorithm>
#include <cmath>

#include "app/state/scene.hpp"
#include "app/state/step_name.hpp"
#include "gpu/runtime/error.hpp"

namespace warpwalk {

void State::change(const std::string& setting, std::string_view text) {
  attempt([&] { spec.change(setting, text); });
}

void State::complain(const std::exception& error) {
  notice = {error.what(), true};
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) notice->text = out_of_host_memory;
  if (const auto* rejected = dynamic_cast<const Rejection*>(&error)) {
    rejection = std::make_shared<Rejection>(*rejected);
    notice->text.resize(std::min(notice->text.find('\n'), notice->text.size()));
  }
}

void State::select(std::optional<NamedCell> cell) {
  if (cell != selection) trace_fully = false;
  selection = std::move(cell);
}

void State::reveal(const NamedCell& cell) {
  select(cell);
  revealing = true;
}

std::optional<CellId> marked_cell(const Finding& finding, const Script& script) {
  const int length = finding.cell ? script.length(finding.step, finding.cell->buffer) : 0;
  if (length <= 0) return std::nullopt;
  return CellId{finding.cell->buffer, std::clamp(finding.cell->index, 0, length - 1)};
}

void State::put_in(const Fault* fault) {
  spec.put_in(fault);
  against.reset();
  tab = InspectorTab::findings;
  if (fault == nullptr) return;
  select(std::nullopt);
  buffer.clear();
  threads = {};
  zoom = {};
  speed = false;
  playback.go_to(Playback::end);
}

void State::go_to(const Finding& finding, const Script& script) {
  playback.go_to(finding.step);
  speed = false;
  select(std::nullopt);
  buffer.clear();
  if (const std::optional<CellId> cell = marked_cell(finding, script)) {
    reveal({script.buffers[cell->buffer].name, cell->index});
    if (cell->buffer != buffer_to_show(script, finding.step, "")) buffer = selection->buffer;
  }
  threads = {};
  if (finding.threads.empty()) return;
  const std::int64_t block = script.stage_of(finding.step).block.count();
  const auto thread = static_cast<int>(finding.threads.front() % block);
  threads = {finding.threads.front() / block, thread / warp_size, thread};
}

void State::take_cue(const Outline& outline) {
  const Cue taken = std::exchange(cue, {});
  const auto find = [&](const Directive& named) {
    return named.blame([&] { return find_step(outline, named.value); });
  };
  if (taken.step && taken.step->value != "end") playback.go_to(find(*taken.step));
  if (taken.play) playback.play(find(*taken.play));
}

void State::switch_to(const Lab& lab) {
  if (&lab == spec.lab) return;
  parked[spec.lab] = spec;
  State fresh{.spec = parked.contains(&lab) ? parked[&lab] : Spec{&lab},
              .tab = tab,
              .speed = speed && lab.origin == Lab::Origin::built_in,
              .checking = std::min(checking, Checking::if_quick)};
  fresh.spec.revision = spec.revision;
  fresh.opened = lab.origin == Lab::Origin::built_in ? opened : &lab;
  fresh.playback.speed = playback.speed;
  if (playback.playing()) fresh.playback.play();
  fresh.parked = std::move(parked);
  *this = std::move(fresh);
}

void State::adopt(const Lab& lab) {
  if (spec.lab->origin == Lab::Origin::built_in) parked[spec.lab] = spec;
  spec.adopt(lab);
  opened = &lab;
  speed = false;
  rejection = nullptr;
  if (against && std::ranges::any_of(against->changes.all(), [&](const auto& change) {
        return change.first == "variant" || lab.find_setting(change.first) == nullptr;
      }))
    against.reset();
}

void State::open_file(const std::string& path) {
  if (is_source_file(path) && spec.lab->wants(spec.lab->resolve(spec.given)) != InputKind::text)
    return switch_to(open_source(path));
  const std::optional<InputKind> kind = evident_kind(path);
  const auto reads_it = [&](const Lab& lab) {
    if (lab.is_recording()) return false;
    const InputKind wanted = lab.wants(lab.resolve(&lab == spec.lab ? spec.given : Settings()));
    return !kind || wanted == kind || (wanted == InputKind::triangles && kind == InputKind::points);
  };
  const auto suited = std::ranges::find_if(all_labs(), reads_it);
  if (!reads_it(*spec.lab) && suited != all_labs().end()) switch_to(*suited);
  spec.read_from({.path = path});
  select(std::nullopt);
  zoom = {};
  camera = {};
}

void State::scale_size(double factor, const Outline& shown) {
  if (spec.lab->is_recording()) return;
  if (!spec.source.is_generated()) {
    notice = {"Your data sets the size. Go back to a generated input to change it."};
    return;
  }
  const double size = spec.lab->resolve(spec.given).number("size");
  const double most =
      shown.lab == spec.lab ? shown.largest_size : spec.lab->require_setting("size").max;
  spec.change("size", std::to_string(std::lround(std::clamp(size * factor, 1.0, most))));
}

ViewSet State::views_for(const Outline& outline) const {
  const ViewSet chosen = views.value_or(ViewSet()) & possible_views(outline);
  return chosen.empty() ? usual_views(outline) : chosen;
}

}  // namespace warpwalk
