// Binds a stage's arguments to memory, launches it, and downloads what the kernel logged.
#include "gpu/replay/executor.hpp"

#include <algorithm>
#include <cstring>

#include "gpu/replay/delegate.hpp"

namespace warpwalk {
namespace {

KeySet key_set(const Memory& ranges) {
  return {ranges.data<KeyRange>(), static_cast<int>(ranges.bytes() / sizeof(KeyRange))};
}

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

void Executor::prepare(const Stage& stage) {
  for (const Change& change : stage.changes) store_.apply(change);
  claim_outputs(stage);
}

void Executor::claim_outputs(const Stage& stage) {
  for (const BufferUse& use : stage.uses) {
    if (use.writes_global()) store_.will_change(use.buffer);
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

void Executor::launch(const NativeCall& call, const Probe& probe, Supervision supervision,
                      Watch* watch) {
  const std::vector<int> offsets = shared_offsets(timeline_, call);
  bool fill_shared = supervision == Supervision::accesses || probe.stop > 0;
  std::vector<Argument> values = call.arguments;
  std::vector<RawSpan> spans(values.size());
  std::vector<void*> addresses = {&watch, &fill_shared};
  for (std::size_t index = 0; index < values.size(); ++index) {
    Argument& argument = values[index];
    if (argument.kind == Argument::Kind::value) {
      addresses.push_back(argument.bytes);
      continue;
    }
    spans[index] = {
        store_.data(argument.buffer), offsets[index], argument.length, argument.buffer, 0, 0};
    set_watch_range(spans[index], probe.cells);
    addresses.push_back(&spans[index]);
  }
  // The CPU's scheduler supervises the barriers of plain code too.
  const bool plain = supervision == Supervision::none ||
                     (supervision == Supervision::barriers && device_.backend() == Backend::cpu);
  const void* code = plain ? call.code.plain : call.code.traced;
  device_.launch({code, call.grid, call.block, addresses.data(), offsets.back(), supervision, watch,
                  call.policy.order},
                 progress_);
}

std::map<int, Memory> Executor::room_for_shared(const NativeCall& call) {
  std::map<int, Memory> room;
  for (const Argument& argument : call.arguments) {
    if (argument.kind != Argument::Kind::shared) continue;
    Memory memory = store_.allocate(call.grid.count() * argument.length *
                                    timeline_.buffers[argument.buffer].type.size);
    device_.fill(memory.data(), store_.fill(), memory.bytes());
    room[argument.buffer] = std::move(memory);
  }
  return room;
}

Observation Executor::run(const NativeCall& call, const Probe& probe) {
  Observation seen;
  if (!call.runs) return seen;
  if (delegate_ != nullptr) return delegate_->run(timeline_, call, probe, store_);
  if (call.code.traced == nullptr) {
    run_raw(call);
    return seen;
  }
  if (probe == Probe{} && !call.policy.broken) {
    launch(call, probe, Supervision::none, nullptr);
    return seen;
  }

  if (probe.stop > 0) seen.shared = room_for_shared(call);
  const Memory threads = Memory::holding(device_, probe.threads);
  const Memory cells = Memory::holding(device_, probe.cells);
  const Memory log = store_.allocate(probe.logs() ? probe.capacity * sizeof(Access) : 0);
  const Memory places(device_, probe.count_barriers ? max_barriers * sizeof(Place) : 0);
  const std::vector<int> offsets = shared_offsets(timeline_, call);
  std::vector<Watch::SharedArray> arrays;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Argument& array = call.arguments[index];
    if (array.kind != Argument::Kind::shared) continue;
    arrays.push_back({offsets[index], array.length * timeline_.buffers[array.buffer].type.size,
                      probe.stop > 0 ? seen.shared[array.buffer].data() : nullptr});
  }
  const Memory shared = Memory::holding(device_, arrays);
  Watch watch{.stop = probe.stop,
              .shared_count = static_cast<int>(arrays.size()),
              .shared = shared.data<Watch::SharedArray>(),
              .threads = key_set(threads),
              .cells = key_set(cells),
              .log = log.data<Access>(),
              .capacity = probe.logs() ? probe.capacity : 0,
              .writes_only = probe.writes_only,
              .count_only = probe.count_accesses,
              .log_syncs = probe.log_syncs,
              .barrier_places = places.data<Place>()};

  const Memory on_device = Memory::holding(device_, std::vector{watch});
  const bool traced = probe.logs() || probe.count_accesses;
  launch(call, probe, traced ? Supervision::accesses : Supervision::barriers,
         on_device.data<Watch>());
  if (!traced && !probe.count_barriers) return seen;

  device_.download(&watch, on_device.data(), sizeof watch);
  seen.accesses = watch.entries;
  seen.barriers = places.download<Place>(watch.barriers);
  seen.log = log.download<Access>(std::min<std::uint64_t>(watch.entries, watch.capacity));
  return seen;
}

double Executor::time(const NativeCall& call) {
  const double seconds = device_.time([&] { run(call); });
  return delegate_ != nullptr && call.runs ? delegate_->seconds() : seconds;
}

RangeSet Executor::blocks_touching(const NativeCall& call, const RangeSet& cells,
                                   bool writes_only) {
  RangeSet blocks;
  const Observation seen = run(call, {.cells = cells.ranges(), .writes_only = writes_only});
  for (const Access& access : seen.log) blocks.add({access.block, access.block + 1});
  return seen.accesses > seen.log.size() ? RangeSet({{0, call.grid.count()}}) : blocks;
}

}  // namespace warpwalk
