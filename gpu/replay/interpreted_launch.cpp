// Lays out a launch's arguments and buffers for the interpreter.
#include "gpu/replay/interpreted_launch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "gpu/base/error.hpp"
#include "gpu/ptx/address.hpp"

namespace warpwalk {

InterpretedLaunch::InterpretedLaunch(Device& device, const Timeline& timeline, Store& store,
                                     const NativeCall& call)
    : device_(device),
      timeline_(timeline),
      store_(store),
      call_(call),
      // As in a native run, any access out of bounds reads zero or is dropped.
      memory_(PtxCode::variables_address / 2) {
  PtxCode& code = PtxCode::of(call.ptx);
  const ptx::Kernel& kernel = code.kernel(call.code.type_name);
  variables_ = code.variables();
  memory_.add({variables_id, address_of(variables_id), variables_.size(), variables_.data()});

  const std::vector<int> offsets = shared_offsets(timeline, call);
  arguments_.resize(kernel.parameter_bytes);
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const Argument& argument = call.arguments[index];
    const ptx::Parameter& parameter = kernel.parameters.at(index);
    if (argument.kind == Argument::Kind::value) {
      std::memcpy(&arguments_[parameter.offset], argument.bytes, parameter.size);
    } else {
      const ArrayArgument array = map_array(argument, offsets[index]);
      std::memcpy(&arguments_[parameter.offset], &array, sizeof array);
    }
  }
  std::ranges::sort(buffers_, {}, &ptx::MappedBuffer::address);
  launch_ = {&kernel, {call.grid, call.block, offsets.back()}, arguments_, &memory_};
}

ArrayArgument InterpretedLaunch::map_array(const Argument& argument, int shared_offset) {
  const int buffer = argument.buffer;
  const BufferInfo& info = timeline_.buffers[buffer];
  if (info.shared) {
    if (argument.length > 0)
      buffers_.push_back({buffer, &info, ptx::shared_base + shared_offset, argument.length});
    return {nullptr, argument.length, shared_offset};
  }
  const std::uint64_t address = address_of(id_of(buffer));
  const auto [entry, is_new] = copies_.try_emplace(
      buffer, device_, store_.data(buffer), std::size_t{1} * argument.length * info.type.size);
  if (is_new) {
    HostCopy& copy = entry->second;
    memory_.add({id_of(buffer), address, copy.size(), copy.data(), false, &copy});
    buffers_.push_back({buffer, &info, address, argument.length});
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr): only the interpreter uses it as an address.
  return {reinterpret_cast<void*>(address), argument.length, 0};
}

ptx::RunOptions InterpretedLaunch::options(Progress& progress, const char* task) const {
  ptx::RunOptions options;
  options.cores = 1;  // Only one thread may use the device.
  options.fill = store_.fill();
  options.keep_going = [&progress, task](double fraction) {
    progress.report(task, fraction);
    return true;
  };
  options.recorded = call_.recorded.get();
  options.lane_at_a_time = call_.execution == Execution::lane_at_a_time;
  if (call_.execution != Execution::native) options.order = call_.order;
  return options;
}

void InterpretedLaunch::fetch_all() {
  for (auto& [buffer, copy] : copies_) {
    copy.fetch_all();
    memory_.add({id_of(buffer), address_of(id_of(buffer)), copy.size(), copy.data()});
  }
}

Outcome InterpretedLaunch::run(Progress& progress, int stop, ptx::Observer* observer) {
  std::map<int, std::vector<std::byte>> saved;
  ptx::RunOptions chosen = options(progress, "Interpreting");
  chosen.observer = observer;
  chosen.stop_at_barrier = stop;
  chosen.save_shared = [&](std::int64_t block, std::span<const std::byte> shared) {
    for (const ptx::MappedBuffer& array : buffers_) {
      if (stop == 0 || !array.info->shared) continue;
      saved[array.buffer].resize(call_.grid.count() * array.bytes());
      std::memcpy(&saved[array.buffer][block * array.bytes()],
                  &shared[array.address - ptx::shared_base], array.bytes());
    }
  };
  ptx::LaunchResult result = ptx::run(launch_, chosen);
  if (result.fault)
    throw Unavailable(
        fmt::format("{} cannot be interpreted. {}", call_.name, result.fault->message));
  Outcome outcome{.barriers = std::move(result.barriers)};
  for (const auto& [buffer, bytes] : saved)
    outcome.shared[buffer] = Memory::holding(device_, bytes);
  return outcome;
}

void InterpretedLaunch::upload() const {
  for (const Argument& argument : call_.arguments) {
    if (argument.kind == Argument::Kind::output) copies_.at(argument.buffer).upload();
  }
}

}  // namespace warpwalk
