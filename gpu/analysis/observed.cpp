// Converts between cells and bytes, and describes the writes of threads and of copies.
#include "gpu/analysis/observed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <tuple>

namespace warpwalk {
namespace {

/// A loop's last write can be decided by all that its thread ever read.
constexpr int most_listed_deciders = 64;

/// Calls `use(row, columns)` for each piece of a row that has bytes of `set`.
template <class Use>
void for_copied_bytes(const CopiedRange& copy, bool at_destination, const RangeSet& set, Use use) {
  const int buffer = at_destination ? copy.to_buffer : copy.from_buffer;
  if (buffer < 0 || copy.bytes <= 0) return;
  const std::int64_t start =
      ByteKeys::key(buffer, at_destination ? copy.to_offset : copy.from_offset);
  const std::int64_t pitch = std::max(at_destination ? copy.to_pitch : copy.from_pitch, copy.bytes);
  for (const KeyRange range : set.within({start, start + (copy.rows - 1) * pitch + copy.bytes})) {
    for (std::int64_t row = (range.begin - start) / pitch; start + row * pitch < range.end; ++row) {
      const std::int64_t first = std::max<std::int64_t>(range.begin - start - row * pitch, 0);
      const std::int64_t end = std::min(range.end - start - row * pitch, copy.bytes);
      if (first < end) use(row, KeyRange{first, end});
    }
  }
}

std::vector<ByteKeys::Move> moves_of(const Stage& stage, bool at_destination, const RangeSet& set) {
  std::vector<ByteKeys::Move> moves;
  for (const CopiedRange& copy : stage.copies) {
    if (copy.to_buffer < 0) continue;
    for_copied_bytes(copy, at_destination, set, [&](std::int64_t row, KeyRange columns) {
      const auto keys = [&](int buffer, std::int64_t offset) {
        return buffer < 0 ? KeyRange{0, 0}
                          : KeyRange{ByteKeys::key(buffer, offset + columns.begin),
                                     ByteKeys::key(buffer, offset + columns.end)};
      };
      moves.push_back({keys(copy.to_buffer, copy.to_offset + row * copy.to_pitch),
                       keys(copy.from_buffer, copy.from_offset + row * copy.from_pitch)});
    });
  }
  return moves;
}

}  // namespace

int field_of(const CellType& type, std::int64_t offset, std::int64_t size) {
  const auto holder = std::ranges::find_if(type.fields, [&](const Field& field) {
    return field.offset <= offset && offset + size <= field.offset + scalar_size(field.scalar);
  });
  return type.form == CellType::Form::number || holder == type.fields.end()
             ? -1
             : static_cast<int>(holder - type.fields.begin());
}

KeyRange ByteKeys::of(CellId cell) const {
  const std::int64_t size = timeline_.buffers[cell.buffer].type.size;
  return {key(cell.buffer, cell.index * size), key(cell.buffer, cell.index * size + size)};
}

KeyRange ByteKeys::of(const Access& access) const {
  const std::int64_t first = of(cell_of(access)).begin + access.offset;
  return {first, first + access.width};
}

RangeSet ByteKeys::of_fields(CellId cell) const {
  RangeSet bytes;
  for (const Field& field : timeline_.buffers[cell.buffer].type.fields) {
    const std::int64_t first = of(cell).begin + field.offset;
    bytes.add({first, first + scalar_size(field.scalar)});
  }
  return bytes;
}

void ByteKeys::add(RangeSet& set, const Access& access, ByteMask bytes) const {
  const KeyRange all = of(access);
  if (bytes == byte_mask(0, access.width)) return set.add(all);
  for (int byte = 0; byte < access.width; ++byte) {
    if ((bytes >> byte & 1) != 0) set.add({all.begin + byte, all.begin + byte + 1});
  }
}

ByteMask ByteKeys::mask_in(const RangeSet& set, const Access& access) const {
  const KeyRange all = of(access);
  ByteMask bytes = 0;
  for (const KeyRange part : set.within(all))
    bytes |= byte_mask(static_cast<int>(part.begin - all.begin),
                       static_cast<int>(part.end - part.begin));
  return bytes;
}

CellId ByteKeys::cell_at(std::int64_t key) const {
  const int buffer = static_cast<int>(key >> offset_bits);
  return {buffer,
          static_cast<int>((key - of_buffer(buffer).begin) / timeline_.buffers[buffer].type.size)};
}

std::vector<CellId> ByteKeys::cells_of(KeyRange bytes) const {
  std::vector<CellId> cells;
  for (CellId cell = cell_at(bytes.begin); cell <= cell_at(bytes.end - 1); ++cell.index)
    cells.push_back(cell);
  return cells;
}

KeyRange ByteKeys::cell_keys_of(KeyRange bytes) const {
  const CellId first = cell_at(bytes.begin);
  return cell_range(first.buffer, first.index, cell_at(bytes.end - 1).index - first.index + 1);
}

RangeSet ByteKeys::apply(const Change& change, RangeSet& set) const {
  const auto take = [&set](KeyRange bytes) {
    std::vector<KeyRange> taken = set.within(bytes);
    set.remove(bytes);
    return taken;
  };
  if (change.kind == Change::Kind::resize) {
    return RangeSet(take({of(CellId{change.buffer, std::max(change.operand, 0)}).begin,
                          of_buffer(change.buffer).end}));
  }
  const std::int64_t shift = key(change.operand, 0) - key(change.buffer, 0);
  const std::vector<KeyRange> first = take(of_buffer(change.buffer));
  for (const KeyRange range : take(of_buffer(change.operand)))
    set.add({range.begin - shift, range.end - shift});
  for (const KeyRange range : first) set.add({range.begin + shift, range.end + shift});
  return {};
}

std::vector<ByteKeys::Move> ByteKeys::moves_to(const Stage& stage, const RangeSet& set) {
  return moves_of(stage, true, set);
}

std::vector<ByteKeys::Move> ByteKeys::moves_from(const Stage& stage, const RangeSet& set) {
  return moves_of(stage, false, set);
}

Read WriteDescriber::describe_read(int index) const {
  const Access& access = trace_.accesses[index];
  return {timeline_.stages[trace_.stage].first_step + access.barriers, cell_of(access),
          value_of(timeline_, trace_, index), access.place,
          field_of(timeline_.buffers[access.buffer].type, access.offset, access.width)};
}

Write WriteDescriber::describe(int write, const std::function<bool(int read)>& is_source) {
  const Access& access = trace_.accesses[write];
  const std::span<const WritePart> parts = trace_.flow->parts_of(write);
  Read own = describe_read(write);
  Write made{.step = own.step,
             .cell = own.cell,
             .value = std::move(own.value),
             .place = own.place,
             .block = access.block,
             .thread = access.thread,
             .kind = access.kind,
             .copied = parts.front().is_copy,
             .field = own.field};

  std::vector<ReadSet> sources;
  for (const WritePart& part : parts) sources.push_back(part.sources);
  // Unoptimized code reads a cell again each time that it is named.
  std::set<std::tuple<CellId, int, std::uint64_t>> named;
  const auto add = [&](const ReadLister::List& list, std::vector<Read>& reads) {
    for (const ReadBytes read : list.reads) {
      const Access& source = trace_.accesses[read.read];
      if (named.emplace(cell_of(source), source.offset, trace_.flow->details[read.read].bits)
              .second)
        reads.push_back(describe_read(read.read));
    }
  };
  ReadLister::List all = lister_.list(sources);
  if (is_source) std::erase_if(all.reads, [&](ReadBytes read) { return !is_source(read.read); });
  add(all, made.sources);
  if (is_source) return made;
  const ReadLister::List deciders =
      lister_.list({&parts.front().deciders, 1}, most_listed_deciders);
  add(deciders, made.decided_by);
  made.has_more_deciders = !deciders.is_complete;
  return made;
}

std::vector<Write> describe_copy(RunSource& source, const Stage& stage, const ByteKeys::Move& move,
                                 std::int64_t most) {
  const Timeline& timeline = source.timeline();
  const ByteKeys keys(timeline);
  const int step = stage.first_step;
  const auto read_at = [&](int when, KeyRange bytes) {
    std::vector<Read> reads;
    for (const CellId cell : keys.cells_of(bytes)) {
      const std::vector<Value> value = source.read(when, cell.buffer, cell.index, 1);
      const int field = field_of(timeline.buffers[cell.buffer].type,
                                 bytes.begin - keys.of(cell).begin, bytes.end - bytes.begin);
      reads.push_back({step, cell, value.empty() ? Value() : value.front(), stage.call, field});
    }
    return reads;
  };
  std::vector<Write> writes;
  const std::int64_t shift = move.from.begin - move.to.begin;
  for (std::int64_t first = move.to.begin; first < move.to.end && std::ssize(writes) < most;) {
    const std::int64_t end = std::min(keys.of(keys.cell_at(first)).end, move.to.end);
    const Read own = read_at(step, {first, end}).front();
    writes.push_back({.step = step,
                      .cell = own.cell,
                      .value = own.value,
                      .place = stage.call,
                      .thread = Write::no_thread,
                      .kind = AccessKind::write,
                      .copied = true,
                      .sources = read_at(step - 1, {first + shift, end + shift}),
                      .field = own.field});
    first = end;
  }
  return writes;
}

void Chain::add_gap(const std::string& sentence) {
  constexpr std::size_t most_gaps = 2;
  if (gaps.size() < most_gaps) gaps.push_back(sentence);
}

std::string untraced_gap(const Stage& stage, const Trace* trace) {
  if (trace != nullptr)
    return fmt::format("The chain stops at step {}, {}, which cannot be interpreted. {}",
                       stage.first_step, stage.name, trace->flow->failure);
  if (stage.tracing == Stage::Tracing::not_saved)
    return "A recording stores the buffers at each step, but not which threads wrote them.";
  return fmt::format("The chain stops at step {}, {}: {}, which is not traced.", stage.first_step,
                     stage.name,
                     !stage.refusal.empty()                    ? "a launch that failed"
                     : stage.tracing == Stage::Tracing::no_ptx ? "a kernel with no PTX"
                     : stage.is_instrumented() ? "a large launch that depends on thread order"
                     : stage.is_kernel()       ? "a tuned kernel"
                     : stage.kind == Stage::Kind::library ? "a library step"
                     : stage.kind == Stage::Kind::copy    ? "a copy"
                     : stage.kind == Stage::Kind::set     ? "a fill"
                                                          : "work outside a kernel");
}

std::string fan_out_gap(int step) {
  return fmt::format("At step {} the chain has too many branches to show.", step);
}

}  // namespace warpwalk
