// Spans, shared memory, barriers, warps and atomics mean the same on both devices.
#include "gpu/base/format.hpp"
#include "gpu/device/cpu/block.hpp"
#include "tests/support/kernels.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Runtime);

TEST_P(Runtime, OutOfBoundsReadsZeroAndWritesNothing) {
  const auto run = run_kernel(device(), 4, {{"kernel", "stray"}});
  EXPECT_EQ(values_of<int>(*run, "output"), (std::vector{100, 100, 101, 102}));
  EXPECT_EQ(values_of<int>(*run, "input"), (std::vector{0, 1, 2, 3}));
}

TEST_P(Runtime, ABarrierIsAStepAtWhichSharedMemoryIsVisible) {
  const auto run = run_kernel(device(), 8, {{"kernel", "reverse"}});
  ASSERT_EQ(run->timeline().steps(), 2);
  EXPECT_EQ(run->timeline().stages[0].name, "reverse");
  EXPECT_EQ(values_of<int>(*run, "tile", 1), (std::vector{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_TRUE(run->read(1, run->timeline().find("output"), 0, 1)[0].is_unwritten());
  EXPECT_EQ(values_of<int>(*run, "output"), (std::vector{3, 2, 1, 0, 7, 6, 5, 4}));
  EXPECT_TRUE(values_of<int>(*run, "tile").empty());
}

TEST_P(Runtime, ALaunchHasAnyNumberOfSharedArrays) {
  const auto run = run_kernel(device(), 4, {{"kernel", "many arrays"}});
  EXPECT_EQ(values_of<int>(*run, "a", 1), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(values_of<int>(*run, "j", 1), (std::vector{9, 10, 11, 12}));
}

TEST_P(Runtime, TheBusiestBlockSetsTheSteps) {
  const auto run = run_kernel(device(), 3, {{"kernel", "uneven"}});
  EXPECT_EQ(run->timeline().steps(), 4);
  EXPECT_EQ(values_of<int>(*run, "output", 2), (std::vector{1, 2, 2}));
  EXPECT_EQ(values_of<int>(*run, "output"), (std::vector{1, 2, 3}));
}

TEST_P(Runtime, ShufflesAndBallotsStayWithinAWarp) {
  const std::vector<int> output =
      values_of<int>(*run_kernel(device(), 64, {{"kernel", "lanes"}}), "output");
  for (int t = 0; t < 64; ++t) {
    const int up = t % 32 == 0 ? t : t - 1;
    const int down = t % 32 >= 30 ? t : t + 2;
    EXPECT_EQ(output[t], up + 100 * down + 10'000 * (t ^ 4) + 11'000'000) << "thread " << t;
  }
}

TEST_P(Runtime, AtomicsLoseNothing) {
  std::vector<int> output =
      values_of<int>(*run_kernel(device(), 32768, {{"kernel", "atomics"}}), "output");
  output.resize(3);
  EXPECT_EQ(output, (std::vector{32767 * 16384, 32767, -32767}));
}

TEST_P(Runtime, ABlockThatIsTooLargeIsRefused) {
  EXPECT_PRED2(mentions, error_of([&] {
                 run_kernel(device(), 1, {{"kernel", "oversized"}});
               }),
               "1 to 1,024");
}

TEST_P(Runtime, SortsPairsStablyByTheirLowBits) {
  constexpr int count = 140'001;
  for (const int bits : {9, 43}) {
    std::vector<std::uint64_t> keys(count);
    std::vector<int> wanted(count);
    for (int at = 0; at < count; ++at) {
      keys[at] = at * 0x9E3779B97F4A7C15ULL >> 7 & 0xF0F00000F1DULL;
      wanted[at] = at;
    }
    const Memory held = Memory::holding(device(), keys);
    const Memory values = Memory::holding(device(), wanted);
    device().sort_pairs(held.data<std::uint64_t>(), values.data<int>(), count, bits);
    std::stable_sort(wanted.begin(), wanted.end(), [&, low = keys.data()](int a, int b) {
      return low[a] << (64 - bits) < low[b] << (64 - bits);
    });
    EXPECT_TRUE(values.download<int>(count) == wanted) << bits;
  }
}

TEST(CpuLaunch, IsCancelledBetweenTheBarriersOfOneBlock) {
  struct CancellingProgress : Progress {
    bool cancelled() const override { return ++checks > 5; }
    mutable int checks = 0;
  } progress;
  const cpu::ThreadLoop loop = [](void** arguments) {
    for (;;) {
      cpu::start_thread();
      for (int round = 0; round < 100; ++round) {
        ++*static_cast<int*>(arguments[0]);
        cpu::wait_at_barrier(1, "");
      }
    }
  };
  int rounds = 0;
  void* arguments[] = {&rounds};
  const Launch launch{reinterpret_cast<const void*>(loop), 1, 64, arguments};
  EXPECT_THROW(device_of(Backend::cpu)->launch(launch, progress), Cancelled);
  EXPECT_EQ(std::exchange(rounds, 0), 6 * 64);
  device_of(Backend::cpu)->launch(launch, Progress());
  EXPECT_EQ(rounds, 100 * 64);
}

TEST(CpuLaunch, RunsEachThreadOnceWhetherOrNotTheBlockBeforeItWaited) {
  constexpr int threads = 40;
  constexpr int blocks = 60;
  // All of a block's threads wait, or none, or the even ones.
  static constexpr auto waits = [](int cell) {
    const int kind = cell / threads / 2 % 3;
    return kind == 0 || (kind == 2 && cell % 2 == 0);
  };
  const cpu::ThreadLoop loop = [](void** arguments) {
    for (;;) {
      cpu::start_thread();
      const int cell = static_cast<int>(cpu::running.number) * threads + cpu::running.thread.number;
      double sum = cell;
      for (int round = 0; waits(cell) && round < 3; ++round) {
        cpu::wait_at_barrier(1, "");
        sum += 0.5 * cpu::running.thread.index.x;
      }
      static_cast<double*>(arguments[0])[cell] += sum;
    }
  };
  std::vector<double> wanted(std::size_t{blocks} * threads);
  for (int cell = 0; cell < std::ssize(wanted); ++cell)
    wanted[cell] = cell + (waits(cell) ? 1.5 * (cell % threads) : 0);
  using Kind = ThreadOrder::Kind;
  for (const Kind kind : {Kind::forwards, Kind::backwards, Kind::shuffled}) {
    std::vector<double> sums(wanted.size());
    void* arguments[] = {sums.data()};
    Launch launch{reinterpret_cast<const void*>(loop), blocks, threads, arguments};
    launch.order.kind = kind;
    device_of(Backend::cpu)->launch(launch, Progress());
    EXPECT_EQ(sums, wanted) << static_cast<int>(kind);
  }
}

TEST(Numbers, SizesCanBeSpeltInFourWays) {
  EXPECT_EQ(parse_count("1000"), 1000);
  EXPECT_EQ(parse_count("4k"), 4096);
  EXPECT_EQ(parse_count("16M"), 1 << 24);
  EXPECT_EQ(parse_count("2^24"), 1 << 24);
  EXPECT_EQ(parse_count("4kk"), std::nullopt);
}

TEST(Numbers, AreWrittenForPeople) {
  EXPECT_EQ(format_count(-1048576), "-1,048,576");
  EXPECT_EQ(format_power(1 << 20), "2²⁰");
  EXPECT_EQ(format_short(15'000'000, 5), "1.5e7");
  EXPECT_EQ(format_short(0.123456, 5), "0.123");
  const Value one = to_scalar(1, Scalar::f32).value();
  EXPECT_FALSE(one.is_unwritten());
  EXPECT_TRUE(Value().is_unwritten());
  EXPECT_EQ(one.text(element_type<float>.fields[0], Notation::hex), "0x3F800000");
  EXPECT_EQ(one.text(element_type<float>.fields[0], Notation::bits),
            "00111111100000000000000000000000");
}

}  // namespace
}  // namespace warpwalk
