// Follows a program's memory from one launch to the next, and checks what is copied to the host.
#include "gpu/ptx/check/program_checker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/format.hpp"
#include "gpu/ptx/check/launch_checker.hpp"

namespace warpwalk::ptx {
namespace {

/// The whole cells of a buffer that nothing has written.
struct UnwrittenCells {
  std::int64_t first = 0;
  std::int64_t count = 0;
};

UnwrittenCells find_unwritten_cells(const check::TrackedAllocation& allocation,
                                    const MappedBuffer& buffer, std::uint64_t begin,
                                    std::uint64_t end) {
  const std::uint64_t origin = buffer.address - allocation.address;
  const std::uint64_t size = buffer.info->type.size;
  end = std::min(end, origin + buffer.bytes());
  UnwrittenCells cells;
  for (std::uint64_t at = std::max(begin, origin); at < end;) {
    const std::uint64_t gap = allocation.bytes.find(at, end, false);
    at = allocation.bytes.find(gap, end, true);
    // Bytes of no known type may be structs, whose padding ends at an aligned address.
    if (size == 1 && gap > begin && at - gap < 8 && at % 4 == 0) continue;
    const auto first = static_cast<std::int64_t>((gap - origin + size - 1) / size);
    const auto after = static_cast<std::int64_t>((at - origin) / size);
    if (cells.count == 0) cells.first = first;
    cells.count += std::max<std::int64_t>(after - first, 0);
  }
  return cells;
}

}  // namespace

struct ProgramChecker::State {
  check::FindingGroups findings;
  check::DeviceMemory memory;
  int partly_checked_launches = 0;
};

ProgramChecker::ProgramChecker(std::function<std::string(Place)> line_name)
    : state_(std::make_unique<State>(State{check::FindingGroups(std::move(line_name))})) {}

ProgramChecker::~ProgramChecker() = default;

void ProgramChecker::allocate(int allocation, std::uint64_t address, std::uint64_t size,
                              bool is_written) {
  state_->memory.allocations.insert_or_assign(
      allocation, check::TrackedAllocation{address, {size, is_written}});
}

void ProgramChecker::release(int allocation, Place place) {
  if (check::TrackedAllocation* tracked = state_->memory.find(allocation))
    *tracked = {tracked->address, {tracked->bytes.size(), true}, place};
}

void ProgramChecker::write(const ByteRange& range) {
  if (check::TrackedAllocation* tracked = state_->memory.find(range.allocation))
    tracked->bytes.fill(range.offset, range.size, true);
  // A launch that was not checked may have called malloc and free.
  auto& blocks = state_->memory.heap_blocks;
  if (!blocks.empty() && blocks.begin()->second.heap == range.allocation) blocks.clear();
}

void ProgramChecker::copy(const ByteRange& to, const ByteRange& from) {
  check::TrackedAllocation* target = state_->memory.find(to.allocation);
  const check::TrackedAllocation* source = state_->memory.find(from.allocation);
  if (target == nullptr || source == nullptr) return write(to);
  target->bytes.copy(to.offset, source->bytes, from.offset, std::min(to.size, from.size));
}

void ProgramChecker::copy_to_host(const ByteRange& from, const Context& context) {
  const check::TrackedAllocation* source = state_->memory.find(from.allocation);
  if (source == nullptr || source->bytes.is_all_written() || context.buffers == nullptr) return;
  for (const MappedBuffer& buffer : *context.buffers) {
    if (buffer.address - source->address >= source->bytes.size()) continue;
    const UnwrittenCells cells =
        find_unwritten_cells(*source, buffer, from.offset, from.offset + from.size);
    if (cells.count == 0) continue;
    const std::string& name = buffer.info->name;
    const check::Topic topic{
        BugKind::never_written, context.call, {}, std::hash<std::string>()(name)};
    state_->findings.add(topic, 1, 0, [&] {
      return Finding{
          .step = context.last_step,
          .message = fmt::format(
              "The copy to the host{} takes {} of {} that nothing has written, {}{}[{}]. See that "
              "the launch has a thread for every cell, or copy fewer.",
              context.call.line > 0 ? " on " + state_->findings.line_name(context.call) : "",
              counted(cells.count, "cell"), name, cells.count > 1 ? "beginning with " : "", name,
              cells.first),
          .cell = CellId{buffer.buffer, static_cast<int>(cells.first)},
          .places = {context.call}};
    });
  }
}

LaunchResult ProgramChecker::launch(const KernelLaunch& launch, RunOptions options,
                                    const Context& context) {
  check::LaunchChecker checker(launch, context, state_->memory, state_->findings);
  options.observer = &checker;
  LaunchResult result = run(launch, options);
  checker.end_launch(result);
  if (!checker.has_checked_races()) ++state_->partly_checked_launches;
  return result;
}

std::vector<Finding> ProgramChecker::findings() const { return state_->findings.findings(); }

std::string ProgramChecker::caveat() const {
  if (state_->partly_checked_launches == 0) return {};
  return fmt::format(
      "{} checked for races only in part: too many threads hand data to each other through fences "
      "and flags. Try a smaller input.",
      counted(state_->partly_checked_launches, "launch was", "launches were"));
}

}  // namespace warpwalk::ptx
