// Launches the job that tallies and bins a column, and merges its tallies.
#include "gpu/analysis/profile.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "gpu/device/job.hpp"

namespace warpwalk {
namespace {

/// A slice is cut into pieces of at least this many cells, since each block has a fixed cost.
constexpr int cells_per_piece = 1 << 17;

std::optional<Interval> decode(unsigned long long low, unsigned long long high) {
  if (high == 0) return std::nullopt;
  const auto number = [](unsigned long long bits) {
    return std::bit_cast<double>(bits >> 63 != 0 ? bits & ~(1ULL << 63) : ~bits);
  };
  return Interval{number(~low), number(high)};
}

struct Tallied {
  Memory tallies;
  Bins bins;
};

Tallied start_tally(Device& device, const Column& column, BinGrid grid, Interval axis) {
  const std::size_t bins = grid.rows > 0 ? std::size_t{1} * grid.slices * grid.rows + 1 : 0;
  Tallied made{Memory::filled(device, sizeof(SliceTally) * grid.slices, 0),
               {grid, axis, Memory(device, sizeof(unsigned) * bins)}};
  if (grid.slices == 0) return made;
  const int pieces = std::max(grid.count / grid.slices / cells_per_piece, 1);
  const std::size_t stored = pieces == 1 && bins > 0 ? bins - 1 : 0;
  device.fill(made.bins.counts.data<unsigned>() + stored, 0, sizeof(unsigned) * (bins - stored));
  const double scale = axis.extent() > 0 ? grid.rows / (axis.extent() / 2) : 0;
  run_job(device, {grid.slices, pieces}, job_threads(device),
          TallySlices{column, grid.first, grid.count, made.tallies.data<SliceTally>(), grid.rows,
                      static_cast<float>(axis.low / 2), static_cast<float>(std::min(scale, 1e38)),
                      made.bins.counts.data<unsigned>()});
  return made;
}

Slice slice_of(const SliceTally& tally, Scalar scalar) {
  const Interval range = decode(tally.low, tally.high).value_or(Interval());
  const auto sum = static_cast<double>(static_cast<long long>(tally.sum));
  const double mean = is_float(scalar) || tally.numbers == 0
                          ? std::midpoint(range.low, range.high)
                          : std::clamp(sum / tally.numbers, range.low, range.high);
  return {static_cast<int>(tally.numbers), range, sum, mean, tally.not_finite};
}

/// A sample misses the tails of a distribution, which the last range of the same buffer may have.
Interval predict_range(Device& device, const Column& column, BinGrid grid,
                       std::optional<Interval> last) {
  constexpr int samples = 4096;
  // An odd step meets every place of a pattern whose length is a power of two.
  const int step = grid.count / samples | 1;
  const Column sample{column.data + std::int64_t{grid.first} * column.stride, column.stride * step,
                      (grid.count + step - 1) / step, column.scalar, column.all_written};
  const Interval seen =
      profile(device, sample, {0, sample.length, 16}).summary.drawable.value_or(Interval());
  const bool fits_last = step > 1 && last && last->low <= seen.low && seen.high <= last->high &&
                         last->extent() < 3 * seen.extent();
  return fits_last ? *last : seen;
}

}  // namespace

Profile profile(Device& device, const Column& column, BinGrid grid, Interval axis) {
  Tallied tallied = start_tally(device, column, grid, axis);
  Profile made{.bins = std::move(tallied.bins)};
  made.slices.reserve(grid.slices);
  SliceTally all{};
  for (const SliceTally& tally : tallied.tallies.download<SliceTally>(grid.slices)) {
    made.slices.push_back(slice_of(tally, column.scalar));
    all.low = std::max(all.low, tally.low);
    all.high = std::max(all.high, tally.high);
    all.min = std::max(all.min, tally.min);
    all.max = std::max(all.max, tally.max);
    all.nans += tally.nans;
    all.unwritten += tally.unwritten;
  }
  made.summary = {decode(all.min, all.max), decode(all.low, all.high), static_cast<int>(all.nans),
                  static_cast<int>(all.unwritten)};
  return made;
}

Summary summarize(Device& device, const Column& column) {
  // Many slices keep the blocks' atomics apart.
  return profile(device, column, {0, column.length, std::min(column.length / 16384 + 1, 512)})
      .summary;
}

Bins bin_values(Device& device, const Column& column, BinGrid grid, Interval axis) {
  return start_tally(device, column, grid, axis).bins;
}

Profile profile_on_own_axis(Device& device, const Column& column, BinGrid grid,
                            const std::function<Interval(Interval)>& axis_of,
                            std::optional<Interval>& last_range) {
  Profile made =
      profile(device, column, grid, axis_of(predict_range(device, column, grid, last_range)));
  last_range = made.summary.drawable;
  if (const Interval axis = axis_of(last_range.value_or(Interval())); axis != made.bins.axis)
    made.bins = bin_values(device, column, grid, axis);
  return made;
}

}  // namespace warpwalk
