// Traces the kernels of kernels/flow.cu, as each compiler has compiled them.
#include "gpu/ptx/trace/launch_trace.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <numeric>
#include <sstream>

#include "gpu/model/data_flow.hpp"
#include "gpu/model/range_set.hpp"
#include "gpu/ptx/trace/shadow.hpp"

namespace warpwalk::ptx {
namespace {

class Flow : public testing::TestWithParam<const char*> {
 protected:
  enum Array : std::uint8_t { in, out };

  void SetUp() override {
    const std::ifstream file(fmt::format("{}/flow.{}.ptx", WARPWALK_TEST_PTX, GetParam()));
    if (!file) GTEST_SKIP() << "This compiler is not installed.";
    std::stringstream text;
    text << file.rdbuf();
    module = std::make_unique<Module>(text.str());
  }

  void observe(const char* name, int grid, int block, int count, const Probe& probe) {
    const int length = std::max(grid * block, 256);
    AddressSpace memory;
    BufferMap buffers;
    std::array<std::uint64_t, 3> arguments = {1ULL << 32, 2ULL << 32,
                                              static_cast<std::uint64_t>(count)};
    for (const int array : {in, out}) {
      cells[array].assign(length, 0);
      memory.add({array, arguments[array], sizeof(int) * length,
                  reinterpret_cast<std::byte*>(cells[array].data())});
      buffers.push_back({array, &ints, arguments[array], length});
    }
    std::iota(cells[in].begin(), cells[in].end(), 0);
    const Kernel kernel = decode_kernel(*module, name, [](const Variable&) { return 0; });
    seen = observe_launch({&kernel, {grid, block}, std::as_bytes(std::span(arguments)), &memory},
                          {}, buffers, probe);
  }

  void follow(const char* name, int block = 32, int count = 0) {
    observe(name, 1, block, count, {.threads = {{0, block}}});
  }

  /// "1 3-5 out0", with no name for the cells of `in`.
  std::string cells_text(ReadSet set) const {
    RangeSet keys;
    for (const ReadBytes read : ReadLister(seen.flow->sets).list({&set, 1}).reads) {
      const std::int64_t key = cell_key(seen.log[read.read].buffer, seen.log[read.read].cell);
      keys.add({key, key + 1});
    }
    std::string text;
    for (const KeyRange range : keys.ranges()) {
      text += fmt::format(" {}{}", range.begin >> 32 == out ? "out" : "", range.begin & 0xFFFFFFFF);
      if (range.end > range.begin + 1) text += fmt::format("-{}", (range.end - 1) & 0xFFFFFFFF);
    }
    return text;
  }

  /// Of the last write to a cell of `out`: "copy 3 by 4", or "from 1 2".
  std::string origin(int cell) const {
    for (auto part = seen.flow->parts.rbegin(); part != seen.flow->parts.rend(); ++part) {
      if (cell_of(seen.log[part->write]) != CellId{out, cell}) continue;
      return (part->is_copy ? "copy" : "from") + cells_text(part->sources) +
             (part->deciders == ReadSets::none ? "" : " by" + cells_text(part->deciders));
    }
    return "not written";
  }

  std::int64_t written_cells() const {
    return std::ranges::count_if(cells[out], [](int value) { return value != 0; });
  }

  BufferInfo ints{"ints", element_type<int>};
  std::unique_ptr<Module> module;
  std::array<std::vector<int>, 2> cells;
  Observation seen;
};

INSTANTIATE_TEST_SUITE_P(Of, Flow, testing::Values("nvcc_debug", "nvcc_optimized", "clang"),
                         [](const auto& test) { return test.param; });

TEST_P(Flow, CallsOnlyARealCopyACopy) {
  follow("reverse");
  EXPECT_EQ(origin(3), "copy 28");
  follow("add_zero");
  EXPECT_EQ(origin(3), "from 0 3");
  follow("unused_read");
  EXPECT_EQ(origin(0), "from 0");
}

TEST_P(Flow, ListsApartWhatChoseAnAddressOrASide) {
  follow("gather");
  EXPECT_EQ(origin(3), "copy 53 by 3");
  follow("scatter");
  EXPECT_EQ(origin(3), "copy 52 by 3");
  follow("choose");
  EXPECT_EQ(origin(3), "copy 103 by 3");
  EXPECT_EQ(origin(4), "copy 54 by 4");
}

TEST_P(Flow, LetsABranchDecideUntilItsJoin) {
  follow("after_join", 32, 7);
  EXPECT_EQ(origin(3), "not written");
  EXPECT_EQ(origin(4), "from by 4");
  EXPECT_EQ(origin(32 + 3), "copy 53");
  EXPECT_EQ(origin(32 + 4), "copy 54");
}

TEST_P(Flow, CountsABranchThatSkippedAnAssignment) {
  follow("largest", 1, 5);
  EXPECT_TRUE(origin(0).starts_with("copy 9 by 0-4")) << origin(0);
  follow("largest", 1, 12);
  EXPECT_TRUE(origin(0).starts_with("copy 11 by 0-1")) << origin(0);
}

TEST_P(Flow, GoesThroughLocalMemoryCallsAndBarriers) {
  follow("through_calls", 1, 3);
  EXPECT_EQ(origin(0), "from 10 20 30");
  follow("across_barriers", 64, 5);
  EXPECT_EQ(origin(40), "from 0-4");
}

TEST_P(Flow, GoesAcrossLanes) {
  follow("shuffle_scan");
  EXPECT_EQ(origin(1), "from 0-1");
  EXPECT_EQ(origin(20), "from 0-20");
  follow("broadcast");
  EXPECT_EQ(origin(20), "copy 7");
  follow("ballot");
  EXPECT_TRUE(origin(0).ends_with(" 0-3")) << origin(0);
  follow("count_at_barrier", 40);
  EXPECT_TRUE(origin(0).ends_with(" 0-39")) << origin(0);
}

TEST_P(Flow, KeepsTheCellsOfOneRegisterApart) {
  follow("wide_copy");
  EXPECT_EQ(origin(4), "copy 6");
  EXPECT_EQ(origin(5), "copy 7");
  follow("vector_swap");
  EXPECT_EQ(origin(4), "copy 7");
  EXPECT_EQ(origin(5), "from 4-5");
  EXPECT_EQ(origin(7), "from");
  follow("upper_half");
  EXPECT_EQ(origin(2), "from 5");
}

TEST_P(Flow, LogsAnAtomicsReadOnlyIfItIsUsed) {
  const auto reads_of_out = [&] {
    return std::ranges::count_if(
        seen.log, [](const Access& access) { return access.reads() && access.buffer == out; });
  };
  follow("ticket");
  EXPECT_EQ(origin(5), "copy out0");
  EXPECT_EQ(origin(0), "from 31");
  EXPECT_EQ(reads_of_out(), 32);
  follow("tally");
  EXPECT_EQ(reads_of_out(), 0);
}

TEST_P(Flow, SearchesFewBlocksForACell) {
  constexpr int threads = 1 << 22;
  const auto find = [&](const char* name, int cell) {
    observe(name, threads / 256, 256, threads,
            {.cells = {{cell_key(out, cell), cell_key(out, cell + 1)}},
             .writes_only = true,
             .search = Probe::Search::until_written});
    EXPECT_FALSE(seen.flow->needs_whole_search);
    EXPECT_FALSE(seen.flow->is_exhaustive);
    return seen.log.size() == 1 ? seen.log[0].block * 256 + seen.log[0].thread : 0;
  };
  EXPECT_EQ(find("increment", 3'000'000), 3'000'000);
  EXPECT_EQ(written_cells(), 256);
  EXPECT_EQ(find("mirror", threads / 2 + 5000), threads / 2 - 5001);
  EXPECT_LT(written_cells(), 50'000);
}

TEST_P(Flow, AsksForTheWholeLaunchIfBlocksCommunicate) {
  Probe probe{.threads = {{3 * 32, 4 * 32}}, .search = Probe::Search::nearby};
  observe("chain", 1 << 17, 32, 0, probe);
  EXPECT_TRUE(seen.flow->needs_whole_search);
  probe.search = Probe::Search::whole;
  observe("chain", 1 << 10, 32, 0, probe);
  ASSERT_EQ(seen.log.size(), 2);
  EXPECT_EQ(seen.flow->details[0].bits, 3);
  EXPECT_TRUE(seen.flow->details[0].follows_other_block);
}

TEST_P(Flow, SaysThatItsLogIsFull) {
  observe("across_barriers", 1, 32, 200, {.threads = {{0, 32}}, .capacity = 100});
  EXPECT_LT(seen.log.size(), 200);
  EXPECT_GT(seen.accesses, seen.log.size());
}

TEST(ShadowOrigins, AByteSetCrossesItsPages) {
  ByteSet set;
  set.add(8190, 4);
  EXPECT_TRUE(set.has_any(8187, 4));
  EXPECT_TRUE(set.has_any(8193, 1));
  EXPECT_FALSE(set.has_any(8186, 4));
  EXPECT_FALSE(set.has_any(8194, 8));
}

TEST(ShadowOrigins, LocalMemoryKeepsLanesAndBytesApart) {
  LocalOrigins local;
  EXPECT_TRUE(local.get(local_base + 3, 5).origin.is_empty());
  local.set(local_base + 3, 5, {{7}, 9});
  // This word takes the same place among the recent ones.
  local.set(local_base + 515, 5, {{8}});
  EXPECT_EQ(local.get(local_base + 3, 5).origin.sources, 7);
  EXPECT_EQ(local.get(local_base + 3, 5).deciders, 9);
  EXPECT_EQ(local.get(local_base + 515, 5).origin.sources, 8);
  EXPECT_TRUE(local.get(local_base + 3, 4).origin.is_empty());
  EXPECT_TRUE(local.get(local_base + 2, 5).origin.is_empty());
}

TEST(RangeSets, JoinAndSplit) {
  RangeSet set({{5, 8}, {1, 3}, {3, 4}, {10, 12}, {7, 10}});
  EXPECT_EQ(set.ranges(), (std::vector<KeyRange>{{1, 4}, {5, 12}}));
  set.remove({2, 6});
  set.remove({8, 9});
  EXPECT_EQ(set.within({0, 11}), (std::vector<KeyRange>{{1, 2}, {6, 8}, {9, 11}}));
  EXPECT_EQ(set.count(), 6);
  EXPECT_TRUE(set.contains(7) && !set.contains(8));
}

}  // namespace
}  // namespace warpwalk::ptx
