// Shuffles, votes, matches and reductions. Each gathers the lanes of its mask, wherever they are.
#include <algorithm>

#include "gpu/ptx/arithmetic.hpp"
#include "gpu/ptx/execute/machine.hpp"

namespace warpwalk::ptx {
namespace {

/// The operands of the lanes that wait at one kind of exchange.
struct Offers {
  explicit Offers(std::span<const Executed> all) : parts(all) {
    for (const Executed& part : parts) {
      const Instruction& instruction = *part.instruction;
      const auto* own_masks = part.registers.row<Lanes>(instruction.inputs[0]);
      lanes |= part.lanes;
      for_lanes(part.lanes, [&](int lane) {
        masks[lane] = own_masks[lane];
        if (instruction.input_count > 1)
          values[lane] = part.registers.bits(instruction.inputs[1], lane);
      });
    }
  }

  Lanes with_mask(Lanes mask) const {
    Lanes same = 0;
    for_lanes(lanes, [&](int lane) { same |= masks[lane] == mask ? lane_bit(lane) : 0; });
    return same;
  }

  Lanes with_value(Lanes among, std::uint64_t value) const {
    Lanes same = 0;
    for_lanes(among, [&](int lane) { same |= values[lane] == value ? lane_bit(lane) : 0; });
    return same;
  }

  std::span<const Executed> parts;
  Lanes lanes = 0;
  std::array<Lanes, warp_size> masks;
  std::array<std::uint64_t, warp_size> values;
};

/// The lane that a shuffle reads, or -1 if that is beyond its segment, and it keeps its own value.
int shuffle_source(ShuffleMode mode, int lane, std::uint32_t choice, std::uint32_t bounds) {
  const auto step = static_cast<int>(choice & 31);
  const auto segment = static_cast<int>(bounds >> 8 & 31);
  const int limit = (lane & segment) | (static_cast<int>(bounds & 31) & ~segment);
  if (mode == ShuffleMode::up) return lane - step >= limit ? lane - step : -1;
  const int source = mode == ShuffleMode::down        ? lane + step
                     : mode == ShuffleMode::butterfly ? lane ^ step
                                                      : (lane & segment) | (step & ~segment);
  return source <= limit ? source : -1;
}

void shuffle(const Offers& offers, const Executed& part, Lanes members, Exchange& done) {
  const Instruction& instruction = *part.instruction;
  const auto* choices = part.registers.row<std::uint32_t>(instruction.inputs[2]);
  const auto* bounds = part.registers.row<std::uint32_t>(instruction.inputs[3]);
  auto* results = part.registers.row<std::uint32_t>(instruction.outputs[0]);
  Lanes in_range = 0;
  for_lanes(part.lanes, [&](int lane) {
    const int found = shuffle_source(static_cast<ShuffleMode>(instruction.mode), lane,
                                     choices[lane], bounds[lane]);
    const int source = found < 0 ? lane : found;
    const bool is_there = source == lane || has_lane(members, source);
    in_range |= found < 0 ? 0 : lane_bit(lane);
    done.sources[lane] = static_cast<std::int8_t>(source);
    done.from_absent |= is_there ? 0 : lane_bit(lane);
    results[lane] = is_there ? static_cast<std::uint32_t>(offers.values[source]) : 0;
  });
  if (instruction.output_count < 2) return;
  Lanes& valid = part.registers.predicate(instruction.outputs[1]);
  valid = (valid & ~part.lanes) | in_range;
}

/// The result that all the lanes of a vote, a match of all or a reduction get.
std::uint64_t common_result(const Offers& offers, const Instruction& instruction, Lanes members) {
  if (members == 0) return 0;
  std::uint64_t result = offers.values[first_lane(members)];
  if (instruction.op == Op::match)
    return offers.with_value(members, result) == members ? members : 0;
  if (instruction.op == Op::reduce) {
    for_lanes(members & (members - 1), [&](int lane) {
      result = apply_atomic(static_cast<AtomicOp>(instruction.mode), instruction.type,
                            Space::shared, result & 0xFFFFFFFF, offers.values[lane], 0);
    });
    return result;
  }
  const Lanes yes = offers.with_value(members, 1);
  switch (static_cast<VoteMode>(instruction.mode)) {
    case VoteMode::all:
      return yes == members ? 1 : 0;
    case VoteMode::any:
      return yes != 0 ? 1 : 0;
    case VoteMode::uniform:
      return yes == 0 || yes == members ? 1 : 0;
    default:
      return yes;
  }
}

void write_results(const Offers& offers, const Executed& part, Lanes members, Exchange& done) {
  const Instruction& instruction = *part.instruction;
  if (instruction.op == Op::warp_sync) return;
  if (instruction.op == Op::shuffle) return shuffle(offers, part, members, done);
  const bool matches_any =
      instruction.op == Op::match && static_cast<VoteMode>(instruction.mode) == VoteMode::any;
  const std::uint64_t common = matches_any ? 0 : common_result(offers, instruction, members);
  for_lanes(part.lanes, [&](int lane) {
    part.registers.set_bits(instruction.outputs[0], lane,
                            matches_any ? offers.with_value(members, offers.values[lane]) : common);
    if (instruction.output_count > 1)
      part.registers.set_bits(instruction.outputs[1], lane, common != 0 ? 1 : 0);
  });
}

/// The lanes whose whole masks are there.
Lanes complete_lanes(const Offers& offers, Lanes live) {
  Lanes complete = 0;
  for (Lanes left = offers.lanes; left != 0;) {
    const Lanes mask = offers.masks[first_lane(left)];
    const Lanes group = offers.with_mask(mask);
    if ((mask & live & ~group) == 0) complete |= group;
    left &= ~group;
  }
  return complete;
}

void complete_groups(const Offers& offers, Lanes lanes, Lanes live, Observer* observer) {
  std::vector<Executed> parts;
  while (lanes != 0) {
    const Lanes mask = offers.masks[first_lane(lanes)];
    const Lanes group = offers.with_mask(mask);
    Exchange done{
        .lanes = group, .outside_mask = group & ~mask, .never_came = mask & live & ~group};
    for (Executed part : offers.parts) {
      part.reached = part.lanes &= group;
      if (part.lanes == 0) continue;
      write_results(offers, part, group & mask, done);
      if (observer != nullptr) parts.push_back(part);
    }
    done.parts = parts;
    if (observer != nullptr) observer->exchange(done);
    parts.clear();
    lanes &= ~group;
  }
}

}  // namespace

bool Machine::try_exchange(Warp& warp, const Executed& now) {
  const Offers offers({&now, 1});
  if (complete_lanes(offers, warp.live()) != now.lanes) return false;
  complete_groups(offers, now.lanes, warp.live(), observer_);
  return true;
}

bool Machine::complete_exchanges(Warp& warp, bool forced) {
  const auto kind_of = [&](const Path& path) {
    return std::pair(kernel_.code[path.pc].op, kernel_.code[path.pc].mode);
  };
  Lanes tried = 0;
  for (const Path& first : warp.paths) {
    if (first.state != Path::State::at_exchange || (first.lanes & tried) != 0) continue;
    std::vector<Executed> parts;
    for (const Path& path : warp.paths) {
      if (path.state == Path::State::at_exchange && kind_of(path) == kind_of(first))
        parts.push_back(executed_at(warp, path));
    }
    const Offers offers(parts);
    tried |= offers.lanes;
    const Lanes done = forced ? offers.with_mask(offers.masks[first_lane(first.lanes)])
                              : complete_lanes(offers, warp.live());
    if (done == 0) continue;
    complete_groups(offers, done, warp.live(), observer_);
    warp.resume(done);
    return true;
  }
  return false;
}

}  // namespace warpwalk::ptx
