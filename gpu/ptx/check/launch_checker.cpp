// Hands each event to the checks, in the order in which they depend on each other.
#include "gpu/ptx/check/launch_checker.hpp"

#include <algorithm>
#include <limits>

#include "gpu/ptx/check/sync_check.hpp"

namespace warpwalk::ptx::check {
namespace {

WARPWALK_VECTORIZED void find_address_range(Access& access) {
  const std::uint64_t* addresses = access.memory.addresses;
  const Lanes lanes = access.done.lanes;
  const std::uint64_t first = addresses[first_lane(lanes)];
  if (lanes == all_lanes) {
    // Vector units compare 32 bits far faster than 64, and a warp's addresses are usually close.
    const std::uint64_t origin = first - (1U << 31);
    std::uint64_t far = 0;
    std::uint32_t lowest = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t highest = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
      const std::uint64_t offset = addresses[lane] - origin;
      far |= offset;
      lowest = std::min(lowest, static_cast<std::uint32_t>(offset));
      highest = std::max(highest, static_cast<std::uint32_t>(offset));
    }
    access.lowest = origin + lowest;
    access.highest = origin + highest;
    if (far >> 32 == 0 && origin < first) return;
  }
  access.lowest = access.highest = first;
  for (Lanes left = lanes; left != 0; left &= left - 1) {
    access.lowest = std::min(access.lowest, addresses[first_lane(left)]);
    access.highest = std::max(access.highest, addresses[first_lane(left)]);
  }
}

/// `nullopt` if the fault is not the program's.
std::optional<BugKind> bug_of(Fault::Kind kind) {
  switch (kind) {
    case Fault::Kind::illegal_address:
    case Fault::Kind::freed_memory:
      return BugKind::bad_pointer;
    case Fault::Kind::misaligned:
      return BugKind::misaligned;
    case Fault::Kind::stack_overflow:
    case Fault::Kind::assertion:
    case Fault::Kind::trap:
      return BugKind::cuda_error;
    case Fault::Kind::hang:
      return BugKind::hang;
    default:
      return std::nullopt;
  }
}

}  // namespace

LaunchChecker::LaunchChecker(const KernelLaunch& launch, const ProgramChecker::Context& context,
                             DeviceMemory& memory, FindingGroups& findings)
    : reporter_(findings, launch, context),
      patterns_(*launch.kernel),
      origins_(launch, memory, context.buffers),
      bounds_(launch, memory, origins_, reporter_),
      races_(launch, context.read_only, patterns_, reporter_),
      unwritten_(launch, memory, patterns_, reporter_),
      finite_(unwritten_, reporter_) {}

void LaunchChecker::begin_block(const BlockState& block) {
  races_.begin_block(block);
  unwritten_.begin_block(block);
}

void LaunchChecker::enter(const WarpState& warp, Lanes lanes, const Frame& frame,
                          const Routine& routine) {
  if (frame.depth == 0) races_.begin_warp(warp);
  origins_.enter(warp, frame, routine);
  unwritten_.enter(warp, lanes, frame, routine);
  finite_.enter(warp, frame, routine);
}

void LaunchChecker::compute(const Executed& done) {
  const Instruction& instruction = *done.instruction;
  origins_.compute(done);
  unwritten_.compute(done);
  finite_.compute(done);
  if (instruction.op != Op::allocate || !instruction.outputs[0].is_register()) return;
  for_lanes(done.lanes, [&](int lane) {
    const std::uint64_t address = done.registers.bits(instruction.outputs[0], lane);
    const std::uint64_t size = done.registers.bits(instruction.inputs[0], lane);
    if (address == 0) return;
    races_.allocate(address, size);
    unwritten_.allocate(address, size);
  });
}

void LaunchChecker::access(const Executed& done, const MemoryAccess& memory) {
  Access access{done,
                memory,
                done.instruction->width(),
                memory.addresses[0],
                memory.addresses[0],
                memory.global,
                memory.shared,
                memory.local};
  if (!memory.is_uniform) find_address_range(access);

  const Lanes invalid = bounds_.access(access);
  if (invalid != 0) {
    // After a fault nothing has been accessed, but the address may have been unwritten.
    const Lanes valid = memory.faulty != 0 ? 0 : ~invalid;
    has_reported_fault_ = memory.faulty != 0;
    access.global &= valid;
    access.shared &= valid;
    access.local &= valid;
  }
  if ((access.global | access.shared) != 0) races_.access(access);
  origins_.access(access);
  unwritten_.access(access);
  finite_.access(access);
}

void LaunchChecker::exchange(const Exchange& exchange) {
  check_masks(reporter_, exchange);
  races_.exchange(exchange);
  origins_.exchange(exchange);
  unwritten_.exchange(exchange);
  finite_.exchange(exchange);
}

void LaunchChecker::barrier(const BlockState& block, std::span<const Executed> arrivals) {
  if (arrivals.empty()) return;
  check_barrier(reporter_, block, arrivals);
  races_.barrier(block, arrivals);
  for (const Executed& arrival : arrivals) {
    origins_.clear_outputs(arrival);
    unwritten_.arrive(arrival);
  }
}

void LaunchChecker::end_launch(const LaunchResult& result) {
  bounds_.end_launch();
  if (result.fault && !has_reported_fault_) report_fault(*result.fault);
}

void LaunchChecker::report_fault(const Fault& fault) {
  const std::optional<BugKind> kind = bug_of(fault.kind);
  if (!kind) return;
  reporter_.add({*kind, fault.place}, 1, [&] {
    return reporter_.finding(fault.barriers, fault.message,
                             {{fault.block, fault.thread, fault.place}});
  });
}

}  // namespace warpwalk::ptx::check
