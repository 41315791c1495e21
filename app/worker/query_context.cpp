// Finds buffers and cells by name, and remembers summaries.
#include "app/worker/query_context.hpp"

namespace warpwalk {

int main_buffer(const Timeline& timeline, int step, bool tags) {
  const int input = tags ? std::max(timeline.find(Role::tags), 0) : 0;
  if (step == 0) return input;
  const Stage& stage = timeline.stage_of(step);
  if (!stage.does_work() && !tags && !stage.changes.empty()) return stage.changes.front().buffer;
  const auto kind =
      timeline.ends_at_barrier(step) ? Argument::Kind::shared : Argument::Kind::output;
  for (const Argument& argument : stage.arguments) {
    if (argument.kind == kind && (timeline.buffers[argument.buffer].role == Role::tags) == tags)
      return argument.buffer;
  }
  // A captured step that changed nothing shows the first buffer that it has.
  return stage.kind == Stage::Kind::captured && !stage.arguments.empty()
             ? stage.arguments.front().buffer
             : input;
}

int buffer_to_show(const Timeline& timeline, int step, const std::string& name) {
  const int named = timeline.find(name);
  if (named >= 0) return named;
  // Where tags ride along, the input is what is being put in order, and all else is scaffolding.
  const int written = main_buffer(timeline, step);
  const bool stands_for_input =
      step > 0 && timeline.buffers[written].shared && timeline.stage_of(step).may_write(0) &&
      timeline.buffers[written].type.name == std::string_view(timeline.buffers[0].type.name);
  // A tuned sort does all its work in a buffer of its own.
  const bool is_tuned = step > 0 && timeline.stage_of(step).is_kernel() &&
                        timeline.stage_of(step).is_raw() && !timeline.saved;
  return timeline.find(Role::tags) >= 0 && !stands_for_input && !is_tuned ? 0 : written;
}

std::optional<CellId> find_cell(const Timeline& timeline, int step,
                                const std::optional<NamedCell>& cell) {
  const int buffer = cell ? timeline.find(cell->buffer) : -1;
  if (buffer < 0 || cell->index < 0 || cell->index >= timeline.length(step, buffer))
    return std::nullopt;
  return CellId{buffer, cell->index};
}

Summary QueryContext::summary(int buffer, int field) {
  const bool in_flux =
      timeline().ends_at_barrier(step) && timeline().stage_of(step).may_write(buffer);
  const int version =
      in_flux ? -step : timeline().content(timeline().stage_index(step) + 1, buffer).id;
  const std::tuple key(buffer, field, version);
  if (!summaries_.contains(key))
    summaries_.emplace(key, summarize(device(), column_of(view(buffer), field)));
  return summaries_[key];
}

}  // namespace warpwalk
