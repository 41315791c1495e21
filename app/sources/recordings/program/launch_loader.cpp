// Keeps allocations in memory between launches, and reads only the pages that differ.
#include "app/sources/recordings/program/launch_loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/device/device.hpp"

namespace warpwalk {

std::string obstacle_to_interpreting(const ProgramRecording& recording, int call) {
  const format::Launch& launch = recording.launch(call);
  const LaunchFacts& facts = recording.launches.at(call);
  if (launch.module < 0 && recording.is_lab()) return "A tuned variant leaves no trace.";
  if (!facts.code->kernel) return facts.code->obstacle;
  if (std::ssize(launch.arguments) < facts.code->kernel->parameter_bytes)
    return "The recording lacks its arguments.";
  if (facts.needed_bytes > most_interpreted_bytes ||
      facts.needed.size() > most_interpreted_allocations) {
    return fmt::format("It can reach more than the interpreter’s limit of {} in {} allocations.",
                       format_bytes(most_interpreted_bytes),
                       format_count(most_interpreted_allocations));
  }
  return ptx::refusal_of(*facts.code->kernel, launch.shape);
}

void LaunchLoader::unload() {
  if (facts_ == nullptr) return;
  for (const int id : facts_->needed) {
    space_->add({id, recording_.allocations[id]->address, recording_.allocations[id]->size});
    if (const auto resident = residents_.find(id); resident != residents_.end())
      resident->second.copy.reset();
  }
  for (const auto& [index, bytes] : substitutes_)
    space_->remove(recording_.code.substitutes()[index].address);
  substitutes_.clear();
  facts_ = nullptr;
}

void LaunchLoader::make_room(const LaunchFacts& facts) {
  constexpr std::uint64_t most_spare_bytes = 256 << 20;
  constexpr std::size_t most_spare_allocations = 1024;
  std::uint64_t missing = 0;
  for (const int id : facts.needed)
    missing += residents_.contains(id) ? 0 : recording_.allocations[id]->size;
  if (resident_bytes_ + missing > facts.needed_bytes + most_spare_bytes ||
      residents_.size() > facts.needed.size() + most_spare_allocations) {
    std::erase_if(residents_, [&](const auto& entry) {
      if (std::ranges::binary_search(facts.needed, entry.first)) return false;
      resident_bytes_ -= entry.second.copy.original().size();
      return true;
    });
  }
  // Mapping succeeds whether or not the pages can be had, and each may be copied too.
  if (missing > most_spare_bytes && 2 * missing > open_cpu_device()->free_bytes()) {
    throw OutOfMemory(
        fmt::format("Interpreting this launch needs up to {} more memory. Close other programs, or "
                    "record a smaller size.",
                    format_bytes(2 * missing)));
  }
}

std::byte* LaunchLoader::restore(int allocation, Moment moment) {
  const std::uint64_t size = recording_.allocations[allocation]->size;
  const auto [entry, is_new] = residents_.try_emplace(allocation, size);
  if (is_new) resident_bytes_ += size;
  Resident& resident = entry->second;
  // A read that is cancelled leaves a mixture.
  if (const std::optional<Moment> held = std::exchange(resident.holds, std::nullopt)) {
    recording_.bytes.advance(allocation, *held, moment, resident.copy.original(), progress_);
  } else {
    recording_.bytes.read(allocation, moment, 0, resident.copy.original(), progress_);
  }
  resident.holds = moment;
  return resident.copy.scratch().data();
}

ptx::KernelLaunch LaunchLoader::load(int call) {
  unload();
  const format::Launch& launch = recording_.launch(call);
  const LaunchFacts& facts = recording_.launches.at(call);
  make_room(facts);
  space_ = &tracker_.before(call, launch.process);
  facts_ = &facts;
  for (const int id : facts.needed) {
    const format::Allocate& allocation = *recording_.allocations[id];
    space_->add({id, allocation.address, allocation.size, restore(id, moment_before(call))});
  }
  for (const int index : facts.code->substitutes) {
    const Substitute& substitute = recording_.code.substitutes()[index];
    std::vector<std::byte>& bytes = substitutes_[index] = substitute.bytes;
    space_->add({id_of_substitute(index), substitute.address, bytes.size(), bytes.data()});
  }
  return {.kernel = &*facts.code->kernel,
          .shape = launch.shape,
          .arguments = launch.arguments,
          .memory = space_,
          .heap = launch.heap,
          .grid_workspace = launch.grid_workspace};
}

ptx::RunOptions LaunchLoader::options(int call, const char* task) const {
  const format::Launch& launch = recording_.launch(call);
  ptx::RunOptions options{.order = launch.order, .lane_at_a_time = launch.lane_at_a_time};
  options.keep_going = [&progress = progress_, task](double fraction) {
    progress.report(task, fraction);
    return true;
  };
  // A launch that the time limit stopped might never end, so only its start is interpreted.
  constexpr std::uint64_t most_of_stopped = 1 << 25;
  options.most_warp_instructions =
      launch.was_stopped ? std::clamp<std::uint64_t>(launch.warp_instructions, 1, most_of_stopped)
                         : most_interpreted_instructions;
  return options;
}

const ScratchCopy* LaunchLoader::memory_of(int allocation) const {
  const bool is_loaded =
      facts_ != nullptr && std::ranges::binary_search(facts_->needed, allocation);
  return is_loaded ? &residents_.at(allocation).copy : nullptr;
}

}  // namespace warpwalk
