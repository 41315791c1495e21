// Joins and splits the ranges of a set.
#include "gpu/model/range_set.hpp"

#include <algorithm>
#include <iterator>

namespace warpwalk {
namespace {

/// The first range that ends after `key`.
template <class Ends>
auto first_past(Ends& ends, std::int64_t key) {
  const auto after = ends.upper_bound(key);
  return after != ends.begin() && std::prev(after)->second > key ? std::prev(after) : after;
}

}  // namespace

RangeSet::RangeSet(const std::vector<KeyRange>& ranges) {
  for (const KeyRange range : ranges) add(range);
}

std::int64_t RangeSet::count() const {
  std::int64_t total = 0;
  for (const auto& [begin, end] : ends_) total += end - begin;
  return total;
}

bool RangeSet::contains(std::int64_t key) const {
  const auto found = first_past(ends_, key);
  return found != ends_.end() && found->first <= key;
}

std::vector<KeyRange> RangeSet::ranges() const {
  std::vector<KeyRange> all;
  all.reserve(ends_.size());
  for (const auto& [begin, end] : ends_) all.push_back({begin, end});
  return all;
}

std::vector<KeyRange> RangeSet::within(KeyRange range) const {
  std::vector<KeyRange> parts;
  if (range.begin >= range.end) return parts;
  for (auto at = first_past(ends_, range.begin); at != ends_.end() && at->first < range.end; ++at)
    parts.push_back({std::max(at->first, range.begin), std::min(at->second, range.end)});
  return parts;
}

void RangeSet::add(KeyRange range) {
  if (range.begin >= range.end) return;
  auto at = first_past(ends_, range.begin - 1);
  for (; at != ends_.end() && at->first <= range.end; at = ends_.erase(at))
    range = {std::min(range.begin, at->first), std::max(range.end, at->second)};
  ends_.emplace_hint(at, range.begin, range.end);
}

void RangeSet::remove(KeyRange range) {
  if (range.begin >= range.end) return;
  for (auto at = first_past(ends_, range.begin); at != ends_.end() && at->first < range.end;) {
    const KeyRange cut{at->first, at->second};
    at = ends_.erase(at);
    if (cut.begin < range.begin) ends_.emplace_hint(at, cut.begin, range.begin);
    if (cut.end > range.end) ends_.emplace_hint(at, range.end, cut.end);
  }
}

}  // namespace warpwalk
