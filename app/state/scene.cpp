// Finds buffers and cells by name, and remembers summaries.
#include "app/state/scene.hpp"

namespace warpwalk {

int main_buffer(const Script& script, int step, bool tags) {
  const int input = tags ? std::max(script.find(Role::tags), 0) : 0;
  if (step == 0) return input;
  const Stage& stage = script.stage_of(step);
  if (!stage.does_work() && !tags && !stage.changes.empty()) return stage.changes.front().buffer;
  const auto kind = script.ends_at_barrier(step) ? Argument::Kind::shared : Argument::Kind::output;
  for (const Argument& argument : stage.arguments) {
    if (argument.kind == kind && (script.buffers[argument.buffer].role == Role::tags) == tags)
      return argument.buffer;
  }
  // A captured step that changed nothing shows the first buffer that it has.
  return stage.kind == Stage::Kind::captured && !stage.arguments.empty()
             ? stage.arguments.front().buffer
             : input;
}

int buffer_to_show(const Script& script, int step, const std::string& name) {
  const int named = script.find(name);
  if (named >= 0) return named;
  // Where tags ride along, the input is what is being put in order, and all else is scaffolding.
  const int written = main_buffer(script, step);
  const bool stands_for_input =
      step > 0 && script.buffers[written].shared && script.stage_of(step).may_write(0) &&
      script.buffers[written].type.name == std::string_view(script.buffers[0].type.name);
  // A tuned sort does all its work in a buffer of its own.
  const bool is_tuned = step > 0 && script.stage_of(step).is_kernel() &&
                        script.stage_of(step).is_raw() && !script.saved;
  return script.find(Role::tags) >= 0 && !stands_for_input && !is_tuned ? 0 : written;
}

std::optional<CellId> find_cell(const Script& script, int step,
                                const std::optional<NamedCell>& cell) {
  const int buffer = cell ? script.find(cell->buffer) : -1;
  if (buffer < 0 || cell->index < 0 || cell->index >= script.length(step, buffer))
    return std::nullopt;
  return CellId{buffer, cell->index};
}

Summary Scene::summary(int buffer, int field) {
  const bool in_flux = script().ends_at_barrier(step) && script().stage_of(step).may_write(buffer);
  const int version = in_flux ? -step : script().content(script().stage_index(step) + 1, buffer).id;
  const std::tuple key(buffer, field, version);
  if (!summaries_.contains(key))
    summaries_.emplace(key, summarize(device(), column_of(view(buffer), field)));
  return summaries_[key];
}

}  // namespace warpwalk
