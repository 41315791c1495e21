// A scan's cell is the sum of the cells before it. A stable sort keeps equal keys in their order,
// so the nth occurrence of a key before the sort is its nth occurrence after it.
#include "gpu/analysis/library_steps.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <unordered_map>

#include "gpu/analysis/statistics.hpp"

namespace warpwalk {
namespace {

bool is_library_scan(const Stage& stage) { return stage.name == "exclusive_scan"; }

class LibraryStep {
 public:
  LibraryStep(RunSource& source, const Stage& stage, std::int64_t most_reads)
      : source_(source),
        stage_(stage),
        keys_(source.timeline()),
        first_(stage.uses[0].buffer),
        second_(stage.uses[1].buffer),
        count_(std::clamp(static_cast<int>(stage.numbers[0]), 0,
                          std::min(stage.uses[0].length, stage.uses[1].length))),
        reads_left_(most_reads) {}

  LibraryCrossing cross(const RangeSet& bytes, bool is_forward) {
    made_.bytes = bytes;
    made_.bytes.remove(bytes_of(second_, 0, count_));
    if (!is_library_scan(stage_)) {
      made_.bytes.remove(bytes_of(first_, 0, count_));
      cross_sort(bytes, is_forward);
    } else if (is_forward) {
      scan_forward(cells_in(bytes, first_));
    } else {
      scan_back(cells_in(bytes, second_));
    }
    return std::move(made_);
  }

 private:
  KeyRange bytes_of(int buffer, int begin, int end) const {
    return {keys_.of(CellId{buffer, begin}).begin, keys_.of(CellId{buffer, end}).begin};
  }

  std::vector<int> cells_in(const RangeSet& bytes, int buffer) const {
    std::vector<int> cells;
    for (const KeyRange range : bytes.within(bytes_of(buffer, 0, count_))) {
      for (const CellId cell : keys_.cells_of(range)) cells.push_back(cell.index);
    }
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    return cells;
  }

  BufferView before(int buffer) {
    return source_.view(stage_.first_step - 1, stage_.name_before(buffer));
  }
  BufferView after(int buffer) { return source_.view(stage_.first_step, buffer); }

  /// As they were read or written, so none is unwritten. Empty if the buffer lacks any of them.
  std::vector<Value> values_at(const BufferView& view, const std::vector<int>& cells) {
    if (cells.empty() || view.length < count_) return {};
    std::vector<Value> values = gather(source_.device(), view, cells);
    for (Value& value : values) value = Value(value.bytes(), value.size());
    return values;
  }

  Write& add_write(CellId cell, Value value) {
    return made_.writes.emplace_back(Write{.step = stage_.first_step,
                                           .cell = cell,
                                           .value = std::move(value),
                                           .place = stage_.call,
                                           .thread = Write::no_thread,
                                           .kind = AccessKind::write});
  }

  /// Each of `sums` has those of `terms` that lie before it. Both are sorted.
  void add_sums(std::vector<int> sums, std::vector<int> terms) {
    const auto terms_of = [&](int sum) {
      return std::ranges::lower_bound(terms, sum) - terms.begin();
    };
    const auto too_many =
        std::ranges::find_if(sums, [&](int sum) { return (reads_left_ -= terms_of(sum) + 1) < 0; });
    made_.is_cut_short = too_many != sums.end();
    sums.erase(too_many, sums.end());
    terms.resize(sums.empty() ? 0 : terms_of(sums.back()));
    const std::vector<Value> read = values_at(before(first_), terms);
    const std::vector<Value> written = values_at(after(second_), sums);
    for (std::size_t at = 0; at < written.size(); ++at) {
      Write& write = add_write({second_, sums[at]}, written[at]);
      for (std::size_t term = 0; term < read.size() && terms[term] < sums[at]; ++term)
        write.sources.push_back({write.step, {first_, terms[term]}, read[term], stage_.call});
    }
  }

  /// Enough of the cells in [begin, end) to use up the reads that are left.
  std::vector<int> first_cells(int begin, int end) const {
    std::vector<int> cells;
    for (int cell = begin; cell < end && std::ssize(cells) <= reads_left_; ++cell)
      cells.push_back(cell);
    return cells;
  }

  void scan_back(const std::vector<int>& sums) {
    if (sums.empty()) return;
    made_.bytes.add(bytes_of(first_, 0, sums.back()));
    add_sums(sums, first_cells(0, sums.back()));
  }

  void scan_forward(const std::vector<int>& terms) {
    if (terms.empty()) return;
    made_.bytes.add(bytes_of(second_, terms.front() + 1, count_));
    add_sums(first_cells(terms.front() + 1, count_), terms);
  }

  /// The bits that the sort goes by.
  std::vector<std::uint64_t> sort_keys(const BufferView& view) const {
    const std::size_t size = view.info->type.size;
    std::vector<unsigned char> bytes(std::min(count_, view.length) * size);
    if (!bytes.empty()) source_.device().download(bytes.data(), view.data, bytes.size());
    const int bits = stage_.numbers.size() > 1 ? static_cast<int>(stage_.numbers[1]) : 64;
    const std::uint64_t mask = bits >= 64 ? ~0ULL : (1ULL << std::max(bits, 0)) - 1;
    std::vector<std::uint64_t> keys(bytes.size() / size);
    for (std::size_t at = 0; at < keys.size(); ++at) {
      std::memcpy(&keys[at], &bytes[at * size], std::min(size, sizeof keys[at]));
      keys[at] &= mask;
    }
    return keys;
  }

  /// For each of some places among the keys `from`, its place among the same keys in `to`.
  static std::map<int, int> match(const std::vector<std::uint64_t>& from,
                                  const std::vector<std::uint64_t>& to, std::map<int, int> places) {
    std::unordered_map<std::uint64_t, std::vector<int>> occurrences;
    for (const auto& [place, other] : places) occurrences[from[place]];
    for (int place = static_cast<int>(from.size()) - 1; place >= 0; --place) {
      if (const auto found = occurrences.find(from[place]); found != occurrences.end())
        found->second.push_back(place);
    }
    for (int place = 0; place < std::ssize(to); ++place) {
      const auto found = occurrences.find(to[place]);
      if (found == occurrences.end() || found->second.empty()) continue;
      if (const auto asked = places.find(found->second.back()); asked != places.end())
        asked->second = place;
      found->second.pop_back();
    }
    return places;
  }

  void cross_sort(const RangeSet& bytes, bool is_forward) {
    std::map<int, int> places;
    for (const int buffer : {first_, second_}) {
      for (const int cell : cells_in(bytes, buffer)) places[cell] = cell;
    }
    if (places.empty()) return;
    const std::vector<std::uint64_t> unsorted = sort_keys(before(first_));
    const std::vector<std::uint64_t> sorted = sort_keys(after(first_));
    made_.is_cut_short = std::ssize(unsorted) < count_;
    if (made_.is_cut_short) return;
    places = is_forward ? match(unsorted, sorted, places) : match(sorted, unsorted, places);
    made_.deciders.add(bytes_of(first_, 0, count_));
    for (const int buffer : {first_, second_}) {
      std::vector<int> from;
      std::vector<int> to;
      for (const int cell : cells_in(bytes, buffer)) {
        const KeyRange own = keys_.of(CellId{buffer, cell});
        const std::int64_t shift = keys_.of(CellId{buffer, places[cell]}).begin - own.begin;
        for (const KeyRange part : bytes.within(own))
          made_.bytes.add({part.begin + shift, part.end + shift});
        made_.is_cut_short = --reads_left_ < 0;
        if (made_.is_cut_short) continue;
        from.push_back(is_forward ? cell : places[cell]);
        to.push_back(is_forward ? places[cell] : cell);
      }
      const std::vector<Value> values = values_at(after(buffer), to);
      for (std::size_t at = 0; at < values.size(); ++at) {
        Write& write = add_write({buffer, to[at]}, values[at]);
        write.copied = true;
        write.sources = {{write.step, {buffer, from[at]}, values[at], stage_.call}};
      }
    }
  }

  RunSource& source_;
  const Stage& stage_;
  ByteKeys keys_;
  int first_;   ///< A scan's input, or a sort's keys.
  int second_;  ///< A scan's output, or a sort's values.
  int count_;
  std::int64_t reads_left_;
  LibraryCrossing made_;
};

}  // namespace

bool is_known_library_step(const Stage& stage) {
  return stage.kind == Stage::Kind::library && stage.uses.size() == 2 && !stage.numbers.empty() &&
         (is_library_scan(stage) || stage.name == "sort_pairs" || stage.name == "sort_words");
}

LibraryCrossing cross_library_back(RunSource& source, const Stage& stage, const RangeSet& wanted,
                                   std::int64_t most_reads) {
  return LibraryStep(source, stage, most_reads).cross(wanted, false);
}

LibraryCrossing cross_library_forward(RunSource& source, const Stage& stage,
                                      const RangeSet& derived, std::int64_t most_reads) {
  return LibraryStep(source, stage, most_reads).cross(derived, true);
}

}  // namespace warpwalk
