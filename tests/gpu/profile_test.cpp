// The one pass that summarizes, slices and bins a column, against a loop over its cells.
#include "gpu/analysis/profile.hpp"

#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>

#include "gpu/raster/density.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Profiling);

/// Numbers below 100, with stretches that are unwritten or equal, and a few that are no numbers.
template <class T>
std::vector<T> mixed_cells(int count) {
  std::mt19937 random(1);
  std::vector<T> cells(count);
  for (T& cell : cells) cell = static_cast<T>(random() % 100);
  std::memset(&cells[count / 4], unwritten_byte, count / 8 * sizeof(T));
  std::fill_n(&cells[count / 2], count / 8, T{7});
  for (int at = 5; at < count; at += 9973) {
    std::memset(&cells[at], unwritten_byte, sizeof(T));
    if constexpr (sizeof(T) > 2) cells[at - 1] = std::numeric_limits<T>::max();
    if constexpr (std::is_floating_point_v<T>) cells[at - 1] = INFINITY, cells[at - 3] = NAN;
  }
  return cells;
}

template <class T>
void expect_profile(Device& device, Scalar scalar, int fields, BinGrid grid) {
  SCOPED_TRACE(testing::Message() << sizeof(T) << " bytes, " << grid.slices << " slices");
  const std::vector<T> cells = mixed_cells<T>((grid.first + grid.count + 64) * fields);
  const Memory memory = Memory::holding(device, cells);
  const Column column{memory.data(), static_cast<int>(sizeof(T)) * fields, grid.first + grid.count,
                      scalar, false};
  // Each whole number has a bin of its own.
  const Profile found = profile(device, column, grid, {-0.5, grid.rows - 0.5});

  std::vector<unsigned> counts(grid.slices * grid.rows);
  Summary summary;
  for (int slice = 0; slice < grid.slices; ++slice) {
    std::vector<double> numbers;
    for (std::int64_t at = std::int64_t{slice} * grid.count / grid.slices;
         at < std::int64_t{slice + 1} * grid.count / grid.slices; ++at) {
      const T cell = cells[(grid.first + at) * fields];
      const auto number = static_cast<double>(cell);
      if (Value(&cell, sizeof cell).holds_fill()) {
        ++summary.unwritten;
      } else if (std::isnan(number)) {
        ++summary.nans;
      } else {
        ++counts[slice * grid.rows + static_cast<int>(std::min(number, grid.rows - 1.0))];
        if (number < 100) numbers.push_back(number);
      }
    }
    const Slice& ours = found.slices[slice];
    ASSERT_EQ(ours.numbers, std::ssize(numbers));
    if (numbers.empty()) continue;
    EXPECT_EQ(ours.range, (Interval{std::ranges::min(numbers), std::ranges::max(numbers)}));
    EXPECT_EQ(ours.sum, std::is_integral_v<T> ? std::reduce(numbers.begin(), numbers.end()) : 0);
  }
  counts.push_back(std::ranges::max(counts));
  EXPECT_EQ(found.bins.counts.download<unsigned>(counts.size()), counts);
  EXPECT_EQ(found.summary.unwritten, summary.unwritten);
  EXPECT_EQ(found.summary.nans, summary.nans);
}

TEST_P(Profiling, CountsEveryCellOnceAtAnyAlignment) {
  expect_profile<int>(device(), Scalar::i32, 1, {0, 270'001, 1, 128});
  for (const BinGrid grid :
       {BinGrid{3, 40'001, 3, 64}, BinGrid{1, 33, 33, 128}, BinGrid{2, 5, 9, 128}}) {
    expect_profile<int>(device(), Scalar::i32, 1, grid);
    expect_profile<float>(device(), Scalar::f32, 1, grid);
    expect_profile<float>(device(), Scalar::f32, 3, grid);
    expect_profile<double>(device(), Scalar::f64, 1, grid);
    expect_profile<std::uint64_t>(device(), Scalar::u64, 1, grid);
    expect_profile<std::int16_t>(device(), Scalar::i16, 1, grid);
    expect_profile<std::uint8_t>(device(), Scalar::u8, 1, grid);
  }
}

TEST_P(Profiling, TheAxisHoldsAValueThatTheSampleMisses) {
  std::vector<int> cells(100'000, 1);
  cells[0] = 0;
  cells[1] = 1000;
  const Memory memory = Memory::holding(device(), cells);
  const Column column{memory.data(), 4, 100'000, Scalar::i32, true};
  for (std::optional<Interval> last : {std::optional<Interval>(), std::optional(Interval{0, 2})}) {
    const Profile found = profile_on_own_axis(
        device(), column, {0, column.length, 1, 2}, [](Interval range) { return range; }, last);
    EXPECT_EQ(found.bins.axis, (Interval{0, 1000}));
    EXPECT_EQ(found.bins.counts.download<unsigned>(2), (std::vector{99'999U, 1U}));
  }
}

TEST_P(Profiling, MergedBinsGiveThePictureOfFewerBins) {
  const Memory memory = Memory::holding(device(), mixed_cells<int>(5000));
  const Column column{memory.data(), 4, 5000, Scalar::i32, false};
  const auto picture = [&](int rows) {
    return draw_density(device(), bin_values(device(), column, {0, 5000, 40, rows}, {0, 128}), 16)
        .download();
  };
  EXPECT_EQ(picture(64), picture(16));
}

}  // namespace
}  // namespace warpwalk
