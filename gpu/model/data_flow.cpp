// Walks the sets of reads.
#include "gpu/model/data_flow.hpp"

#include <algorithm>

namespace warpwalk {

void ReadSets::renumber_reads(std::span<const int> indices) {
  for (Node& node : nodes_) {
    if (node.is_read()) node.first = indices[node.first];
  }
}

ReadLister::List ReadLister::list(std::span<const ReadSet> sets, int most) {
  ++walk_;
  return list_new(sets, most);
}

ReadLister::List ReadLister::list_new(std::span<const ReadSet> sets, int most) {
  // A loop can unite a few reads many times, so the nodes are limited as well as the reads.
  std::int64_t nodes_left = std::int64_t{most} * 8;
  List made;
  std::vector<ReadBytes> reads;
  for (std::vector<ReadSet> pending(sets.begin(), sets.end()); !pending.empty();) {
    const ReadSet set = pending.back();
    pending.pop_back();
    if (set == ReadSets::none || visits_[set] == walk_) continue;
    if (std::ssize(reads) == most || --nodes_left < 0) {
      made.is_complete = false;
      break;
    }
    visits_[set] = walk_;
    const ReadSets::Node& node = sets_[set];
    if (set == ReadSets::unknown) {
      made.has_unknown = true;
    } else if (node.is_read()) {
      reads.push_back(node.read());
    } else {
      // A read before a union, so that a list that is cut short is not empty.
      const bool is_first_sooner = sets_[node.first].is_read() && !sets_[node.second].is_read();
      pending.push_back(is_first_sooner ? node.second : node.first);
      pending.push_back(is_first_sooner ? node.first : node.second);
    }
  }
  std::ranges::sort(reads, {}, &ReadBytes::read);
  for (const ReadBytes read : reads) {
    if (made.reads.empty() || made.reads.back().read != read.read) made.reads.push_back(read);
    made.reads.back().bytes |= read.bytes;
  }
  return made;
}

std::span<const WritePart> DataFlow::parts_of(int write) const {
  return {std::ranges::lower_bound(parts, write, {}, &WritePart::write),
          std::ranges::upper_bound(parts, write, {}, &WritePart::write)};
}

}  // namespace warpwalk
