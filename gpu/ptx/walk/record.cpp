// Names a record's addresses, and lists a row's accesses, exchanges and instructions.
#include "gpu/ptx/walk/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <set>

#include "gpu/ptx/address.hpp"
#include "gpu/ptx/trace/access_log.hpp"
#include "gpu/ptx/walk/expression.hpp"

namespace warpwalk::ptx::walk {
namespace {

const Field* field_at(const CellType& type, int offset) {
  const auto found = std::ranges::find(type.fields, offset, &Field::offset);
  return found == type.fields.end() ? nullptr : &*found;
}

std::string exchange_name(const Instruction& instruction) {
  constexpr std::array shuffles = {"shuffle up", "shuffle down", "shuffle xor", "shuffle"};
  constexpr std::array votes = {"vote all", "vote any", "vote uniform", "ballot"};
  if (instruction.op == Op::shuffle) return shuffles.at(instruction.mode);
  if (instruction.op == Op::vote) return votes.at(instruction.mode);
  return instruction.op == Op::match ? "match" : "reduce";
}

}  // namespace

Scalar scalar_for(Type type) {
  using enum Scalar;
  constexpr std::array scalars = {boolean, u8,  u8,  i8,  i16, u16, i16, f16, bf16, i32,
                                  u32,     i32, f32, u32, u32, i64, u64, i64, f64};
  return scalars[static_cast<int>(type)];
}

std::string number_text(std::uint64_t bits, Scalar scalar) {
  if (scalar == Scalar::boolean && low_bytes(bits, 1) <= 1) return bits & 1 ? "true" : "false";
  return Value(&bits, sizeof bits).text(Field{"", scalar, 0});
}

NodeRef Slot::nodes_at(int row) const {
  const auto after = std::ranges::upper_bound(states, row, {}, &State::row);
  return after == states.begin() ? 0 : after[-1].nodes;
}

WalkRecord::WalkRecord(const Kernel& kernel, const BufferMap& map) : code(kernel), buffers(map) {
  for (MappedBuffer& buffer : buffers) buffer.info = &infos_.emplace_back(*buffer.info);
}

std::span<const NodeId> WalkRecord::events_of(int row) const {
  const auto row_of = [&](NodeId node) { return graph[node].row; };
  return {std::ranges::lower_bound(events, row, {}, row_of),
          std::ranges::upper_bound(events, row, {}, row_of)};
}

void WalkRecord::add_event(NodeId node) {
  auto at = events.end();
  while (at != events.begin() && graph[at[-1]].row > graph[node].row) --at;
  events.insert(at, node);
}

bool WalkRecord::is_within(int scope, int outer) const {
  while (scope > outer) scope = scopes[scope].parent;
  return scope == outer;
}

std::uint64_t WalkRecord::address_of(NodeId access, int lane) const {
  return graph.bits(graph.input(access, 0, lane), lane) + graph[access].extra;
}

std::vector<NamedBytes> WalkRecord::name_bytes(NodeId access, int lane, int offset,
                                               int size) const {
  const std::uint64_t address = address_of(access, lane) + offset;
  const Scalar given =
      scalar_for(size == bytes_of(graph[access].type) ? graph[access].type : bits_type(size));
  const MappedBuffer* buffer = find_buffer(buffers, address);
  const std::int64_t first = buffer != nullptr && buffer->info->shared ? block * buffer->length : 0;
  if (buffer == nullptr || first + buffer->length > INT_MAX) {
    const std::string pointer = pointer_text(address, -1);
    return {{{}, pointer[0] == '&' ? pointer.substr(1) : "*" + pointer, offset, given}};
  }
  const CellType& type = buffer->info->type;
  std::vector<NamedBytes> pieces;
  for (int done = 0; done < size;) {
    const std::uint64_t from_start = address + done - buffer->address;
    const auto cell = static_cast<int>(from_start / type.size);
    const Field* field = field_at(type, static_cast<int>(from_start % type.size));
    NamedBytes piece{{buffer->buffer, static_cast<int>(first + cell)},
                     fmt::format("{}[{}]", buffer->info->name, cell),
                     offset + done,
                     given};
    if (field != nullptr && type.form != CellType::Form::number)
      piece.name += std::string(".") + field->name;
    // Memory of an unknown type is a buffer of bytes, and the access then says more of it.
    if (field == nullptr || scalar_size(field->scalar) > size - done ||
        (type.size == 1 && size > 1)) {
      if (done == 0) pieces.push_back(piece);
      break;
    }
    piece.scalar = field->scalar;
    pieces.push_back(piece);
    done += scalar_size(field->scalar);
  }
  return pieces;
}

int WalkRecord::slot_at(std::uint64_t address, int scope) const {
  for (; scope >= 0; scope = scopes[scope].parent) {
    for (const int slot : scopes[scope].slots) {
      if (slots[slot].address == address) return slot;
    }
  }
  return -1;
}

std::string WalkRecord::pointer_text(std::uint64_t address, int scope) const {
  if (address == 0) return "nullptr";
  if (space_of(address) == Space::local) {
    const int slot = slot_at(address, scope);
    if (slot < 0) return "&(local memory)";
    const bool is_whole = slots[slot].part->offset == 0 && !slots[slot].variable->name.empty();
    return "&" + (is_whole ? slots[slot].variable->name : slots[slot].name());
  }
  if (space_of(address) == Space::parameter) return "&(parameter)";
  const MappedBuffer* buffer = find_buffer(buffers, address);
  if (buffer == nullptr) buffer = find_buffer(buffers, address - 1);
  if (buffer == nullptr) {
    return space_of(address) == Space::shared
               ? fmt::format("&(shared byte {})", static_cast<std::int64_t>(address - shared_base))
               : fmt::format("{:#x}", address);
  }
  const CellType& type = buffer->info->type;
  const auto within = static_cast<int>((address - buffer->address) % type.size);
  std::string cell =
      fmt::format("&{}[{}]", buffer->info->name, (address - buffer->address) / type.size);
  if (within == 0) return cell;
  const Field* field = field_at(type, within);
  return field != nullptr ? cell + "." + field->name : fmt::format("{} + {} bytes", cell, within);
}

std::string WalkRecord::slot_text(const Slot& slot, std::uint64_t bits, int scope) const {
  const VariablePart& part = *slot.part;
  if (part.is_pointer) return pointer_text(bits, scope);
  if (bits < part.value_names.size()) return part.value_names[bits];
  if (part.is_character && bits >= ' ' && bits <= '~')
    return fmt::format("'{}'", static_cast<char>(bits));
  return number_text(bits, part.scalar);
}

std::vector<LaneAccess> WalkRecord::accesses(int row) const {
  std::vector<LaneAccess> found;
  for (const NodeId event : events_of(row)) {
    const ValueNode& node = graph[event];
    if (node.kind != ValueNode::Kind::read && node.kind != ValueNode::Kind::write) continue;
    const AccessKind kind = kind_of_access(code[node.site].instruction);
    for_lanes(node.lanes, [&](int lane) {
      const bool has_failed = has_lane(graph[graph.input(event, 0, lane)].extra, lane);
      for (NamedBytes& piece : name_bytes(event, lane, 0, bytes_of(node.type))) {
        const std::uint64_t bits = graph.bits(event, lane) >> 8 * piece.offset;
        found.push_back({lane, kind, piece.cell, std::move(piece.name),
                         has_failed ? "" : number_text(bits, piece.scalar)});
      }
    });
  }
  return found;
}

std::vector<LaneExchange> WalkRecord::exchanges(int row) const {
  std::vector<LaneExchange> found;
  NodeId last_whole = 0;
  int last_number = -1;
  bool is_second_half = false;
  for (const NodeId event : events_of(row)) {
    const ValueNode& node = graph[event];
    if (node.kind != ValueNode::Kind::exchange) continue;
    const Instruction& instruction = code[node.site].instruction;
    const bool is_shuffle = instruction.op == Op::shuffle;
    // A 64-bit value goes in two halves, which are shown as one round.
    const NodeId whole = is_shuffle ? unpacked_from(*this, event, first_lane(node.lanes)) : 0;
    // Lanes that came to one exchange apart have a node each.
    if (std::exchange(last_number, node.extra) != node.extra) {
      is_second_half = !is_second_half && whole != 0 && whole == last_whole;
      last_whole = whole;
      if (!is_second_half)
        found.emplace_back(LaneExchange{exchange_name(instruction)}).sources.fill(-1);
    }
    if (is_second_half) continue;
    const auto given_by = [&](int lane) {
      return value_text(
          *this, whole != 0 ? unpacked_from(*this, event, lane) : graph.input(event, 0, lane),
          lane);
    };
    LaneExchange& made = found.back();
    made.lanes |= node.lanes;
    for_lanes(node.lanes, [&](int lane) {
      made.sent[lane] = given_by(lane);
      if (!is_shuffle) {
        made.received[lane] = value_text(*this, event, lane);
        return;
      }
      const int source = sources[node.extra][lane];
      made.sources[lane] = source < 0 ? -1 - source : source;
      if (source >= 0) made.received[lane] = given_by(source);
    });
  }
  return found;
}

std::vector<WarpLines::PtxLine> WalkRecord::instructions(int row) const {
  const int end = row + 1 < std::ssize(details) ? details[row + 1].first_executed
                                                : static_cast<int>(executed.size());
  std::vector<PtxLine> lines;
  std::set<std::pair<int, int>> seen;
  for (int index = details[row].first_executed; index < end; ++index) {
    const Site& site = code[executed[index]];
    if (site.statement < 0 || !seen.emplace(site.instruction.routine, site.statement).second)
      continue;
    lines.push_back(code.routine(site.instruction.routine).listing[site.statement]);
    lines.back().is_executed = true;
  }
  return lines;
}

std::vector<WarpLines::PtxLine> WalkRecord::ptx(int row) const {
  std::vector<PtxLine> lines = code.routine(code[details[row].site].instruction.routine).listing;
  for (const PtxLine& done : instructions(row)) {
    const auto found = std::ranges::lower_bound(lines, done.number, {}, &PtxLine::number);
    if (found != lines.end() && found->number == done.number) found->is_executed = true;
  }
  return lines;
}

}  // namespace warpwalk::ptx::walk
