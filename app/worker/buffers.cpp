// Chooses buffers by their roles, and by what each step writes.
#include "app/worker/buffers.hpp"

#include <functional>

namespace warpwalk {

int main_buffer(const Timeline& timeline, int step, bool tags) {
  const int input =
      tags && timeline.find(Role::tags) >= 0 ? timeline.find(Role::tags) : timeline.primary;
  if (step == 0) return input;
  const Stage& stage = timeline.stage_of(step);
  if (!stage.does_work() && !tags && !stage.changes.empty()) return stage.changes.front().buffer;
  const bool shared = timeline.ends_at_barrier(step);
  for (const BufferUse& use : stage.uses) {
    if (use.written && use.shared == shared &&
        (timeline.buffers[use.buffer].role == Role::tags) == tags)
      return use.buffer;
  }
  // A stage of unknown work that changed nothing shows its first buffer.
  return stage.kind == Stage::Kind::other && !stage.uses.empty() ? stage.uses.front().buffer
                                                                 : input;
}

int buffer_to_show(const Timeline& timeline, int step, const std::string& name) {
  const int named = timeline.find(name);
  if (named >= 0) return named;
  // A run with tags is a sort: its keys matter, and its other buffers are scratch space.
  const int written = main_buffer(timeline, step);
  const bool stands_for_input =
      step > 0 && timeline.buffers[written].shared &&
      timeline.stage_of(step).may_write(timeline.primary) &&
      timeline.buffers[written].type.name == timeline.primary_buffer().type.name;
  // A tuned sort does all its work in a buffer of its own.
  const bool is_tuned = step > 0 && timeline.stage_of(step).is_kernel() &&
                        timeline.stage_of(step).tracing == Stage::Tracing::not_compiled_in;
  return timeline.find(Role::tags) >= 0 && !stands_for_input && !is_tuned ? timeline.primary
                                                                          : written;
}

std::optional<CellId> find_cell(const Timeline& timeline, int step,
                                const std::optional<NamedCell>& cell) {
  const int buffer = cell ? timeline.find(cell->buffer) : -1;
  if (buffer < 0 || cell->index < 0 || cell->index >= timeline.length(step, buffer))
    return std::nullopt;
  return CellId{buffer, cell->index};
}

int geometry_buffer(const Timeline& timeline) {
  return std::max(timeline.find(Role::points), timeline.find(Role::triangles));
}

int states_buffer(const Timeline& timeline) {
  return timeline.find_if(
      [](const BufferInfo& info) { return !info.value_names.empty() && info.role != Role::marks; });
}

int image_buffer(const Timeline& timeline) {
  return timeline.find_if([](const BufferInfo& info) { return info.width > 0 && !info.shared; });
}

int text_buffer(const Timeline& timeline) {
  return timeline.find_if(std::mem_fn(&BufferInfo::is_text));
}

}  // namespace warpwalk
