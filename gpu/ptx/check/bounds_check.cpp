// Judges each address against the region that its pointer came from.
#include "gpu/ptx/check/bounds_check.hpp"

#include <fmt/core.h>

#include <limits>

#include "gpu/base/format.hpp"

namespace warpwalk::ptx::check {
namespace {

/// Whether an offset is that of a small negative index, computed in 32 unsigned bits.
bool has_wrapped(std::uint64_t offset, int cell_size) {
  constexpr std::uint64_t limit = std::uint64_t{1} << 32;
  return limit - 1 - offset / cell_size < 1 << 20;
}

}  // namespace

Lanes BoundsCheck::access(const Access& access) {
  const Executed& done = access.done;
  if ((access.memory.outside | access.memory.faulty) == 0) {
    if (done.instruction->in_frame) return 0;
    if (const std::optional<Tag> origin = origins_.of_address(done, done.lanes)) {
      Region& region = origins_[*origin];
      if (region.kind == Region::Kind::anywhere) return 0;
      if (region.holds(access.lowest, access.highest, access.width) && !region.freed_at) {
        region.is_used = true;
        return 0;
      }
    }
  }
  Lanes invalid = 0;
  for_lanes(done.lanes, [&](int lane) { invalid |= is_valid(access, lane) ? 0 : lane_bit(lane); });
  return invalid;
}

bool BoundsCheck::is_valid(const Access& access, int lane) {
  const Executed& done = access.done;
  const std::uint64_t address = access.address(lane);
  const Tag origin = origins_.of_address(done, lane_bit(lane)).value_or(Tag{0});
  Region& region = origins_[origin];
  const bool has_failed = has_lane(access.memory.outside | access.memory.faulty, lane);
  const bool is_inside = region.holds(address, address, access.width);
  region.is_used |= is_inside;
  if (!has_failed && (region.kind == Region::Kind::anywhere || (is_inside && !region.freed_at)))
    return true;

  const LaneAccess bad{actor_of(done, lane), done.warp->block->barriers, done.instruction->op,
                       address, access.width};
  if (!has_failed && region.begin - address - 1 < region.size_before) {
    if (region.is_argument) {
      int& count =
          undecided_.try_emplace({origin, bad.actor.place.line}, bad, 0).first->second.second;
      count += count < std::numeric_limits<int>::max() ? 1 : 0;
    }
    return true;
  }
  if (region.freed_at) {
    report_freed(bad, region);
  } else if (region.kind != Region::Kind::anywhere && !is_inside) {
    report_outside(bad, region);
  } else {
    report_without_origin(bad);
  }
  return false;
}

void BoundsCheck::end_launch() {
  for (const auto& [key, first] : undecided_) {
    if (origins_[key.first].is_used) report_outside(first.first, origins_[key.first], first.second);
  }
}

std::string BoundsCheck::describe(const LaneAccess& bad, const std::string& what) const {
  return fmt::format("{} {} {}{}", reporter_.thread(bad.actor), verb_of(bad.op), what,
                     reporter_.at(bad.actor.place));
}

const MappedBuffer* BoundsCheck::buffer_of(const Region& region) const {
  if (region.size == 0 || region.kind >= Region::Kind::frame) return nullptr;
  return reporter_.buffer_at(std::min(region.pointer, region.begin + region.size - 1));
}

std::string BoundsCheck::describe_outside(const LaneAccess& bad, const Region& region) const {
  if (region.kind == Region::Kind::frame) {
    return describe(bad, "a local array") +
           " at an index that is outside all of its function's variables. Keep the index within "
           "the array's length.";
  }
  const MappedBuffer* buffer = buffer_of(region);
  const bool is_before = static_cast<std::int64_t>(bad.address - region.begin) < 0;
  const bool is_dynamic = region.kind == Region::Kind::dynamic_shared;
  const char* remedy =
      has_wrapped(bad.address - region.pointer,
                  buffer != nullptr ? buffer->info->type.size : bad.width)
          ? "That is a negative index in unsigned arithmetic: compute it as an int, and test it."
      : is_before  ? "Test that the index is not negative."
      : is_dynamic ? "Give the bytes that a block needs as the third value in <<< >>>."
                   : "Test the index against the length first, or make the array longer.";
  if (buffer != nullptr) {
    const std::string& name = buffer->info->name;
    const bool is_whole = buffer->address == region.begin && buffer->bytes() == region.size;
    const std::string limit =
        !is_whole ? fmt::format("that is outside the {} that {} lies in",
                                region.symbol != nullptr ? "variable" : "allocation", name)
        : index_in(*buffer, bad.address) == buffer->length - 1
            ? fmt::format("its {} bytes go past the end of {}", bad.width, name)
        : buffer->info->shared && buffer->info->shape.size() > 1
            ? fmt::format("that is outside the {} of {}", counted(buffer->length, "cell"), name)
            : fmt::format("{} has only the cells 0 to {}", name, buffer->length - 1);
    return fmt::format("{}, but {}. {}",
                       describe(bad, cell_name_in(*buffer, bad.address, bad.width)), limit, remedy);
  }
  const std::string name = region.symbol != nullptr                  ? source_name(*region.symbol)
                           : region.kind == Region::Kind::heap_block ? "a block from malloc"
                                                                     : "an allocation";
  return fmt::format(
      "{}, but {} {}. {}",
      describe(bad, fmt::format("byte {} of {}",
                                static_cast<std::int64_t>(bad.address - region.begin), name)),
      is_dynamic ? "the launch gives it" : "it has only", counted(region.size, "byte"), remedy);
}

void BoundsCheck::report_outside(const LaneAccess& bad, const Region& region, int count) {
  const MappedBuffer* buffer = buffer_of(region);
  const std::size_t subject = buffer != nullptr ? reporter_.subject_at(buffer->address) : 0;
  reporter_.add({BugKind::out_of_bounds, bad.actor.place, {}, subject}, count, [&] {
    std::optional<CellId> cell;
    if (buffer != nullptr) cell = cell_in(*buffer, bad.address, bad.actor.block);
    return reporter_.finding(bad.barriers, describe_outside(bad, region), {bad.actor}, cell);
  });
}

void BoundsCheck::report_freed(const LaneAccess& bad, const Region& region) {
  reporter_.add({BugKind::bad_pointer, bad.actor.place}, 1, [&] {
    const Place freed_at = region.freed_at.value_or(Place{});
    const MappedBuffer* buffer = buffer_of(region);
    Finding finding = reporter_.finding(
        bad.barriers,
        fmt::format("{}, but it was freed{}. Free it only after its last use.",
                    describe(bad, buffer != nullptr ? cell_name_in(*buffer, bad.address, bad.width)
                                                    : "device memory"),
                    freed_at.line > 0 ? reporter_.at(freed_at) : " before"),
        {bad.actor});
    finding.places.push_back(freed_at);
    return finding;
  });
}

void BoundsCheck::report_misaligned(const LaneAccess& bad) {
  reporter_.add({BugKind::misaligned, bad.actor.place}, 1, [&] {
    const std::string what = fmt::format("{} bytes at once from {}", bad.width,
                                         reporter_.cell_name(bad.address, bad.width));
    return reporter_.finding(
        bad.barriers,
        fmt::format("{0}, but that address is {1} past a multiple of {2}. Cast a pointer to a type "
                    "of {2} bytes only where it is aligned, or access the parts one at a time.",
                    describe(bad, what), counted(bad.address % bad.width, "byte"), bad.width),
        {bad.actor}, reporter_.cell_at(bad.address, bad.actor.block));
  });
}

void BoundsCheck::report_without_origin(const LaneAccess& bad) {
  const Space space = space_of(bad.address);
  const Allocation* near =
      space == Space::global ? launch_.memory->find_near(bad.address) : nullptr;
  if (near != nullptr) {
    Region region{Region::Kind::allocation, near->address, near->size, near->address};
    if (near->is_freed) {
      const TrackedAllocation* tracked = memory_.find(near->id);
      region.freed_at = tracked != nullptr ? tracked->freed_at : Place{};
      return report_freed(bad, region);
    }
    if (!region.holds(bad.address, bad.address, bad.width)) return report_outside(bad, region);
  }
  const bool is_wild = space == Space::global && near == nullptr;
  if (!is_wild && bad.address % bad.width != 0) return report_misaligned(bad);
  // What is left of this kind is memory whose bytes a recording lacks.
  if (near != nullptr) return;

  reporter_.add({is_wild ? BugKind::bad_pointer : BugKind::out_of_bounds, bad.actor.place}, 1, [&] {
    const std::string what = describe(bad, reporter_.cell_name(bad.address, bad.width));
    const char* rest =
        space == Space::shared
            ? ", which is outside its block's shared memory. Test the index first."
        : !is_wild ? " at an index that is outside it. Test the index first."
        : bad.address < 1 << 24
            ? ", so the pointer is null. Set it with cudaMalloc, and pass that value to the kernel."
            : ", which is not device memory. If it points to the host's, copy the data into memory "
              "from cudaMalloc, and pass that pointer.";
    return reporter_.finding(bad.barriers, what + rest, {bad.actor});
  });
}

}  // namespace warpwalk::ptx::check
