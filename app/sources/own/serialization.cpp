// Packs and unpacks, in the same order.
#include "app/sources/own/serialization.hpp"

#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

bool is_in_store(const Argument& argument) {
  return argument.kind == Argument::Kind::input || argument.kind == Argument::Kind::output;
}

std::size_t bytes_of(const Timeline& timeline, const NativeCall& call, const Argument& array) {
  return static_cast<std::size_t>(is_in_store(array) ? 1 : call.grid.count()) * array.length *
         timeline.buffers[array.buffer].type.size;
}

void put_memory(Message& message, Device& device, const void* data, std::size_t bytes) {
  device.download(message.room(bytes), data, bytes);
}

void take_memory(Message& message, Device& device, void* data, std::size_t bytes) {
  const std::string_view block = message.take_block();
  if (block.size() != bytes) throw Disconnected();
  device.upload(data, block.data(), bytes);
}

bool is_possible(const Access& access, const NativeCall& call) {
  if (access.block >= call.grid.count() || access.thread >= call.block.count() ||
      access.kind > AccessKind::warp_sync || access.barriers > max_barriers)
    return false;
  if (access.kind >= AccessKind::shuffle) return access.buffer < 0;
  const Argument* array = call.argument_for(access.buffer);
  return array != nullptr &&
         (access.outside ||
          (access.cell >= 0 &&
           access.cell < (is_in_store(*array) ? 1 : call.grid.count()) * array->length));
}

}  // namespace

void put_type(Message& message, const ElementType& type) {
  message.put(type);
  message.put(type.name);
  for (int field = 0; field < std::min(type.field_count, ElementType::max_fields); ++field)
    message.put(type.fields[field].name);
}

ElementType take_type(Message& message) {
  auto type = message.take<ElementType>();
  type.name = intern(message.take_text());
  bool valid = type.field_count >= 1 && type.field_count <= ElementType::max_fields &&
               type.size <= 48 && type.form <= ElementType::Form::record;
  for (int index = 0; index < ElementType::max_fields; ++index) {
    Field& field = type.fields[index];
    if (!valid || index >= type.field_count) {
      field = {"", Scalar::u8, 0};
      continue;
    }
    field.name = intern(message.take_text());
    const int size = scalar_size(field.scalar);
    valid = static_cast<int>(field.scalar) < scalar_count && field.offset >= 0 &&
            field.offset <= type.size - size && field.offset % size == 0 && type.size % size == 0;
  }
  if (valid) return type;
  throw BadInput(
      std::string(type.name) +
      " cannot be in a buffer: a struct has 1 to 9 aligned fields, in at most 48 bytes.");
}

void put_launch(Message& message, Device& device, const Timeline& timeline, const NativeCall& call,
                const Probe& probe, Store& store) {
  const auto put_all = [&](const auto&... values) { (message.put(values), ...); };
  put_all(call.policy, call.runs, call.code, reinterpret_cast<std::uintptr_t>(call.library),
          call.grid, call.block, call.raw_shared_bytes, call.arguments);
  put_all(probe.stop, probe.count_barriers, probe.count_accesses, probe.writes_only,
          probe.log_syncs, probe.capacity, probe.threads, probe.cells);
  for (const Argument& argument : call.arguments) {
    if (argument.buffer >= 0) message.put(timeline.buffers[argument.buffer].type.size);
    if (is_in_store(argument))
      put_memory(message, device, store.data(argument.buffer), bytes_of(timeline, call, argument));
  }
}

void take_launch(Message& message, Device& device, Timeline& timeline, NativeCall& call,
                 Probe& probe, Store& store) {
  const auto take_all = [&]<class... T>(T&... values) { ((values = message.take<T>()), ...); };
  take_all(call.policy, call.runs, call.code, call.library, call.grid, call.block,
           call.raw_shared_bytes);
  call.arguments = message.take_list<Argument>();
  take_all(probe.stop, probe.count_barriers, probe.count_accesses, probe.writes_only,
           probe.log_syncs, probe.capacity);
  probe.threads = message.take_list<KeyRange>();
  probe.cells = message.take_list<KeyRange>();
  for (const Argument& argument : call.arguments) {
    if (argument.buffer < 0) continue;
    timeline.buffers.resize(std::max<std::size_t>(timeline.buffers.size(), argument.buffer + 1));
    timeline.buffers[argument.buffer].type.size = message.take<int>();
    if (!is_in_store(argument)) continue;
    Memory memory(device, bytes_of(timeline, call, argument));
    take_memory(message, device, memory.data(), memory.bytes());
    store.adopt(argument.buffer, std::move(memory), {});
  }
}

void put_outcome(Message& message, Device& device, const Timeline& timeline, const NativeCall& call,
                 const Observation& seen, Store& store) {
  message.put(seen.accesses);
  message.put(seen.barriers);
  message.put(seen.log);
  for (const Argument& argument : call.arguments) {
    if (argument.kind == Argument::Kind::output)
      put_memory(message, device, store.data(argument.buffer), bytes_of(timeline, call, argument));
    if (seen.shared.contains(argument.buffer))
      put_memory(message, device, seen.shared.at(argument.buffer).data(),
                 bytes_of(timeline, call, argument));
  }
}

Observation take_outcome(Message& message, Device& device, const Timeline& timeline,
                         const NativeCall& call, const Probe& probe, Store& store) {
  Observation seen{.accesses = message.take<std::uint64_t>()};
  seen.barriers = message.take_list<Place>();
  seen.log = message.take_list<Access>();
  if (seen.barriers.size() > max_barriers ||
      !std::ranges::all_of(seen.log,
                           [&](const Access& access) { return is_possible(access, call); }))
    throw Disconnected();
  for (const Argument& argument : call.arguments) {
    if (argument.kind == Argument::Kind::output)
      take_memory(message, device, store.data(argument.buffer), bytes_of(timeline, call, argument));
    if (argument.kind != Argument::Kind::shared || probe.stop == 0) continue;
    const Memory& saved = seen.shared[argument.buffer] =
        store.allocate(bytes_of(timeline, call, argument));
    take_memory(message, device, saved.data(), saved.bytes());
  }
  return seen;
}

}  // namespace warpwalk
