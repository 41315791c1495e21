// Writes the message of a race.
#include "gpu/ptx/check/race_report.hpp"

#include <fmt/core.h>

namespace warpwalk::ptx::check {
namespace {

const char* verb_of_touch(Touch touch) {
  return verb_of(touch < Touch::write ? Op::load : touch < Touch::atomic ? Op::store : Op::atomic);
}

std::string explanation_of(const Race& race, bool may_use_flags) {
  const bool both_write = race.earlier.touch >= Touch::write && race.later.touch >= Touch::write;
  const auto remedy = [&](const char* call) {
    return fmt::format("{} {} between them.",
                       both_write ? "give each thread its own cell, or put" : "put", call);
  };
  switch (race.cause) {
    case Race::Cause::same_value:
      return "Both store the same value, so their order does not matter here. Let one thread "
             "write it, or use an atomic.";
    case Race::Cause::divergent_barrier:
      return "Their block's threads have waited at different barriers, so they may be in different "
             "rounds: fix that barrier first.";
    case Race::Cause::volatile_in_warp:
      return "The lanes of a warp need not run in step, and volatile does not make them: use "
             "shuffles, or put __syncwarp() between each read and write.";
    case Race::Cause::same_warp:
      return "The lanes of a warp need not run in step, so either may come first: " +
             remedy("__syncwarp()") + " If other warps take part too, use __syncthreads().";
    case Race::Cause::same_block:
      return "There is no barrier between them, so either may come first: " +
             remedy("__syncthreads()");
    case Race::Cause::other_block:
      return fmt::format(
          "No barrier synchronizes different blocks, so either may come first: {}.{}",
          both_write ? "give each thread its own cell, or use an atomic"
                     : "write to a second array, or split the work into two launches",
          may_use_flags ? " If a flag or a lock is meant to order them, put __threadfence() before "
                          "setting it and after reading it."
                        : "");
    case Race::Cause::block_fence:
      return "They are in different blocks, and __threadfence_block() orders accesses only within "
             "one: use __threadfence() before setting the flag and after reading it.";
    case Race::Cause::no_reader_fence:
      return "The reader has seen the writer's flag, but may still get an older value from its "
             "cache: put __threadfence() after reading the flag too.";
    case Race::Cause::block_atomic:
      return "They are in different blocks, and an atomic of block scope is atomic only within "
             "one: use the form without _block, or the device's scope.";
    case Race::Cause::read_modify_write:
      return "Both may read the old value before either writes, so an update can be lost: use "
             "atomicAdd or another atomic.";
  }
  return {};
}

}  // namespace

void report_race(Reporter& reporter, const Race& race, bool may_use_flags) {
  const bool is_write_first = race.earlier.touch >= Touch::write;
  const Race::Side& write = is_write_first ? race.earlier : race.later;
  const Race::Side& other = is_write_first ? race.later : race.earlier;
  const BugKind kind =
      race.cause == Race::Cause::same_value ? BugKind::same_value_race : BugKind::race;
  const auto describe = [&] {
    return reporter.finding(
        race.barriers,
        fmt::format("{} {} {}{}, and {} {} it{}. {}", reporter.thread(write.actor),
                    verb_of_touch(write.touch), reporter.cell_name(race.address, race.width),
                    reporter.at(write.actor.place), reporter.thread(other.actor),
                    verb_of_touch(other.touch),
                    other.actor.place.line > 0 ? reporter.at(other.actor.place) : "",
                    explanation_of(race, may_use_flags)),
        {write.actor, other.actor}, reporter.cell_at(race.address, race.later.actor.block));
  };
  reporter.add({kind, write.actor.place, other.actor.place, reporter.subject_at(race.address)}, 1,
               describe, static_cast<int>(race.cause));
}

}  // namespace warpwalk::ptx::check
