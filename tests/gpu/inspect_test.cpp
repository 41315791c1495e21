// The statistics, searches and density pictures that the device computes from a buffer.
#include "gpu/raster/density.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Inspecting);

TEST_P(Inspecting, SummarizesAndSearches) {
  const auto run = run_lab(device(), "bitonic", {}, "4,nan,-2,inf,0.1,4");
  const Column keys = column_of(run->source().view(0, 0), 0);
  const Summary summary = summarize(device(), keys);
  EXPECT_EQ(summary.all, (Interval{-2, INFINITY}));
  EXPECT_EQ(summary.drawable, (Interval{-2, 4}));
  EXPECT_EQ(summary.nans, 1);
  EXPECT_EQ(histogram(device(), keys, {-2, 4}, 3), (std::vector{1U, 1U, 3U}));
  EXPECT_EQ(find_value(device(), keys, 4, 1), 5);
  EXPECT_EQ(find_value(device(), keys, 0.1, 5), 4);
  EXPECT_EQ(find_value(device(), keys, 7, 0), std::nullopt);
  EXPECT_EQ(find_nan(device(), keys, 2), 1);
}

TEST_P(Inspecting, TellsUnwrittenCellsFromZero) {
  const auto run = run_lab(device(), "compact", {{"size", "100"}});
  const Summary summary =
      summarize(device(), column_of(run->source().view(2, run->timeline().find("offsets")), 0));
  EXPECT_EQ(summary.unwritten, 100);
  EXPECT_FALSE(summary.all);
}

TEST_P(Inspecting, FindsChangesInSpaceAndInTime) {
  const auto run = run_lab(device(), "bitonic", {}, "1,2,4,3");
  EXPECT_EQ(find_changed(run->source(), 1, 0, 0), 2);
  EXPECT_EQ(find_changed(run->source(), 2, 0, 0), std::nullopt);
  EXPECT_EQ(find_change_in_time(run->source(), 3, {0, 3}, -1), 1);
  EXPECT_EQ(find_change_in_time(run->source(), 0, {0, 0}, 1), std::nullopt);
}

TEST_P(Inspecting, DrawsSortedKeysAsARisingLine) {
  constexpr int side = 64;
  const auto run = run_lab(device(), "bitonic", {{"size", "16k"}});
  const Column keys = column_of(run->source().view(run->timeline().steps(), 0), 0);
  const std::vector<Colour> pixels =
      draw_density(device(), bin_values(device(), keys, {0, keys.length, side, side}, {0, 100}),
                   side)
          .download();
  for (int x = 0; x < side; ++x) {
    int lit = 0;
    for (int y = 0; y < side; ++y) {
      if (pixels[y * side + x] >> 24 == 0) continue;
      ++lit;
      EXPECT_NEAR(side - 1 - y, x, 3);
    }
    EXPECT_GT(lit, 0);
  }
}

}  // namespace
}  // namespace warpwalk
