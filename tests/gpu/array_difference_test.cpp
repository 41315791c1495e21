// The 16-bit floats, the comparison of two arrays, and the picture of their difference.
#include "gpu/analysis/array_difference.hpp"

#include "gpu/analysis/statistics.hpp"
#include "gpu/raster/difference_map.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

template <class T>
HostArray array_of(const std::vector<T>& values, std::vector<std::int64_t> shape = {}) {
  HostArray array{element_type<T>, shape.empty() ? std::vector{std::ssize(values)} : shape};
  array.take_bytes({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
  return array;
}

ArrayDifference difference_of(HostArray actual, HostArray expected, double tolerance = 0) {
  Progress progress;
  return compare_arrays(std::move(actual), std::move(expected), {tolerance, tolerance}, progress);
}

template <class Short>
void expect_each_rounds_to_nearest() {
  const auto with_bits = [](unsigned bits) {
    Short number{};
    number.bits = static_cast<std::uint16_t>(bits);
    return static_cast<double>(number);
  };
  for (unsigned bits = 0; bits + 1 < Short::infinity; ++bits) {
    const double middle = (with_bits(bits) + with_bits(bits + 1)) / 2;
    ASSERT_EQ(Short(-with_bits(bits)).bits, 0x8000 + bits);
    ASSERT_EQ(Short(middle).bits, bits + bits % 2);
    ASSERT_EQ(Short(std::nextafter(middle, 0)).bits, bits);
    ASSERT_EQ(Short(std::nextafter(middle, INFINITY)).bits, bits + 1);
  }
  EXPECT_EQ(static_cast<float>(Short(1e300)), INFINITY);
  EXPECT_TRUE(std::isnan(static_cast<float>(Short(NAN))));
}

TEST(ShortFloats, RoundOnceToTheNearest) {
  expect_each_rounds_to_nearest<Half>();
  expect_each_rounds_to_nearest<BFloat16>();
  EXPECT_EQ(Half(1.0).bits, 0x3C00);
  EXPECT_EQ(Half(65519.0).bits, 0x7BFF);
  EXPECT_EQ(Half(65520.0).bits, 0x7C00);
  EXPECT_EQ(Half(0x1p-24).bits, 1);
  EXPECT_EQ(BFloat16(-2.5).bits, 0xC020);
}

ON_EACH_DEVICE(ShortFloatBuffers);

TEST_P(ShortFloatBuffers, AreSummarizedAndSearched) {
  const Memory memory = Memory::holding(
      device(), std::vector{Half(0.1), Half(-3.0), Half(NAN), Half(INFINITY), Half(1000.0)});
  const Column column{memory.data(), 2, 5, Scalar::f16, true};
  const Summary summary = summarize(device(), column);
  EXPECT_EQ(summary.drawable, (Interval{-3, 1000}));
  EXPECT_EQ(summary.nans, 1);
  EXPECT_EQ(find_value(device(), column, 0.1, 2), 0);
}

TEST(ArrayDifferences, AreRelativeAboveOneAndAbsoluteBelow) {
  const ArrayDifference found = difference_of(array_of<float>({0.0625F, 0.25F, 1100, 3000, 7}),
                                              array_of<double>({0, 0, 1000, 1000, 7}), 0.1);
  EXPECT_EQ(std::pair(found.wrong, found.tolerated), std::pair(2, 2));
  EXPECT_EQ(found.first->cell, 1);
  EXPECT_EQ(std::tuple(found.worst->cell, found.worst->value, found.worst->error),
            std::tuple(3, "3000", 2.0));
}

TEST(ArrayDifferences, NeverTolerateANumberForNanOrInfinity) {
  const ArrayDifference found =
      difference_of(array_of<float>({NAN, INFINITY, -0.0F, 1e30F, NAN, INFINITY, 1}),
                    array_of<float>({-NAN, INFINITY, 0, 0, 1, -INFINITY, INFINITY}), 1e20);
  EXPECT_EQ(std::tuple(found.wrong, found.not_finite, found.first->cell, found.worst->cell),
            std::tuple(4, 3, 3, 4));
}

TEST(ArrayDifferences, KeepEveryDigitOfLongIntegers) {
  const ArrayDifference found =
      difference_of(array_of<std::int64_t>({INT64_MAX, INT64_MAX, -1}),
                    array_of<std::uint64_t>({INT64_MAX, INT64_MAX - 1, UINT64_MAX}));
  EXPECT_EQ(found.wrong, 2);
  EXPECT_EQ(found.first->expected, "9223372036854775806");
}

TEST(ArrayDifferences, AllowMergedSidesButNotExchangedOnes) {
  const std::vector<float> zeros(24);
  const auto mismatch = [&](const HostArray& actual, std::vector<std::int64_t> expected) {
    return difference_of(actual, array_of(zeros, std::move(expected))).mismatch;
  };
  EXPECT_EQ(mismatch(array_of(zeros, {2, 3, 4}), {24}), "");
  EXPECT_EQ(mismatch(array_of(zeros, {2, 3, 4}), {1, 6, 4}), "");
  EXPECT_EQ(mismatch(array_of(zeros, {4, 6}), {6, 4}), "has the shape 4 × 6 instead of 6 × 4");
  struct Triple {
    float x, y, z;
  };
  EXPECT_EQ(mismatch(array_of(std::vector<Triple>(8)), {8, 3}), "");
  EXPECT_EQ(mismatch(array_of(std::vector<Triple>(8)), {3, 8}),
            "has the shape 8 × 3 instead of 3 × 8");
  EXPECT_EQ(mismatch(array_of(std::vector<float>(25)), {24}), "has 25 cells instead of 24");
  EXPECT_EQ(mismatch(array_of(std::vector<float>()), {24}), "has 0 cells instead of 24");
}

TEST(ArrayDifferences, TakeTheirRowsFromTheExpectedArray) {
  std::vector<int> values(100 * 100);
  const HostArray expected = array_of(values, {100, 100});
  std::fill_n(values.begin() + 8100, 100, 1);  // This row lies in two of the blocks.
  const ArrayDifference found = difference_of(array_of(values), expected);
  EXPECT_EQ(found.wrong, 100);
  EXPECT_EQ(found.only_row, 81);
  EXPECT_FALSE(found.only_column);
}

TEST(DifferenceMaps, ShowOneWrongCellAmongMillionsWhereItIs) {
  for (const std::int64_t columns : {3, 2500}) {
    const std::int64_t rows = 3'000'000 / columns;
    std::vector<std::uint8_t> severities(rows * columns, severity::tolerated);
    severities[rows * 3 / 4 * columns + columns / 2] = severity::not_finite;
    const DifferenceMap map(severities, {rows, columns});
    std::vector<Colour> colours(256, 1);
    colours[severity::not_finite] = 2;
    const std::vector<Colour> pixels =
        map.draw(*device_of(Backend::cpu), {0, static_cast<double>(columns) / 60, 60},
                 {0, static_cast<double>(rows) / 80, 80}, colours)
            .download();
    EXPECT_EQ(pixels[60 * 60 + 30], 2U);
    EXPECT_LE(std::ranges::count(pixels, 2U), 100);
    EXPECT_EQ(std::ranges::count(pixels, 0U), 0);
  }
}

}  // namespace
}  // namespace warpwalk
