// Checks who takes part in each barrier and warp operation.
#include "gpu/ptx/check/sync_check.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>

#include "gpu/base/format.hpp"
#include "gpu/ptx/check/shadow_rows.hpp"

namespace warpwalk::ptx::check {
namespace {

/// Barrier 0 with no count of threads, as __syncthreads. A named barrier may join different code.
bool is_block_barrier(const Executed& arrival) {
  const Instruction& instruction = *arrival.instruction;
  return static_cast<BarrierMode>(instruction.mode) != BarrierMode::arrive &&
         !instruction.inputs[1].exists() &&
         arrival.registers.bits(instruction.inputs[0], first_lane(arrival.lanes)) == 0;
}

/// The lanes of `other` that are not where the first lane of `first` is.
Lanes lanes_elsewhere(const Executed& first, const Executed& other) {
  if (other.instruction != first.instruction || other.frame.depth != first.frame.depth)
    return other.lanes;
  Lanes elsewhere = 0;
  for (int depth = 0; depth < first.frame.depth; ++depth) {
    const int call = first.warp->calls[depth][first_lane(first.lanes)];
    for (int lane = 0; lane < warp_size; ++lane)
      elsewhere |= other.warp->calls[depth][lane] != call ? lane_bit(lane) : 0;
  }
  return elsewhere & other.lanes;
}

void report_divergence(Reporter& reporter, const BlockState& block, const Actor& one,
                       const Actor& other) {
  reporter.add({BugKind::divergent_barrier, one.place, other.place}, 1, [&] {
    const std::string elsewhere = one.place == other.place
                                      ? "has come to it through a different call"
                                      : "waits" + reporter.at(other.place);
    return reporter.finding(
        block.barriers,
        fmt::format("{} waits at the barrier{}, but thread {} {}. All of a block's threads must "
                    "reach the same barrier: move it out of the branch.",
                    reporter.thread(one), reporter.at(one.place), other.thread, elsewhere),
        {one, other});
  });
}

void warn_of_exits(Reporter& reporter, const BlockState& block, std::span<const Executed> arrivals,
                   int missing) {
  const Actor waiting = actor_of(arrivals[0], first_lane(arrivals[0].lanes));
  reporter.add({BugKind::exit_before_barrier, waiting.place}, 1, [&] {
    std::array<Lanes, most_warps> arrived{};
    for (const Executed& arrival : arrivals) arrived[arrival.warp->index] |= arrival.lanes;
    Actor gone{block.index, 0, waiting.place};
    while (has_lane(arrived[gone.thread / warp_size], gone.thread % warp_size)) ++gone.thread;
    return reporter.finding(
        block.barriers,
        fmt::format("{}{} returned without reaching the barrier{}. A GPU goes on without threads "
                    "that have returned; if they were meant to take part, guard their work with an "
                    "if instead.",
                    reporter.thread(gone),
                    missing > 1 ? " and " + counted(missing - 1, "other") : "",
                    reporter.at(waiting.place)),
        {gone});
  });
}

}  // namespace

void check_barrier(Reporter& reporter, const BlockState& block,
                   std::span<const Executed> arrivals) {
  const Executed& first = arrivals[0];
  int arrived = 0;
  for (const Executed& arrival : arrivals) {
    if (!is_block_barrier(arrival)) return;
    arrived += std::popcount(arrival.lanes);
  }
  for (const Executed& arrival : arrivals) {
    if (!first.instruction->aligned && !arrival.instruction->aligned) continue;
    if (const Lanes elsewhere = lanes_elsewhere(first, arrival)) {
      reporter.note_divergence(block.index);
      return report_divergence(reporter, block, actor_of(first, first_lane(first.lanes)),
                               actor_of(arrival, first_lane(elsewhere)));
    }
  }
  if (arrived < block.threads && !reporter.is_library_kernel())
    warn_of_exits(reporter, block, arrivals, block.threads - arrived);
}

void check_masks(Reporter& reporter, const Exchange& exchange) {
  if ((exchange.outside_mask | exchange.never_came) == 0) return;
  for (const Executed& part : exchange.parts) {
    const Lanes outside = part.lanes & exchange.outside_mask;
    if (outside == 0 && exchange.never_came == 0) continue;
    const int lane = first_lane(outside != 0 ? outside : part.lanes);
    const Actor actor = actor_of(part, lane);
    const auto describe = [&] {
      const std::string fault =
          outside != 0
              ? fmt::format("leaves out its own lane, {}. Name every lane that makes the call",
                            lane)
              : fmt::format(
                    "names lane {}, and that lane never makes the call. Name only the lanes "
                    "that do, or move the call out of the branch",
                    first_lane(exchange.never_came));
      return reporter.finding(
          part.warp->block->barriers,
          fmt::format("{} gives a warp operation{} the mask {:#010x}, which {}.",
                      reporter.thread(actor), reporter.at(actor.place),
                      part.registers.bits(part.instruction->inputs[0], lane), fault),
          {actor});
    };
    // A wrong mask is the cause of any absent lane's value on this line, so it ranks higher.
    reporter.add({BugKind::bad_warp_sync, actor.place}, 1, describe, outside != 0 ? 2 : 1);
  }
}

}  // namespace warpwalk::ptx::check
