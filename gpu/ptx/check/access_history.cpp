// Divides a page of history more finely, and clears parts of it.
#include "gpu/ptx/check/access_history.hpp"

#include <algorithm>

namespace warpwalk::ptx::check {
namespace {

template <class T>
void repeat_records(std::vector<T>& plane, int shift) {
  std::vector<T> finer(plane.size() << shift);
  for (std::size_t i = 0; i < finer.size(); ++i) finer[i] = plane[i >> shift];
  plane = std::move(finer);
}

template <class T>
void clear_records(std::vector<T>& plane, std::size_t begin, std::size_t end) {
  if (!plane.empty()) std::fill(plane.begin() + begin, plane.begin() + end, T{});
}

}  // namespace

void HistoryPage::refine(int narrower) {
  repeat_records(writes, shift - narrower);
  for (std::vector<Record>& plane : reads) repeat_records(plane, shift - narrower);
  shift = narrower;
}

void AccessHistory::forget(std::uint64_t address, std::uint64_t size) {
  for (const std::uint64_t end = address + size; address < end;) {
    const std::uint64_t number = address / HistoryPage::bytes;
    const std::uint64_t last = std::min(end, (number + 1) * HistoryPage::bytes) - 1;
    if (const auto found = pages_.find(number); found != pages_.end()) {
      HistoryPage& page = found->second;
      clear_records(page.writes, page.granule_at(address), page.granule_at(last) + 1);
      for (std::vector<Record>& plane : page.reads)
        clear_records(plane, page.granule_at(address), page.granule_at(last) + 1);
    }
    address = last + 1;
  }
}

}  // namespace warpwalk::ptx::check
