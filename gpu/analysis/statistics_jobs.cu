// The kernels that search and gather from a buffer.
#include "gpu/analysis/statistics_jobs.hpp"

#include "gpu/kernel/job_kernel.hpp"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

__device__ inline bool has_changed(const Search& job, int cell) {
  if (cell >= job.length_before) return true;
  const std::int64_t first = std::int64_t{cell} * job.column.stride;
  for (std::int64_t at = first; at < first + job.column.stride; ++at) {
    if (job.column.data[at] != job.before[at]) return true;
  }
  return false;
}

template <class Matches>
__device__ void search_share(const Search& job, Matches matches) {
  const int start = job.start;
  const int length = job.column.length;
  const Share share = share_of(length);
  for (int distance = share.begin; distance < share.end; distance += share.stride) {
    const int cell = start + distance;
    if (matches(cell < length ? cell : cell - length)) {
      atomicMin(job.distance, distance);
      return;
    }
  }
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(Search) {
  if (job.target == Search::For::change)
    return search_share(job, [&](int cell) { return has_changed(job, cell); });
  const Column column = job.column;
  with_scalar(column.scalar, [&](auto zero) {
    search_share(job, [column, target = job.target, wanted = job.value](int cell) {
      const auto value = column.at<decltype(zero)>(cell);
      if (target == Search::For::unwritten) return column.is_unwritten(value, cell);
      const auto number = static_cast<double>(value);
      if (target == Search::For::nan) return number != number;
      return number == wanted && !column.is_unwritten(value, cell);
    });
  });
}

WARPWALK_JOB(FindWrittenFill) {
  const Share share = share_of(job.filled.length);
  with_scalar(job.filled.scalar, [&](auto zero) {
    for_each_value<decltype(zero)>(job.filled, share, [&](auto value, int cell) {
      if (Column::is_fill(value) && Column::is_fill(job.refilled.at<decltype(zero)>(cell)))
        atomicMin(job.first, cell);
    });
  });
}

WARPWALK_JOB(Gather) {
  const int size = job.cell_bytes;
  const Share share = share_of(job.count * size);
  for (int byte = share.begin; byte < share.end; byte += share.stride) {
    job.gathered[byte] = job.cells[std::int64_t{job.indices[byte / size]} * size + byte % size];
  }
}

WARPWALK_JOB(GatherScattered) {
  constexpr int each = GatherScattered::values_each;
  const Share share = share_of(job.count * each);
  for (int value = share.begin; value < share.end; value += share.stride) {
    const int which = value % each;
    const int cell = job.indices[value / each];
    const int offset = job.offsets[cell];
    if (which == 0) job.gathered_offsets[value / each] = offset;
    std::int64_t place = which == 0 ? cell : offset;
    if (which > 1) place = std::int64_t{job.offsets[job.length - 1]} + which - 2 + cell - offset;
    if (which > 0 && (place < 0 || place >= job.result_length)) continue;
    const unsigned char* from = (which == 0 ? job.source : job.result) + place * job.cell_bytes;
    for (int byte = 0; byte < job.cell_bytes; ++byte)
      job.gathered_values[value * job.cell_bytes + byte] = from[byte];
  }
}

}  // namespace warpwalk
