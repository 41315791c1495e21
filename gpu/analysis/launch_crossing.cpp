// A read sees, in each byte, the last write that was executed before it.
#include "gpu/analysis/launch_crossing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <string>
#include <unordered_map>

#include "gpu/analysis/statistics.hpp"

namespace warpwalk {
namespace {

/// The bytes of `to` that are at the same places in their cell as `bytes` of `from`.
ByteMask shifted_mask(ByteMask bytes, int from, const Access& to) {
  const int shift = from - to.offset;
  if (std::abs(shift) >= 8) return 0;
  return (shift >= 0 ? bytes << shift : bytes >> -shift) & byte_mask(0, to.width);
}

/// A GPU's maths functions are approximate, and it may fuse a multiplication and an addition.
bool differs_by_rounding(const CellType& type, const Value& a, const Value& b) {
  return std::ranges::all_of(type.fields, [&](const Field& field) {
    const double tolerance = !is_float(field.scalar)          ? 0
                             : scalar_size(field.scalar) == 2 ? 1e-2
                                                              : 1e-4;
    const double one = a.number(field);
    const double other = b.number(field);
    return a.text(field) == b.text(field) ||
           (tolerance > 0 && std::abs(one - other) <= tolerance * std::max(1.0, std::abs(other)));
  });
}

class LaunchCrosser {
 public:
  LaunchCrosser(RunSource& source, const Trace& trace, const CrossingQuestion& question)
      : source_(source),
        timeline_(source.timeline()),
        stage_(timeline_.stages[trace.stage]),
        keys_(timeline_),
        trace_(trace),
        flow_(*trace.flow),
        question_(question),
        lister_(flow_.sets),
        followed_(flow_.parts.size()),
        passed_(flow_.parts.size()),
        is_listed_(trace.accesses.size()) {
    for (int part = 0; part < std::ssize(flow_.parts); ++part)
      parts_[key_of(cell_of(write_of(part)))].push_back(part);
  }

  Crossing cross() {
    for (const KeyRange bytes : question_.wanted.ranges()) {
      for (const CellId cell : keys_.cells_of(bytes)) {
        const KeyRange all = keys_.of(cell);
        resolve_final(cell, static_cast<int>(std::max(bytes.begin, all.begin) - all.begin),
                      static_cast<int>(std::min(bytes.end, all.end) - all.begin));
      }
    }
    for (std::size_t next = 0; next < reads_.size(); ++next) resolve_read(reads_[next]);
    std::ranges::sort(made_.writes, [&](int a, int b) { return flow_.precedes(b, a); });
    return std::move(made_);
  }

 private:
  /// Some of the 8 bytes of a cell from `offset` on.
  struct Bytes {
    CellId cell;
    int offset;
    ByteMask mask;
  };

  static std::int64_t key_of(CellId cell) { return cell_key(cell.buffer, cell.index); }
  const Access& write_of(int part) const { return trace_.accesses[flow_.parts[part].write]; }

  /// In the order of their execution.
  const std::vector<int>& parts_of(CellId cell) {
    std::vector<int>& parts = parts_[key_of(cell)];
    if (parts.size() > 1 && sorted_.insert(cell).second) {
      std::ranges::stable_sort(parts, [&](int a, int b) {
        return flow_.precedes(flow_.parts[a].write, flow_.parts[b].write);
      });
    }
    return parts;
  }

  /// Calls `use(part, its bytes)` for the writes that gave `wanted` their values, newest first. It
  /// goes on past an atomic if `use` returns true. Returns the bytes that no write replaced.
  template <class Use>
  ByteMask for_writes(std::span<const int> parts, Bytes wanted, int most_barriers, Use use) const {
    for (auto part = parts.rbegin(); part != parts.rend() && wanted.mask != 0; ++part) {
      const Access& write = write_of(*part);
      const ByteMask own =
          shifted_mask(wanted.mask, wanted.offset, write) & flow_.parts[*part].bytes;
      if (own == 0 || write.barriers > most_barriers) continue;
      if (use(*part, own) && flow_.parts[*part].effect != WritePart::Effect::replaces) continue;
      const int shift = write.offset - wanted.offset;
      wanted.mask &= ~(shift >= 0 ? own << shift : own >> -shift);
    }
    return wanted.mask;
  }

  /// The bytes of a wanted cell before or after the launch, or null if it does not exist then. All
  /// the cells are fetched at once, because each change of step may replay the run.
  const Value* stored_value(int step, CellId cell) {
    const auto [known, is_new] = stored_.try_emplace({step, cell.buffer});
    if (is_new) {
      const BufferView view = source_.view(
          step, step < stage_.first_step ? stage_.name_before(cell.buffer) : cell.buffer);
      std::vector<int> cells;
      for (const KeyRange bytes : question_.wanted.within(ByteKeys::of_buffer(cell.buffer))) {
        for (const CellId each : keys_.cells_of(bytes)) {
          if (each.index < view.length) cells.push_back(each.index);
        }
      }
      const std::vector<Value> values =
          cells.empty() ? std::vector<Value>() : gather(source_.device(), view, cells);
      for (std::size_t at = 0; at < cells.size(); ++at)
        known->second[cells[at]] = Value(values[at].bytes(), values[at].size());
    }
    const auto found = known->second.find(cell.index);
    return found == known->second.end() ? nullptr : &found->second;
  }

  /// The cell with the bytes that the trace gives it, and `recorded` elsewhere.
  Value interpreted_value(Bytes wanted, const Value& recorded) {
    std::string bytes(reinterpret_cast<const char*>(recorded.bytes()), recorded.size());
    const ByteMask left =
        for_writes(parts_of(wanted.cell), wanted, max_barriers, [&](int part, ByteMask own) {
          const WritePart& written = flow_.parts[part];
          for (int byte = 0; byte < 8 && written.effect == WritePart::Effect::replaces; ++byte) {
            if ((own >> byte & 1) != 0)
              bytes[write_of(part).offset + byte] =
                  static_cast<char>(flow_.details[written.write].bits >> 8 * byte);
          }
          return written.effect == WritePart::Effect::loses;
        });
    if (left != 0 && (!flow_.is_exhaustive || trace_.truncated)) {
      const Value* earlier = stored_value(stage_.first_step - 1, wanted.cell);
      for (int byte = 0; byte < 8 && earlier != nullptr; ++byte) {
        if ((left >> byte & 1) != 0)
          bytes[wanted.offset + byte] = earlier->as<char>(wanted.offset + byte);
      }
    }
    return {bytes.data(), recorded.size()};
  }

  /// Whether the trace accounts for the value that the run left, as far as that can be told.
  bool agrees(Bytes wanted) {
    if (question_.step != stage_.last_step()) return true;
    const Value* recorded = stored_value(question_.step, wanted.cell);
    if (recorded == nullptr) return true;
    const Value interpreted = interpreted_value(wanted, *recorded);
    if (interpreted == *recorded) return true;
    const bool is_rounding =
        differs_by_rounding(timeline_.buffers[wanted.cell.buffer].type, interpreted, *recorded);
    if (!made_.disagreement || (made_.disagreement->is_rounding && !is_rounding))
      made_.disagreement = {wanted.cell, interpreted, *recorded, is_rounding};
    return is_rounding;
  }

  void resolve_final(CellId cell, int begin, int end) {
    for (int offset = begin; offset < end; offset += 8) {
      const Bytes wanted{cell, offset, byte_mask(0, std::min(end - offset, 8))};
      // A trace that is cut short may lack the last write, or all of them.
      if (!agrees(wanted) && trace_.truncated) continue;
      const ByteMask left = for_writes(parts_of(cell), wanted, question_.step - stage_.first_step,
                                       [&](int part, ByteMask own) {
                                         follow(part, own);
                                         return true;
                                       });
      if (!trace_.truncated) leave({cell, offset, left});
    }
  }

  /// `read` is passed by value, because it is an element of `reads_`, which grows.
  void resolve_read(ReadBytes read) {
    const Access& access = trace_.accesses[read.read];
    if (flow_.details[read.read].follows_other_block) {
      made_.incomplete_buffers.insert(access.buffer);
      return;
    }
    const std::vector<int>& parts = parts_of(cell_of(access));
    const auto later = std::ranges::partition_point(
        parts, [&](int part) { return flow_.precedes(flow_.parts[part].write, read.read); });
    const ByteMask left =
        for_writes({parts.begin(), later}, {cell_of(access), access.offset, read.bytes},
                   max_barriers, [&](int part, ByteMask own) {
                     // Another read of a counter has already gone on from here.
                     if ((own & ~passed_[part]) == 0) return false;
                     passed_[part] |= own;
                     follow(part, own);
                     return true;
                   });
    leave({cell_of(access), access.offset, left});
  }

  void leave(Bytes bytes) {
    const Access place{.cell = bytes.cell.index,
                       .buffer = static_cast<std::int16_t>(bytes.cell.buffer),
                       .offset = static_cast<std::uint16_t>(bytes.offset),
                       .width = static_cast<std::uint16_t>(std::bit_width(bytes.mask))};
    keys_.add(timeline_.buffers[bytes.cell.buffer].shared ? made_.unwritten : made_.before, place,
              bytes.mask);
  }

  void follow(int index, ByteMask bytes) {
    const WritePart& part = flow_.parts[index];
    bytes &= ~followed_[index];
    followed_[index] |= bytes;
    made_.has_deciders = made_.has_deciders || part.deciders != ReadSets::none;
    if (bytes == 0 || (part.effect == WritePart::Effect::loses && !question_.follows_deciders))
      return;
    if (!is_listed_[part.write]) {
      if (std::ssize(made_.writes) >= question_.most_writes) {
        made_.is_cut_short = true;
        return;
      }
      is_listed_[part.write] = true;
      made_.writes.push_back(part.write);
    }
    if (question_.follows_deciders) add_reads(part.deciders);
    if (!part.is_verbatim) return add_reads(part.sources);
    const ReadBytes source = flow_.sets[part.sources].read();
    reads_.push_back(
        {source.read, static_cast<ByteMask>(bytes >> std::countr_zero(part.bytes)
                                                         << std::countr_zero(source.bytes))});
  }

  void add_reads(ReadSet set) {
    const ReadLister::List list = lister_.list_new({&set, 1});
    reads_.insert(reads_.end(), list.reads.begin(), list.reads.end());
    made_.has_unknown = made_.has_unknown || list.has_unknown;
  }

  RunSource& source_;
  const Timeline& timeline_;
  const Stage& stage_;
  ByteKeys keys_;
  const Trace& trace_;
  const DataFlow& flow_;
  const CrossingQuestion& question_;
  ReadLister lister_;
  std::unordered_map<std::int64_t, std::vector<int>> parts_;  ///< By `cell_key`.
  std::set<CellId> sorted_;
  std::map<std::pair<int, int>, std::map<int, Value>> stored_;  ///< By step, buffer and cell.
  std::vector<ByteMask> followed_;                              ///< By part.
  std::vector<ByteMask> passed_;  ///< By part: the bytes that a read has been traced through.
  std::vector<bool> is_listed_;   ///< By access.
  std::vector<ReadBytes> reads_;  ///< Those whose writes are needed.
  Crossing made_;
};

}  // namespace

Crossing cross_launch(RunSource& source, const Trace& trace, const CrossingQuestion& question) {
  return LaunchCrosser(source, trace, question).cross();
}

}  // namespace warpwalk
