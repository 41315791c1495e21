// Keeps a warp's storage, and its tree of joins.
#include "gpu/ptx/execute/warp.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace warpwalk::ptx {
namespace {

template <class Row>
void grow(std::vector<Row>& rows, std::size_t size) {
  if (rows.size() < size) rows.resize(size);
}

template <class Row>
std::byte* bytes_from(std::vector<Row>& rows, std::uint32_t first) {
  return reinterpret_cast<std::byte*>(rows.data() + first);
}

template <class Row>
std::uint64_t hash_of(const std::vector<Row>& rows) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Row)});
}

}  // namespace

void Warp::start(bool with_lanes_apart) {
  exited = 0;
  keeps_lanes_apart = with_lanes_apart;
  paths.clear();
  if (keeps_lanes_apart) {
    for_lanes(present, [&](int lane) { paths.push_back({.lanes = lane_bit(lane)}); });
  } else {
    paths.push_back({.lanes = present});
  }
  joins.clear();
  narrow.clear();
  wide.clear();
  predicates.clear();
  local.clear();
  polls = turn_polls = 0;
  idle_turns = 0;
  repeats = false;
}

void Warp::reserve(const Frame& frame, const Routine& routine) {
  grow(narrow, frame.rows[0] + routine.rows[0]);
  grow(wide, frame.rows[1] + routine.rows[1]);
  grow(predicates, frame.rows[2] + routine.rows[2]);
  grow(local, (frame.local + routine.local_reach) / 4);
  grow(calls, frame.depth + 1);
}

Registers Warp::registers(const Frame& frame, const Kernel& kernel) {
  auto* constants = const_cast<NarrowRow*>(kernel.constants.data());
  return {{bytes_from(narrow, frame.rows[0]), bytes_from(wide, frame.rows[1]),
           bytes_from(predicates, frame.rows[2]), reinterpret_cast<std::byte*>(constants),
           reinterpret_cast<std::byte*>(specials.data())}};
}

std::uint64_t Warp::hash() const {
  std::uint64_t sum = hash_of(narrow) + 3 * hash_of(wide) + 5 * hash_of(predicates) +
                      7 * hash_of(local) + 11 * hash_of(calls);
  for (const Path& path : paths) sum = sum * 31 + (std::uint64_t{path.lanes} << 32) + path.pc;
  return sum;
}

bool Warp::has_path(Path::State state) const {
  return std::ranges::find(paths, state, &Path::state) != paths.end();
}

void Warp::wake_spinning() {
  for (Path& path : paths) {
    if (path.state == Path::State::spinning) path.state = Path::State::ready;
  }
}

int Warp::join_for(const Path& path, int pc) {
  if (pc < 0) return path.join;
  if (path.join >= 0 && joins[path.join].pc == pc &&
      joins[path.join].frame.depth == path.frame.depth)
    return path.join;
  const auto entry = std::ranges::find(joins, 0U, &Join::expected) - joins.begin();
  if (entry == std::ssize(joins)) joins.emplace_back();
  joins[entry] = {pc, path.frame, path.lanes, 0, path.join};
  return static_cast<int>(entry);
}

void Warp::complete_if_all_arrived(int join) {
  Join& at = joins[join];
  if (at.arrived != at.expected || at.expected == 0) return;
  paths.push_back({at.arrived, at.pc, at.frame, at.parent});
  at.expected = at.arrived = 0;
}

void Warp::arrive(const Path& path) {
  joins[path.join].arrived |= path.lanes;
  complete_if_all_arrived(path.join);
}

void Warp::exit(const Path& path, Lanes lanes) {
  exited |= lanes;
  for (int join = path.join; join >= 0; join = joins[join].parent) {
    joins[join].expected &= ~lanes;
    complete_if_all_arrived(join);
  }
}

bool Warp::release_join() {
  for (const Path& path : paths) {
    for (int join = path.join; join >= 0; join = joins[join].parent) {
      Join& at = joins[join];
      if (at.arrived == 0) continue;
      at.expected &= ~at.arrived;
      paths.push_back({std::exchange(at.arrived, 0), at.pc, at.frame, at.parent});
      idle_turns = 0;
      repeats = false;
      return true;
    }
  }
  return false;
}

void Warp::resume(Lanes lanes) {
  for (std::size_t entry = 0, count = paths.size(); entry < count; ++entry) {
    Path rest = paths[entry];
    if ((rest.lanes & lanes) == 0) continue;
    paths[entry] = {rest.lanes & lanes, rest.pc + 1, rest.frame, rest.join};
    rest.lanes &= ~lanes;
    if (rest.lanes != 0) paths.push_back(rest);
  }
  if (paths.size() > 1 && !keeps_lanes_apart) merge_paths();
}

void Warp::merge_paths() {
  const auto same_place = [&](const Path& one, const Path& other) {
    if (one.state != Path::State::ready || other.state != one.state || one.pc != other.pc ||
        one.join != other.join || one.frame.depth != other.frame.depth)
      return false;
    return std::all_of(calls.begin(), calls.begin() + one.frame.depth, [&](const auto& call) {
      return call[first_lane(one.lanes)] == call[first_lane(other.lanes)];
    });
  };
  for (auto path = paths.begin(); path != paths.end();) {
    const auto twin = std::find_if(paths.begin(), path,
                                   [&](const Path& earlier) { return same_place(earlier, *path); });
    if (twin == path) {
      ++path;
    } else {
      twin->lanes |= path->lanes;
      path = paths.erase(path);
    }
  }
}

Place Executed::place(int lane) const {
  Place found = instruction->place;
  for (int depth = frame.depth - 1; depth >= 0 && found.line == 0; --depth)
    found = kernel->code[warp->calls[depth][lane]].place;
  return found;
}

}  // namespace warpwalk::ptx
