// The kernels that summarize and search a buffer.
#include "gpu/analysis/statistics_jobs.hpp"

#include <cfloat>
#include <type_traits>

#include "gpu/analysis/profile_job.hpp"
#include "gpu/kernel/job_kernel.hpp"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

__device__ inline unsigned long long ordered(double value) {
  unsigned long long bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits >> 63 != 0 ? ~bits : bits | 1ULL << 63;
}

/// An infinity or an integer limit usually means "no value yet", and would distort the scale.
template <class T>
__device__ bool is_sentinel(T value) {
  // Pictures are drawn with floats, so a double outside their range counts as infinite.
  if constexpr (!std::is_integral_v<T>) {
    return value > FLT_MAX || value < -FLT_MAX;
  } else if constexpr (sizeof(T) <= 2) {
    return false;
  } else if constexpr (std::is_unsigned_v<T>) {
    return value == static_cast<T>(~0ULL);
  } else {
    const auto most = static_cast<T>(~0ULL >> (65 - 8 * sizeof(T)));
    return value == most || value == -most - 1;
  }
}

template <class T>
struct Extremes {
  T least{};
  T most{};
  bool any = false;

  __device__ void take(T value) {
    least = !any || value < least ? value : least;
    most = !any || value > most ? value : most;
    any = true;
  }

  __device__ void report(unsigned long long& low, unsigned long long& high) const {
    if (!any) return;
    const unsigned long long from = ordered(static_cast<double>(least));
    const unsigned long long to = ordered(static_cast<double>(most));
    atomicMin(&low, from);
    atomicMax(&high, to);
  }
};

template <class T>
__device__ void summarize(const Column& column, Totals& totals) {
  Extremes<T> drawable;
  Extremes<T> sentinels;
  unsigned nans = 0;
  unsigned unwritten = 0;
  const Share share = share_of(column.length);
  for_each_value<T>(column, share, [&](T value, int cell) {
    if (column.is_unwritten(value, cell)) {
      ++unwritten;
    } else if (value != value) {
      ++nans;
    } else if (is_sentinel(value)) {
      sentinels.take(value);
    } else {
      drawable.take(value);
    }
  });
  drawable.report(totals.low, totals.high);
  sentinels.report(totals.min, totals.max);
  if (nans > 0) add_in_block(totals.nans, nans);
  if (unwritten > 0) add_in_block(totals.unwritten, unwritten);
}

template <class T>
__device__ void tally_share(const Column& column, Share share, SliceTally& tally) {
  Extremes<T> drawable;
  unsigned long long sum = 0;
  unsigned numbers = 0;
  unsigned not_finite = 0;
  for_each_value<T>(column, share, [&](T value, int cell) {
    if (column.is_unwritten(value, cell)) return;
    if (value == value && !is_sentinel(value)) {
      drawable.take(value);
      ++numbers;
      if constexpr (std::is_integral_v<T>) sum += static_cast<unsigned long long>(value);
    } else if constexpr (!std::is_integral_v<T>) {
      not_finite |= value > 0   ? SliceTally::has_infinity
                    : value < 0 ? SliceTally::has_negative_infinity
                                : SliceTally::has_nan;
    }
  });
  drawable.report(tally.low, tally.high);
  if (sum != 0) atomicAdd(&tally.sum, sum);
  if (numbers > 0) add_in_block(tally.numbers, numbers);
  if (not_finite != 0) atomicOr(&tally.not_finite, not_finite);
}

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

WARPWALK_JOB(Summarize) {
  __shared__ Totals totals;
  if (threadIdx.x == 0) totals = {~0ULL, 0, ~0ULL, 0, 0, 0};
  sync_block();
  with_scalar(job.column.scalar, [&](auto zero) { summarize<decltype(zero)>(job.column, totals); });
  sync_block();
  if (threadIdx.x != 0) return;
  atomicMin(&job.totals->min, min(totals.min, totals.low));
  atomicMax(&job.totals->max, max(totals.max, totals.high));
  atomicMin(&job.totals->low, totals.low);
  atomicMax(&job.totals->high, totals.high);
  atomicAdd(&job.totals->nans, totals.nans);
  atomicAdd(&job.totals->unwritten, totals.unwritten);
}

WARPWALK_JOB(TallySlices) {
  __shared__ SliceTally tally;
  if (threadIdx.x == 0) tally = {~0ULL, 0, 0, 0, 0};
  sync_block();
  const std::int64_t pieces = std::int64_t{gridDim.x} * gridDim.y;
  const std::int64_t piece = std::int64_t{blockIdx.x} * gridDim.y + blockIdx.y;
  const Share share{job.first + static_cast<int>(piece * job.count / pieces + threadIdx.x),
                    job.first + static_cast<int>((piece + 1) * job.count / pieces),
                    static_cast<int>(blockDim.x)};
  with_scalar(job.column.scalar,
              [&](auto zero) { tally_share<decltype(zero)>(job.column, share, tally); });
  sync_block();
  if (threadIdx.x != 0) return;
  SliceTally& whole = job.tallies[blockIdx.x];
  atomicMin(&whole.low, tally.low);
  atomicMax(&whole.high, tally.high);
  atomicAdd(&whole.sum, tally.sum);
  atomicAdd(&whole.numbers, tally.numbers);
  atomicOr(&whole.not_finite, tally.not_finite);
}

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
