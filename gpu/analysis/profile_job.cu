// The kernel that tallies and bins a column. It keeps up with a GPU's memory by handling a batch
// of ordinary numbers with no branch for each.
#include "gpu/analysis/profile_job.hpp"

#include <cfloat>
#include <cstring>
#include <limits>
#include <type_traits>

#include "gpu/kernel/job_kernel.hpp"

namespace warpwalk {
inline namespace WARPWALK_BACKEND {

__device__ inline unsigned long long ordered(double value) {
  // Either zero may be met first, and both must give the same bits.
  const double number = value == 0 ? 0 : value;
  unsigned long long bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return bits >> 63 != 0 ? ~bits : bits | 1ULL << 63;
}

template <class T>
constexpr T highest = std::is_integral_v<T> ? std::numeric_limits<T>::max()
                                            : std::numeric_limits<T>::infinity();
template <class T>
constexpr T lowest = std::is_integral_v<T> ? std::numeric_limits<T>::min()
                                           : -std::numeric_limits<T>::infinity();

template <class Number>
struct Extremes {
  Number least = highest<Number>;
  Number most = lowest<Number>;

  __device__ void take(Number from, Number to) {
    least = min(least, from);
    most = max(most, to);
  }

  __device__ void report(unsigned long long& low, unsigned long long& high) const {
    if (least > most) return;
    low = ~ordered(static_cast<double>(least));
    high = ordered(static_cast<double>(most));
  }
};

/// One thread's tally of cells of type `T`.
template <class T>
class ThreadTally {
 public:
  __device__ ThreadTally(const TallySlices& job, unsigned* bins) : job_(job), bins_(bins) {}

  /// The block's threads take turns at the groups of [begin, end).
  __device__ SliceTally of_piece(int begin, int end) {
    const auto thread = static_cast<int>(threadIdx.x);
    const int threads = block_threads();
    const auto address = reinterpret_cast<std::uintptr_t>(job_.column.data) / sizeof(T) + begin;
    const int aligned = min(begin + static_cast<int>(-address % group), end);
    const int apart = group * threads;
    int cell = aligned;
    for (; end - cell >= groups * apart; cell += groups * apart)
      take_batch(cell + group * thread, apart);
    for (int at = begin + thread; at < aligned; at += threads) take_cell(at);
    for (int at = cell + thread; at < end; at += threads) take_cell(at);
    drawable_.report(tally_.low, tally_.high);
    sentinels_.take(drawable_.least, drawable_.most);
    sentinels_.report(tally_.min, tally_.max);
    return tally_;
  }

 private:
  /// What a cell is in arithmetic: no narrower than an int or a float.
  using Number = decltype(+T{});
  static constexpr int group = 4;
  static constexpr int groups = sizeof(T) > 4 ? 2 : 4;
  static constexpr int batch = group * groups;
  /// A CPU keeps a group of 32-bit cells in one vector register.
  static constexpr bool in_vectors = this_backend == Backend::cpu && sizeof(T) == 4;

  struct alignas(sizeof(T) > 4 ? 16 : group * sizeof(T)) Group {
    T values[group];
  };

  /// An infinity or an integer limit usually means "no value yet", and would distort the scale.
  /// Pictures are drawn with floats, so a double outside their range counts as infinite.
  __device__ static bool is_drawable(Number value) {
    if constexpr (!std::is_integral_v<Number>) return std::fabs(value) <= FLT_MAX;
    return value != highest<Number> && (std::is_unsigned_v<Number> || value != lowest<Number>);
  }

  __device__ int bin_of(Number value) const {
    const float height = (static_cast<float>(value) * 0.5F - job_.low) * job_.scale;
    return static_cast<int>(min(height > 0 ? height : 0.0F, static_cast<float>(job_.rows - 1)));
  }

  __device__ void take_cell(int cell) {
    const T stored = job_.column.at<T>(cell);
    const Number value = +stored;
    if (job_.column.is_unwritten(stored, cell)) {
      ++tally_.unwritten;
      return;
    }
    if (value != value) {
      ++tally_.nans;
      tally_.not_finite |= SliceTally::has_nan;
      return;
    }
    if (job_.rows > 0) add_in_block(bins_[bin_of(value)], 1);
    if (is_drawable(value)) {
      drawable_.take(value, value);
      ++tally_.numbers;
      if constexpr (std::is_integral_v<T>) tally_.sum += static_cast<unsigned long long>(value);
      return;
    }
    sentinels_.take(value, value);
    if constexpr (!std::is_integral_v<T>)
      tally_.not_finite |= value > 0 ? SliceTally::has_infinity : SliceTally::has_negative_infinity;
  }

  __device__ static void survey(const Group* loaded, Extremes<Number>& range, bool& has_fill,
                                bool& is_ordinary) {
    Number least[group];
    Number most[group];
    int fills[group] = {};
    int nans[group] = {};
    for (int lane = 0; lane < group; ++lane) least[lane] = most[lane] = loaded[0].values[lane];
    for (int at = 0; at < groups; ++at) {
      WARPWALK_SIMD
      for (int lane = 0; lane < group; ++lane) {
        const T value = loaded[at].values[lane];
        least[lane] = min(least[lane], value);
        most[lane] = max(most[lane], value);
        fills[lane] |= Column::is_fill(value) ? -1 : 0;
        nans[lane] |= value != value ? -1 : 0;
      }
    }
    range = {min(min(least[0], least[1]), min(least[2], least[3])),
             max(max(most[0], most[1]), max(most[2], most[3]))};
    has_fill = (fills[0] | fills[1] | fills[2] | fills[3]) != 0;
    is_ordinary = (nans[0] | nans[1] | nans[2] | nans[3]) == 0;
  }

  __device__ void count_in_bins(const Group* loaded) {
    T values[batch];
    std::memcpy(values, loaded, sizeof values);
    int bins[batch];
    const float low = job_.low;
    const float scale = job_.scale;
    const auto top = static_cast<float>(job_.rows - 1);
    WARPWALK_SIMD
    for (int i = 0; i < batch; ++i)
      bins[i] = static_cast<int>(
          min(top, max(0.0F, (static_cast<float>(values[i]) * 0.5F - low) * scale)));
    unsigned* const counts = bins_;
    for (const int bin : bins) ++counts[bin];
  }

  /// Takes `groups` groups of neighbouring cells, which are `apart` cells apart.
  __device__ void take_batch(int first, int apart) {
    const Column& column = job_.column;
    const auto cell_at = [&](int i) { return first + i / group * apart + i % group; };
    Group loaded[groups];
    const auto stored = [&](int i) -> T& { return loaded[i / group].values[i % group]; };
    if (column.stride == sizeof(T)) {
      for (int i = 0; i < groups; ++i) loaded[i] = column.at<Group>(first + i * apart);
    } else {
      for (int i = 0; i < batch; ++i) stored(i) = column.at<T>(cell_at(i));
    }

    Extremes<Number> range;
    bool has_fill = false;
    bool is_ordinary = true;
    if constexpr (in_vectors) {
      survey(loaded, range, has_fill, is_ordinary);
    } else {
      for (int i = 0; i < batch; ++i) {
        range.take(+stored(i), +stored(i));
        has_fill |= Column::is_fill(stored(i));
        if constexpr (!std::is_integral_v<T>) is_ordinary &= is_drawable(+stored(i));
      }
    }
    has_fill &= !column.all_written;
    is_ordinary &= is_drawable(range.least) && is_drawable(range.most);
    if (is_ordinary && has_fill && range.least == range.most && column.written_fills.count == 0) {
      tally_.unwritten += batch;
      return;
    }
    if (!is_ordinary || has_fill) {
      // A step that depends on `apart` is not unrolled, which keeps this rare path's code short.
      for (int cell = first; cell < first + groups * apart;
           cell += (cell - first) % group == group - 1 ? apart - group + 1 : 1)
        take_cell(cell);
      return;
    }

    drawable_.take(range.least, range.most);
    tally_.numbers += batch;
    if constexpr (std::is_integral_v<T>) {
      for (int i = 0; i < batch; ++i) tally_.sum += static_cast<unsigned long long>(+stored(i));
    }
    if (job_.rows == 0) return;
    // Sorted values share a bin, at which the threads would otherwise queue.
    if (const int bin = bin_of(range.least); bin == bin_of(range.most)) {
      add_in_block(bins_[bin], batch);
    } else if constexpr (in_vectors) {
      count_in_bins(loaded);
    } else {
      for (int i = 0; i < batch; ++i) add_in_block(bins_[bin_of(+stored(i))], 1);
    }
  }

  const TallySlices& job_;
  unsigned* bins_;
  SliceTally tally_{};
  Extremes<Number> drawable_;
  Extremes<Number> sentinels_;
};

/// Merges the values of a warp's lanes, and has one of them pass the result on unless it is 0.
template <class Word, class Merge, class Use>
__device__ void merge_in_warp(Word value, [[maybe_unused]] Merge merge, Use use) {
#ifdef __CUDACC__
  if (!__any_sync(~0U, value != 0)) return;
  for (int lanes = warp_size / 2; lanes > 0; lanes /= 2)
    value = merge(value, __shfl_xor_sync(~0U, value, lanes));
#endif
  if (threadIdx.x % warp_size == 0 && value != 0) use(value);
}

template <class Word>
__device__ void raise_to(Word& whole, Word part) {
  merge_in_warp(
      part, [](Word a, Word b) { return max(a, b); }, [&](Word most) { atomicMax(&whole, most); });
}

template <class Word>
__device__ void add_to(Word& whole, Word part) {
  merge_in_warp(
      part, [](Word a, Word b) { return a + b; }, [&](Word sum) { atomicAdd(&whole, sum); });
}

}  // namespace WARPWALK_BACKEND

WARPWALK_JOB(TallySlices) {
  __shared__ unsigned bins[max_bins];
  const auto thread = static_cast<int>(threadIdx.x);
  const int threads = block_threads();
  const int rows = job.rows;
  for (int row = thread; row < rows; row += threads) bins[row] = 0;
  sync_block();

  const std::int64_t pieces = std::int64_t{gridDim.x} * gridDim.y;
  const std::int64_t piece = std::int64_t{blockIdx.x} * gridDim.y + blockIdx.y;
  const int begin = job.first + static_cast<int>(piece * job.count / pieces);
  const int end = job.first + static_cast<int>((piece + 1) * job.count / pieces);
  const SliceTally tally = with_scalar(job.column.scalar, [&](auto zero) {
    return ThreadTally<decltype(zero)>(job, bins).of_piece(begin, end);
  });
  SliceTally& whole = job.tallies[blockIdx.x];
  raise_to(whole.low, tally.low);
  raise_to(whole.high, tally.high);
  raise_to(whole.min, tally.min);
  raise_to(whole.max, tally.max);
  add_to(whole.sum, tally.sum);
  add_to(whole.numbers, tally.numbers);
  add_to(whole.nans, tally.nans);
  add_to(whole.unwritten, tally.unwritten);
  if (tally.not_finite != 0) atomicOr(&whole.not_finite, tally.not_finite);
  if (job.rows == 0) return;
  sync_block();

  unsigned largest = 0;
  unsigned* counts = job.counts + std::int64_t{blockIdx.x} * job.rows;
  if (gridDim.y == 1) {
    WARPWALK_SIMD_MAX(largest)
    for (int row = thread; row < rows; row += threads) {
      counts[row] = bins[row];
      largest = max(largest, bins[row]);
    }
  } else {
    for (int row = thread; row < job.rows; row += threads) {
      if (bins[row] > 0) largest = max(largest, atomicAdd(&counts[row], bins[row]) + bins[row]);
    }
  }
  raise_to(job.counts[std::int64_t{gridDim.x} * job.rows], largest);
}

}  // namespace warpwalk
