// Groups a block's accesses into warp requests, and computes the cost of each.
#include "gpu/analysis/requests.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "gpu/model/data_flow.hpp"

namespace warpwalk {
namespace {

/// The indices of the `unit`-byte segments that the lanes in [first, last) access.
std::set<std::int64_t> units_touched(const LaneRequest& request, int first, int last, int size,
                                     int unit) {
  std::set<std::int64_t> units;
  for (int lane = first; lane < last; ++lane) {
    const std::int64_t address = request.addresses[lane];
    if (!request.is_active(lane)) continue;
    for (auto at = address / unit; at <= (address + size - 1) / unit; ++at) units.insert(at);
  }
  return units;
}

/// The banks serve 128 bytes at a time, so lanes with wide elements are served in several groups.
/// Lanes that use the same word share one broadcast; different words in one bank are serialized.
int bank_conflicts(const LaneRequest& request, int size) {
  const int group = std::clamp(bank_count * bank_bytes / size, 1, warp_size);
  int conflicts = 0;
  for (int first = 0; first < warp_size; first += group) {
    std::array<int, bank_count> words{};
    for (const auto word :
         units_touched(request, first, std::min(first + group, warp_size), size, bank_bytes)) {
      ++words[word % bank_count];
    }
    conflicts += std::max(std::ranges::max(words) - 1, 0);
  }
  return conflicts;
}

int longest_queue(const LaneRequest& request) {
  std::map<std::int64_t, int> lanes_at;
  int longest = 0;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (request.is_active(lane)) longest = std::max(longest, ++lanes_at[request.addresses[lane]]);
  }
  return longest;
}

bool is_in_request(const Access& access, unsigned block, int barriers) {
  return access.block == block && access.barriers == barriers &&
         (access.touches_cell() || access.crosses_lanes());
}

/// As `WarpEvent::addresses` has it.
std::int64_t address_in_request(const Timeline& timeline, const Stage& stage,
                                const Access& access) {
  if (access.crosses_lanes()) return access.cell;
  const BufferInfo& info = timeline.buffers[access.buffer];
  const BufferUse* array = stage.use_of(access.buffer);
  const std::int64_t cell =
      info.shared && array != nullptr ? access.cell % array->length : access.cell;
  return cell * info.type.size + access.offset + (array != nullptr ? array->shared_offset : 0);
}

std::vector<LaneRequest> inferred_requests(const Timeline& timeline, const Trace& trace,
                                           unsigned block, int barriers) {
  using Site = std::tuple<unsigned, int, int, AccessKind>;
  std::map<std::pair<int, Site>, int> made_by_thread;
  std::map<std::tuple<int, Site, int>, std::size_t> positions;
  std::vector<LaneRequest> requests;
  for (const Access& access : trace.accesses) {
    if (!is_in_request(access, block, barriers)) continue;
    const Site site{access.place.file, access.place.line, access.buffer, access.kind};
    const int warp = access.thread / warp_size;
    const int nth = made_by_thread[{access.thread, site}]++;
    const auto [position, is_new] = positions.try_emplace({warp, site, nth}, requests.size());
    if (is_new)
      requests.push_back({{warp, access.place, access.buffer, access.kind, access.width}});
    requests[position->second].lanes |= 1U << access.thread % warp_size;
    requests[position->second].addresses[access.thread % warp_size] =
        address_in_request(timeline, timeline.stages[trace.stage], access);
  }
  return requests;
}

/// An instruction whose lanes use different buffers is a request for each.
std::vector<LaneRequest> observed_requests(const Timeline& timeline, const Trace& trace,
                                           unsigned block, int barriers) {
  std::map<std::tuple<int, int, int>, LaneRequest> by_instruction;
  for (int index = 0; index < std::ssize(trace.accesses); ++index) {
    const Access& access = trace.accesses[index];
    if (!is_in_request(access, block, barriers)) continue;
    const int warp = access.thread / warp_size;
    const int lane = access.thread % warp_size;
    LaneRequest& request =
        by_instruction
            .try_emplace({warp, trace.flow->details[index].instruction, access.buffer},
                         LaneRequest{{warp, access.place, access.buffer, access.kind}})
            .first->second;
    // The log has an access for each cell and field, and a read before an atomic.
    if (access.kind != AccessKind::read) request.kind = access.kind;
    const std::int64_t address = address_in_request(timeline, timeline.stages[trace.stage], access);
    if (!request.is_active(lane)) request.addresses[lane] = address;
    request.lanes |= 1U << lane;
    request.width =
        std::max(request.width, static_cast<int>(address - request.addresses[lane]) + access.width);
  }
  std::vector<LaneRequest> requests;
  requests.reserve(by_instruction.size());
  for (const auto& [key, request] : by_instruction) requests.push_back(request);
  return requests;
}

}  // namespace

std::vector<LaneRequest> requests_of(const Timeline& timeline, const Trace& trace, unsigned block,
                                     int barriers) {
  std::vector<LaneRequest> requests = trace.flow != nullptr
                                          ? observed_requests(timeline, trace, block, barriers)
                                          : inferred_requests(timeline, trace, block, barriers);
  for (LaneRequest& request : requests) {
    if (request.buffer < 0) continue;
    const BufferInfo& info = timeline.buffers[request.buffer];
    if (info.shared) {
      request.conflicts = bank_conflicts(request, request.width);
    } else {
      request.sectors = static_cast<int>(
          units_touched(request, 0, warp_size, request.width, sector_bytes).size());
    }
    if (is_atomic(request.kind)) request.queue = longest_queue(request);
  }
  return requests;
}

}  // namespace warpwalk
