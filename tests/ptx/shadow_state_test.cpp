// Compares the checker's compact structures with plain ones, under random operations.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <vector>

#include "gpu/ptx/check/clock.hpp"
#include "gpu/ptx/check/device_memory.hpp"

namespace warpwalk::ptx::check {
namespace {

TEST(Clocks, JoinAsMapsDo) {
  std::mt19937 random(1);
  ClockMaker maker;
  std::vector<Clock> clocks(8);
  std::vector<std::map<std::uint64_t, std::uint32_t>> maps(clocks.size());
  const auto key_of = [](std::uint64_t number) { return number * number * number << number % 20; };
  for (int round = 0; round < 2000; ++round) {
    const std::size_t to = random() % clocks.size();
    const std::size_t from = random() % clocks.size();
    if (round % 8 == 0) {
      maker.join(clocks[to], clocks[from]);
      for (const auto& [key, time] : maps[from]) maps[to][key] = std::max(maps[to][key], time);
    } else {
      const std::uint64_t key = key_of(random() % 100);
      const std::uint32_t time = random() % (round + 1);
      maker.raise(clocks[to], key, time);
      maps[to][key] = std::max(maps[to][key], time);
    }
    for (int number = 0; number < 100; ++number)
      ASSERT_EQ(time_in(clocks[to], key_of(number)), maps[to][key_of(number)]);
  }
  clocks.clear();
  EXPECT_EQ(maker.live_nodes(), 0);
}

TEST(Clocks, CostOnlyTheirDifferenceToJoin) {
  ClockMaker maker;
  Clock large;
  for (int key = 0; key < 1 << 14; ++key) maker.raise(large, key, 1);
  Clock changed = large;
  maker.raise(changed, 77, 2);
  const std::int64_t before = maker.steps();
  maker.join(large, changed);
  EXPECT_EQ(time_in(large, 77), 2);
  EXPECT_LE(maker.steps() - before, 15);
}

TEST(WrittenBytes, AgreeWithAFlagForEachByte) {
  std::mt19937 random(2);
  for (const int size : {1, 63, 64, 65, 300}) {
    WrittenBytes bytes(size, false);
    std::vector<char> written(size, 0);
    for (int round = 0; round < 500; ++round) {
      const int to = random() % size;
      const int from = random() % size;
      const int count = random() % (size - std::max(to, from) + 1);
      if (round % 3 == 0) {
        bytes.copy(to, bytes, from, count);
        std::copy_n(std::vector(written).begin() + from, count, written.begin() + to);
      } else {
        const bool state = random() % 2 == 0;
        bytes.fill(to, count, state);
        std::fill_n(written.begin() + to, count, state);
      }
      for (int at = 0; at < size; ++at) ASSERT_EQ(bytes.unwritten(at, 1) == 0, written[at] != 0);
      for (const bool state : {false, true}) {
        ASSERT_EQ(bytes.find(from, size, state),
                  std::find(written.begin() + from, written.end(), state) - written.begin());
      }
      ASSERT_EQ(bytes.is_all_written(), std::ranges::count(written, 0) == 0);
    }
  }
}

}  // namespace
}  // namespace warpwalk::ptx::check
