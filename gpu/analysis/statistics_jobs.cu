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

__device__ inline bool matches(const Search& job, int cell) {
  if (job.target == Search::For::change) return has_changed(job, cell);
  return with_scalar(job.column.scalar, [&](auto zero) {
    const auto value = job.column.at<decltype(zero)>(cell);
    const auto number = static_cast<double>(value);
    if (job.target == Search::For::unwritten) return job.column.is_unwritten(value, cell);
    if (job.target == Search::For::nan) return number != number;
    return number == job.value && !job.column.is_unwritten(value, cell);
  });
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(Search) {
  const Share share = share_of(job.column.length);
  for (int distance = share.begin; distance < share.end; distance += share.stride) {
    const int cell = job.start + distance;
    if (matches(job, cell < job.column.length ? cell : cell - job.column.length)) {
      atomicMin(job.distance, distance);
      return;
    }
  }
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

}  // namespace warpwalk
