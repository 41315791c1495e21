// The state changes that affect several members.
#include "app/state/state.hpp"

#include <algorithm>
#include <cmath>

#include "app/io/array_file.hpp"
#include "app/state/step_name.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {

void State::change(const std::string& setting, std::string_view text) {
  attempt([&] { spec.change(setting, text); });
}

void State::report_error(const std::exception& error) {
  notice = {error.what(), true};
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) notice->text = out_of_host_memory;
  if (const auto* rejected = dynamic_cast<const CompileError*>(&error)) {
    compile_error = std::make_shared<CompileError>(*rejected);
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

std::optional<CellId> marked_cell(const Finding& finding, const Timeline& timeline) {
  const int length = finding.cell ? timeline.length(finding.step, finding.cell->buffer) : 0;
  if (length <= 0) return std::nullopt;
  return CellId{finding.cell->buffer, std::clamp(finding.cell->index, 0, length - 1)};
}

void State::set_fault(const Fault* fault) {
  spec.set_fault(fault);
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

void State::go_to(const Finding& finding, const Timeline& timeline) {
  playback.go_to(finding.step);
  speed = false;
  select(std::nullopt);
  buffer.clear();
  if (const std::optional<CellId> cell = marked_cell(finding, timeline)) {
    reveal({timeline.buffers[cell->buffer].name, cell->index});
    if (cell->buffer != buffer_to_show(timeline, finding.step, "")) buffer = selection->buffer;
  }
  threads = {};
  if (finding.threads.empty()) return;
  const std::int64_t block = timeline.stage_of(finding.step).block.count();
  const auto thread = static_cast<int>(finding.threads.front() % block);
  threads = {finding.threads.front() / block, thread / warp_size, thread};
  line_moves = {{LineMove::Kind::finding, 1, finding.places, finding.cell}};
}

void State::go_to_pending(const RunInfo& run_info) {
  const PendingSteps taken = std::exchange(pending, {});
  const auto find = [&](const Directive& named) {
    return named.with_location([&] { return find_step(run_info, named.value); });
  };
  if (taken.step && taken.step->value != "end") playback.go_to(find(*taken.step));
  for (Expectation& expectation : expected) {
    if (!expectation.step)
      expectation.step =
          taken.step && taken.step->value != "end" ? find(*taken.step) : Playback::end;
  }
  if (taken.play) playback.play(find(*taken.play));
}

void State::switch_to(const Source& source) {
  if (&source == spec.source) return;
  remembered_specs[spec.source] = spec;
  State fresh{
      .spec = remembered_specs.contains(&source) ? remembered_specs[&source] : Spec{&source},
      .tab = tab,
      .speed = speed && source.benchmark() != nullptr,
      .checking = std::min(checking, Checking::if_quick)};
  fresh.spec.revision = spec.revision;
  fresh.spec.follow_size = true;
  // These are the user's choices for the machine, and not for one program.
  fresh.spec.program.compiler = spec.program.compiler;
  fresh.spec.program.time_limit = spec.program.time_limit;
  fresh.spec.program.on_gpu = spec.program.on_gpu;
  fresh.opened = source.path.empty() ? opened : &source;
  fresh.playback.speed = playback.speed;
  if (playback.playing()) fresh.playback.play();
  fresh.remembered_specs = std::move(remembered_specs);
  *this = std::move(fresh);
}

void State::adopt(const Source& source) {
  if (spec.source->path.empty()) remembered_specs[spec.source] = spec;
  spec.adopt(source);
  opened = &source;
  speed = false;
  compile_error = nullptr;
  if (against && std::ranges::any_of(against->changes.all(), [&](const auto& change) {
        return change.first == "variant" || source.find_setting(change.first) == nullptr;
      }))
    against.reset();
}

void State::open_file(const std::string& path) {
  const bool is_input =
      spec.input_kind() == InputKind::text || (is_array_file(path) && spec.input_kind());
  if (is_source_file(path) && !is_input) return switch_to(open_source(path));
  const std::optional<InputKind> kind = evident_kind(path);
  const auto reads_it = [&](const Source& source) {
    const auto wanted = source.input_kind(&source == spec.source ? spec.given : Settings());
    if (!wanted) return false;
    return !kind || wanted == kind || (wanted == InputKind::triangles && kind == InputKind::points);
  };
  const auto suited = std::ranges::find_if(built_in_sources(),
                                           [&](const Source* source) { return reads_it(*source); });
  if (!reads_it(*spec.source) && suited != built_in_sources().end()) switch_to(**suited);
  spec.read_from({.path = path});
  select(std::nullopt);
  zoom = {};
  camera = {};
}

void State::scale_size(double factor, std::optional<int> largest) {
  if (!spec.source->can.change_settings) return;
  if (!spec.input.is_generated()) {
    notice = {"Your data sets the size. Go back to a generated input to change it."};
    return;
  }
  const double size = spec.settings().number("size");
  const double most = largest ? *largest : spec.source->require_setting("size").max;
  spec.change("size", std::to_string(std::lround(std::clamp(size * factor, 1.0, most))));
}

}  // namespace warpwalk
