// Binds a stage's arguments to memory, launches it, and downloads what the kernel noted.
#include "gpu/replay/executor.hpp"

#include <algorithm>
#include <cstring>

#include "gpu/replay/recorded_execution.hpp"

namespace warpwalk {
namespace {

constexpr unsigned most_recorded_results = 1 << 20;

/// Limits a span's slow path to the smallest range that covers the watched cells of its buffer.
void set_watch_range(RawSpan& span, const std::vector<KeyRange>& cells) {
  const auto first =
      std::ranges::lower_bound(cells, cell_key(span.buffer, 0), {}, &KeyRange::begin);
  const auto last =
      std::ranges::lower_bound(cells, cell_key(span.buffer + 1, 0), {}, &KeyRange::begin);
  if (first == last) return;
  span.watch_begin = static_cast<int>(first->begin - cell_key(span.buffer, 0));
  span.watch_count = static_cast<int>(std::prev(last)->end - first->begin);
}

RangeSet set_of_bits(const std::vector<unsigned>& words) {
  RangeSet set;
  for (std::int64_t word = 0; word < std::ssize(words); ++word) {
    for (int bit = 0; words[word] != 0 && bit < 32; ++bit) {
      if ((words[word] >> bit & 1U) != 0) set.add({word * 32 + bit, word * 32 + bit + 1});
    }
  }
  return set;
}

}  // namespace

std::vector<int> shared_offsets(const Timeline& timeline, const NativeCall& call) {
  std::vector<int> offsets;
  int end = 0;
  for (const Argument& argument : call.arguments) {
    offsets.push_back(end);
    if (argument.kind != Argument::Kind::shared) continue;
    end += (argument.length * timeline.buffers[argument.buffer].type.size + 15) / 16 * 16;
  }
  offsets.push_back(end);
  return offsets;
}

void Executor::prepare(const Stage& stage, bool overwrites) {
  // A swap could give new storage to a buffer that the stage does not write.
  const bool has_swap = std::ranges::count(stage.changes, Change::Kind::swap, &Change::kind) > 0;
  for (const Change& change : stage.changes)
    store_.apply(change, overwrites && !has_swap && stage.may_write(change.buffer));
  for (const BufferUse& use : stage.uses) {
    if (use.writes_global()) store_.will_change(use.buffer, overwrites);
  }
}

void Executor::run_raw(const NativeCall& call) {
  std::vector<Argument> values = call.arguments;
  std::vector<void*> addresses;
  for (Argument& argument : values) {
    if (argument.buffer >= 0) {
      const void* data = store_.data(argument.buffer);
      std::memcpy(argument.bytes, &data, sizeof data);
    }
    addresses.push_back(argument.bytes);
  }
  if (call.library != nullptr) return call.library(device_, addresses.data());
  device_.launch({call.code.plain, call.grid, call.block, addresses.data(), call.raw_shared_bytes},
                 progress_);
}

void Executor::launch(const NativeCall& call, const NativeProbe& probe, Supervisor* supervisor) {
  const std::vector<int> offsets = shared_offsets(timeline_, call);
  std::vector<Argument> values = call.arguments;
  std::vector<RawSpan> spans(values.size());
  std::vector<void*> addresses = {&supervisor};
  for (std::size_t index = 0; index < values.size(); ++index) {
    Argument& argument = values[index];
    if (argument.kind == Argument::Kind::value) {
      addresses.push_back(argument.bytes);
      continue;
    }
    spans[index] = {
        store_.data(argument.buffer), offsets[index], argument.length, argument.buffer, 0,
        probe.count_accesses ? -1 : 0};
    if (!probe.writes_only || argument.kind != Argument::Kind::input)
      set_watch_range(spans[index], probe.cells);
    addresses.push_back(&spans[index]);
  }
  const Supervision supervision = supervisor == nullptr ? Supervision::none
                                  : probe.count_accesses || !probe.cells.empty()
                                      ? Supervision::accesses
                                      : Supervision::barriers;
  // The CPU's scheduler supervises the barriers of plain code too.
  const bool plain = supervision == Supervision::none ||
                     (supervision == Supervision::barriers && device_.backend() == Backend::cpu);
  device_.launch({.code = plain ? call.code.plain : call.code.traced,
                  .grid = call.grid,
                  .block = call.block,
                  .arguments = addresses.data(),
                  .shared_bytes = offsets.back(),
                  .supervision = supervision,
                  .order = call.order},
                 progress_);
}

std::vector<Supervisor::SharedArray> Executor::shared_arrays(const NativeCall& call,
                                                             std::map<int, Memory>* saved) {
  const std::vector<int> offsets = shared_offsets(timeline_, call);
  std::vector<Supervisor::SharedArray> arrays;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Argument& argument = call.arguments[index];
    if (argument.kind != Argument::Kind::shared) continue;
    Supervisor::SharedArray& array = arrays.emplace_back(Supervisor::SharedArray{
        offsets[index], argument.length * timeline_.buffers[argument.buffer].type.size, nullptr});
    if (saved == nullptr) continue;
    Memory& room = (*saved)[argument.buffer];
    if (room.bytes() == 0) room = store_.allocate(call.grid.count() * array.bytes);
    device_.fill(room.data(), store_.fill(), room.bytes());
    array.saved = room.data();
  }
  return arrays;
}

Outcome Executor::run(const NativeCall& call, const NativeProbe& probe) {
  Outcome seen;
  if (!call.runs) return seen;
  if (call.code.traced == nullptr) {
    run_raw(call);
    return seen;
  }
  if (probe == NativeProbe{} && !call.stays_supervised) {
    launch(call, probe, nullptr);
    return seen;
  }

  const auto arrays = shared_arrays(call, probe.stop > 0 ? &seen.shared : nullptr);
  const Memory shared = Memory::holding(device_, arrays);
  const Memory places(device_, probe.count_barriers ? max_barriers * sizeof(Place) : 0);
  const Memory cells = Memory::holding(device_, probe.cells);
  const std::size_t words = probe.cells.empty() ? 0 : call.grid.count() / 32 + 1;
  const Memory touching = Memory::filled(device_, words * sizeof(unsigned), 0);
  const Memory results =
      store_.allocate(probe.record ? most_recorded_results * sizeof(Supervisor::Result) : 0);
  Supervisor supervisor{.stop = probe.stop,
                        .shared_count = static_cast<int>(arrays.size()),
                        .shared = shared.data<Supervisor::SharedArray>(),
                        .fills_shared = probe.stop > 0 || call.stays_supervised,
                        .fill = store_.fill(),
                        .barrier_places = places.data<Place>(),
                        .cells = {cells.data<KeyRange>(), static_cast<int>(probe.cells.size())},
                        .touching = touching.data<unsigned>(),
                        .results = results.data<Supervisor::Result>(),
                        .result_capacity = most_recorded_results,
                        .counts_accesses = probe.count_accesses};
  const Memory on_device = Memory::holding(device_, std::vector{supervisor});
  launch(call, probe, on_device.data<Supervisor>());

  seen.blocks = set_of_bits(touching.download<unsigned>(words));
  if (!probe.count_barriers && !probe.count_accesses && !probe.record) return seen;
  device_.download(&supervisor, on_device.data(), sizeof supervisor);
  seen.barriers = places.download<Place>(supervisor.barriers);
  seen.accesses = supervisor.accesses;
  seen.has_strayed = supervisor.has_strayed;
  if (probe.record && supervisor.result_count <= most_recorded_results) {
    seen.recorded =
        execution_of(call, results.download<Supervisor::Result>(supervisor.result_count));
  }
  return seen;
}

}  // namespace warpwalk
