// Control flow, memory, barriers and faults, on kernels that are written in PTX.
#include "gpu/ptx/interpreter.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstring>
#include <numeric>

#include "gpu/base/error.hpp"

namespace warpwalk::ptx {
namespace {

using Words = std::vector<std::uint32_t>;

/// A kernel with one buffer of words. Its body starts with the buffer in %base, the thread's number
/// in %t, the block's in %b, the grid-wide one in %i, and the address of word %i in %own.
class TextKernel {
 public:
  static constexpr std::uint64_t buffer_address = 0x7000000000;

  explicit TextKernel(std::string_view body, std::string_view before = "")
      : module_(fmt::format(R"(.version 7.0
.target sm_80
.address_size 64
.file 1 "/home/a.cu"
{}
.entry k(.param .u64 p) {{
  .reg .pred %p<9>; .reg .b32 %r<20>, %t, %b, %i; .reg .b64 %d<9>, %base, %own;
  ld.param.u64 %base, [p]; mov.u32 %t, %tid.x; mov.u32 %b, %ctaid.x;
  mad.lo.u32 %i, %b, %ntid.x, %t; mad.wide.u32 %own, %i, 4, %base;
  {}
}})",
                            before, body)),
        kernel_(decode_kernel(module_, "k", [this](const Variable& one) { return place(one); })) {}

  LaunchResult launch(const LaunchShape& shape, const RunOptions& options = {}) {
    memory_.add({0, buffer_address, words.size() * 4, reinterpret_cast<std::byte*>(words.data())});
    memory_.add({1, 2 * buffer_address, heap_.size(), heap_.data()});
    return run({&kernel_, shape, std::as_bytes(std::span(&buffer_address, 1)), &memory_,
                2 * buffer_address},
               options);
  }

  /// The first `count` words after a launch with no fault.
  Words result(const LaunchShape& shape, int count) {
    const LaunchResult done = launch(shape);
    EXPECT_FALSE(done.fault) << done.fault->message;
    return {words.begin(), words.begin() + count};
  }

  Fault fault(const LaunchShape& shape = {1, 32}) { return launch(shape).fault.value(); }

  Words words = Words(1024);

 private:
  std::uint64_t place(const Variable& variable) {
    const std::uint64_t address = (3 + variables_.size()) * buffer_address;
    std::byte* bytes = variables_.emplace_back(variable.size).data();
    module_.initialize(variable, {}, bytes);
    memory_.add({1 + static_cast<int>(variables_.size()), address, variable.size, bytes});
    return address;
  }

  Module module_;
  AddressSpace memory_;
  std::vector<std::vector<std::byte>> variables_;
  std::vector<std::byte> heap_ = std::vector<std::byte>(4096);
  Kernel kernel_;
};

TEST(Interpreter, LanesPartAtABranchAndMeetAgain) {
  TextKernel kernel(R"(
    and.b32 %r1, %t, 1; setp.eq.u32 %p1, %r1, 0; @%p1 bra even;
    activemask.b32 %r2; bra after;
    even: activemask.b32 %r2;
    after: activemask.b32 %r3; st.u32 [%own], %r2; st.u32 [%own+16], %r3;)");
  EXPECT_EQ(kernel.result({1, 4}, 8), (Words{5, 10, 5, 10, 15, 15, 15, 15}));
}

TEST(Interpreter, RecursionAndFunctionPointersKeepEachLanesFrames) {
  TextKernel kernel(R"(
    setp.eq.u32 %p1, %t, 3; mov.u64 %d1, sum; @%p1 mov.u64 %d1, negate;
    { .param .b32 a; .param .b32 r; st.param.b32 [a], %t;
      shape: .callprototype (.param .b32 _) _ (.param .b32 _);
      call (r), %d1, (a), shape; ld.param.b32 %r1, [r]; }
    st.u32 [%own], %r1;)",
                    R"(
    .func (.param .b32 out) negate(.param .b32 n) {
      .reg .b64 %w; ld.param.s32 %w, [n]; neg.s64 %w, %w; st.param.b32 [out], %w; ret; }
    .func (.param .b32 out) sum(.param .b32 n) {
      .reg .b32 %n, %m; .reg .pred %p; ld.param.b32 %n, [n]; st.param.b32 [out], 0;
      setp.eq.u32 %p, %n, 0; @%p ret; sub.u32 %m, %n, 1;
      { .param .b32 a; .param .b32 r; st.param.b32 [a], %m; call (r), sum, (a);
        ld.param.b32 %m, [r]; }
      add.u32 %m, %m, %n; st.param.b32 [out], %m; ret; })");
  EXPECT_EQ(kernel.result({1, 6}, 6), (Words{0, 1, 3, -3U, 10, 15}));
}

TEST(Interpreter, ATableOfBranchesSendsEachLaneItsOwnWay) {
  TextKernel kernel(R"(
    table: .branchtargets one, two; and.b32 %r1, %t, 1; brx.idx %r1, table;
    one: mov.u32 %r2, 7; bra end; two: mov.u32 %r2, 9;
    end: activemask.b32 %r3; add.u32 %r2, %r2, %r3; st.u32 [%own], %r2;)");
  EXPECT_EQ(kernel.result({1, 3}, 3), (Words{14, 16, 14}));
}

TEST(Interpreter, LocalBytesAndVectorsKeepTheirPlaces) {
  TextKernel kernel(R"(
    .local .align 16 .b8 depot[16]; mov.u64 %d1, depot; cvta.local.u64 %d1, %d1;
    st.v4.u32 [%d1], {0, 0, 0, 0}; cvt.u64.u32 %d2, %t; mad.lo.u64 %d2, %d2, 5, %d1;
    st.u8 [%d2], 255; ld.s8 %r5, [%d2]; ld.local.v2.u32 {%r1, %r2}, [depot];
    add.u32 %r1, %r1, %r2; st.u32 [%own], %r1; st.u32 [%own+12], %r5;)");
  EXPECT_EQ(kernel.result({1, 3}, 4), (Words{0xFF, 0xFF00, 0, -1U}));
}

constexpr const char* reverse_through_shared = R"(
  .shared .align 4 .b8 unused[20]; mov.u32 %r9, unused;
  setp.ge.u32 %p1, %t, 40; @%p1 bra end;
  mov.u32 %r1, tile; mad.lo.u32 %r2, %t, 4, %r1; st.shared.u32 [%r2], %i;
  .loc 1 7 0
  bar.sync 0;
  mad.lo.u32 %r2, %t, -4, %r1; ld.shared.u32 %r3, [%r2+156]; st.u32 [%own], %r3;
  end: ret;)";

TEST(Interpreter, ABarrierDoesNotWaitForThreadsThatReturn) {
  TextKernel kernel(reverse_through_shared, ".extern .shared .align 16 .b8 tile[];");
  const LaunchResult done = kernel.launch({2, 96, 160});
  EXPECT_EQ(done.barriers, (std::vector<Place>{{file_id("/home/a.cu"), 7}}));
  EXPECT_EQ(kernel.words[0], 39U);
  EXPECT_EQ(kernel.words[96 + 39], 96U);
  EXPECT_EQ(done.uses.at(0).written_end, 4U * (96 + 40));
}

TEST(Interpreter, StoppingAtABarrierGivesEachBlocksSharedMemory) {
  TextKernel kernel(reverse_through_shared, ".extern .shared .align 16 .b8 tile[];");
  Words firsts;
  kernel.launch({3, 64, 160}, {.blocks = {{1, 3}},
                               .stop_at_barrier = 1,
                               .save_shared = [&](std::int64_t, std::span<const std::byte> bytes) {
                                 std::memcpy(&firsts.emplace_back(), &bytes[32], 4);
                               }});
  EXPECT_EQ(firsts, (Words{64, 128}));
  EXPECT_EQ(kernel.words, Words(1024));
}

TEST(Interpreter, NumberedBarriersCountWarps) {
  TextKernel kernel(R"(
    setp.ge.u32 %p1, %t, 64; @%p1 bra count;
    setp.ge.u32 %p1, %t, 32; @%p1 bra produce;
    bar.sync 1, 64; ld.u32 %r1, [%own+128]; st.u32 [%own], %r1; bra count;
    produce: st.u32 [%own], %t; bar.arrive 1, 64;
    count: setp.lt.u32 %p2, %t, 70; bar.red.popc.u32 %r2, 0, %p2; st.u32 [%base+4], %r2;)");
  EXPECT_EQ(kernel.result({1, 96}, 3), (Words{32, 70, 34}));
}

TEST(Interpreter, ABarrierInMemoryGoesThroughItsPhases) {
  TextKernel kernel(R"(
    .shared .align 8 .b64 gate; setp.eq.u32 %p1, %t, 0;
    @%p1 mbarrier.init.shared.b64 [gate], 64; bar.sync 0; mov.u32 %r1, 0;
    round: red.add.u32 [%base], 1; mbarrier.arrive.shared.b64 %d1, [gate];
    wait: mbarrier.test_wait.shared.b64 %p2, [gate], %d1; @!%p2 bra wait;
    ld.volatile.u32 %r2, [%base]; add.u32 %r1, %r1, 1; mad.wide.u32 %d2, %r1, 4, %base;
    neg.s32 %r2, %r2; red.max.u32 [%d2], %r2; setp.lt.u32 %p3, %r1, 3; @%p3 bra round;)");
  const Words least_seen = kernel.result({1, 64}, 4);
  EXPECT_EQ(least_seen, (Words{192, -64U, -128U, -192U}));
}

TEST(Interpreter, AnAsynchronousCopyPadsWithZeros) {
  TextKernel kernel(R"(
    .shared .align 16 .b8 tile[16]; cp.async.ca.shared.global [tile], [%base], 16;
    mov.u32 %r1, 5; cp.async.ca.shared.global [tile], [%base], 8, %r1; cp.async.wait_all;
    ld.shared.v4.u32 {%r1, %r2, %r3, %r4}, [tile]; st.v4.u32 [%base], {%r1, %r2, %r3, %r4};)");
  kernel.words.assign(4, 0x11223344);
  EXPECT_EQ(kernel.result({1, 1}, 3), (Words{0x11223344, 0x44, 0x11223344}));
}

TEST(Interpreter, AShuffleGathersLanesFromBothSidesOfABranch) {
  TextKernel kernel(R"(
    setp.lt.u32 %p1, %t, 2; @%p1 bra low;
    add.u32 %r1, %t, 100; shfl.sync.bfly.b32 %r2, %r1, 2, 31, 15; bra end;
    low: shfl.sync.bfly.b32 %r2, %t, 2, 31, 15;
    end: redux.sync.add.u32 %r3, %r2, 15; st.u32 [%own], %r2; st.u32 [%base+16], %r3;)");
  EXPECT_EQ(kernel.result({1, 4}, 5), (Words{102, 103, 0, 1, 206}));
}

TEST(Interpreter, LanesThatSpinOnALockLetItsHolderGoOn) {
  TextKernel kernel(R"(
    take: atom.cas.b32 %r1, [%base], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra take;
    ld.u32 %r2, [%base+4]; add.u32 %r2, %r2, 1; st.u32 [%base+4], %r2;
    atom.exch.b32 %r1, [%base], 0;)");
  EXPECT_EQ(kernel.result({3, 70}, 2), (Words{0, 210}));
}

TEST(Interpreter, ABlockMayWaitForALaterOne) {
  for (const char* load : {"ld.volatile.u32", "ld.u32"}) {
    TextKernel kernel(fmt::format(R"(
      setp.eq.u32 %p1, %b, 4; mov.u32 %r1, 0; @%p1 bra give;
      wait: {} %r1, [%own+4]; setp.eq.u32 %p1, %r1, 0; @%p1 bra wait;
      give: add.u32 %r1, %r1, 1; st.u32 [%own], %r1;)",
                                  load));
    EXPECT_EQ(kernel.result({5, 1}, 5), (Words{5, 4, 3, 2, 1})) << load;
  }
}

TEST(Interpreter, AWaitThatCannotEndIsAHangAndALongLoopIsNot) {
  const Fault spin = TextKernel(
                         ".loc 1 9 0\n wait: ld.volatile.u32 %r1, [%own];"
                         "setp.eq.u32 %p1, %r1, 0; @%p1 bra wait;")
                         .fault({2, 40});
  EXPECT_EQ(spin.kind, Fault::Kind::hang);
  EXPECT_EQ(spin.place.line, 9);
  EXPECT_EQ(TextKernel("again: bra again;").fault().kind, Fault::Kind::hang);
  EXPECT_EQ(TextKernel("shr.u32 %r1, %t, 5; bar.sync %r1;").fault({1, 64}).kind, Fault::Kind::hang);

  TextKernel counts(
      "mov.u32 %r1, 0; more: ld.volatile.u32 %r2, [%own]; add.u32 %r1, %r1, 1;"
      "setp.lt.u32 %p1, %r1, 300000; @%p1 bra more; st.u32 [%own], %r1;");
  EXPECT_EQ(counts.result({1, 1}, 1), Words{300000});
  EXPECT_EQ(counts.launch({1, 1}, {.most_warp_instructions = 1000}).fault.value().kind,
            Fault::Kind::stopped);
}

TEST(Interpreter, ManyCoresGiveTheResultOfOneEvenWithRacesBetweenBlocks) {
  constexpr int blocks = 4000;
  const std::string work =
      "mov.u32 %r1, 0; spin: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 30;"
      "@%p1 bra spin;";
  const auto check = [&](const std::string& ending) {
    TextKernel one(work + ending);
    TextKernel many(work + ending);
    one.words.resize(blocks + 1, 3);
    many.words = one.words;
    const LaunchResult alone = one.launch({blocks, 1}, {.cores = 1});
    const LaunchResult spread = many.launch({blocks, 1}, {.cores = 4});
    EXPECT_EQ(one.words, many.words) << ending;
    EXPECT_EQ(alone.thread_instructions, spread.thread_instructions) << ending;
    EXPECT_EQ(alone.uses.at(0).written_end, spread.uses.at(0).written_end) << ending;
  };
  check("ld.u32 %r2, [%own]; mad.lo.u32 %r2, %r2, 3, %i; st.u32 [%own], %r2;");
  check("ld.u32 %r2, [%own]; mad.lo.u32 %r2, %r2, 3, %i; st.u32 [%own+4], %r2;");
  check(
      "setp.lt.u32 %p2, %b, 2000; @%p2 st.u32 [%own], 1; @%p2 ret;"
      "atom.add.u32 %r2, [%base], 1; st.u32 [%own], %r2;");
}

TEST(Interpreter, AnAddressNeverLeavesTheLaunchsMemory) {
  TextKernel near("ld.u32 %r1, [%own+4092]; st.u32 [%own+4096], 5; st.u32 [%own], %r1;");
  near.words.assign(1024, 9);
  EXPECT_EQ(near.result({1, 3}, 3), (Words{9, 0, 0}));
  const int host = 0;
  const std::string of_host = fmt::format("st.u32 [{}], 1;", static_cast<const void*>(&host));
  const std::vector<std::pair<std::string, Fault::Kind>> cases = {
      {of_host, Fault::Kind::illegal_address},
      {"ld.u32 %r1, [0];", Fault::Kind::illegal_address},
      {"st.shared.u32 [0x7000000], 1;", Fault::Kind::illegal_address},
      {"st.local.u32 [0x7000000], 1;", Fault::Kind::illegal_address},
      {"ld.v2.u32 {%r1, %r2}, [%own];", Fault::Kind::misaligned},
      {"call %base;", Fault::Kind::illegal_address},
      {"call endless;", Fault::Kind::stack_overflow},
      {"trap;", Fault::Kind::trap}};
  for (const auto& [body, kind] : cases)
    EXPECT_EQ(TextKernel(body, ".func endless() { call endless; }").fault().kind, kind) << body;
}

TEST(Interpreter, AMissingFeatureIsNamedOnlyIfItIsReached) {
  TextKernel kernel(R"(setp.lt.u32 %p1, %t, 32; @%p1 ret;
    .loc 1 12 0
    tex.2d.v4.f32.s32 {%r1, %r2, %r3, %r4}, [%base, {%t, %b}];)");
  EXPECT_FALSE(kernel.launch({1, 32}).fault);
  const Fault fault = kernel.fault({1, 33});
  EXPECT_NE(fault.message.find("Thread 32 needs textures"), std::string::npos) << fault.message;
  EXPECT_EQ(fault.place.line, 12);
}

TEST(Interpreter, PrintsAndAllocates) {
  std::string letters;
  for (const char letter : std::string("%03d|%-4.1f|%s%n%%\n"))
    letters += fmt::format("{},", +letter);
  TextKernel kernel(
      R"(
    { .param .b64 n; .param .b64 r; st.param.b64 [n], 24; call (r), malloc, (n);
      ld.param.b64 %d1, [r]; }
    st.u32 [%d1], %t; st.f64 [%d1+8], 2.25; st.u64 [%d1+16], word;
    { .param .b64 f; .param .b64 a; .param .b32 r; st.param.b64 [f], text; st.param.b64 [a], %d1;
      call (r), vprintf, (f, a); }
    again: { .param .b64 n; st.param.b64 [n], %d1; call free, (n); }
    setp.eq.u32 %p1, %ntid.x, 1; @%p1 bra again;)",
      fmt::format(R"(.global .b8 text[32] = {{{}0}}; .global .b8 word[3] = {{111, 107}};
    .extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);
    .extern .func (.param .b64 r) malloc(.param .b64 n); .extern .func free(.param .b64 n);)",
                  letters));
  EXPECT_EQ(kernel.launch({1, 2}).printed, "000|2.2 |ok%n%\n001|2.2 |ok%n%\n");
  EXPECT_FALSE(kernel.launch({100, 64}).fault) << "freed memory is used again";
  EXPECT_EQ(kernel.fault({1, 1}).kind, Fault::Kind::freed_memory);
}

TEST(Interpreter, InvalidTextAndShapesAreRefusedByName) {
  const auto message = [](auto work) -> std::string {
    try {
      work();
    } catch (const BadInput& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_EQ(message([] { TextKernel("bra nowhere;"); }),
            "Line 11 of the PTX is not valid: the label nowhere is not defined.");
  EXPECT_NE(message([] { Module("int main() {}"); }).find(".version"), std::string::npos);
  EXPECT_NE(message([] { TextKernel("").launch({1, 2048}); }).find("2,048"), std::string::npos);
  EXPECT_NE(message([] { TextKernel("").launch({0, 1}); }).find("no blocks"), std::string::npos);
}

/// Each thread takes a ticket, passes a shuffle and a barrier, and takes another after each.
constexpr const char* take_tickets = R"(
  atom.add.u32 %r1, [%base+4000], 1; st.u32 [%own], %r1;
  shfl.sync.bfly.b32 %r2, %t, 1, 31, -1; st.u32 [%own+768], %r2;
  atom.add.u32 %r1, [%base+4004], 1; st.u32 [%own+1536], %r1;
  bar.sync 0;
  atom.add.u32 %r1, [%base+4008], 1; st.u32 [%own+2304], %r1;)";

TEST(ThreadOrders, BackwardsReversesBlocksAndThreads) {
  TextKernel kernel(take_tickets);
  kernel.launch({2, 34}, {.order = {ThreadOrder::Kind::backwards}, .lane_at_a_time = true});
  for (unsigned thread = 0; thread < 68; ++thread) {
    EXPECT_EQ(kernel.words[thread], 67 - thread);
    EXPECT_EQ(kernel.words[192 + thread], thread % 34 ^ 1);
    // The lanes of a shuffle go on in ascending order.
    EXPECT_EQ(kernel.words[384 + thread], (thread + 34) % 68);
    EXPECT_EQ(kernel.words[576 + thread], 67 - thread);
  }
}

TEST(ThreadOrders, ALaneAtATimeShowsARaceThatLockstepHides) {
  constexpr const char* shift = "ld.u32 %r1, [%own]; add.u32 %r1, %r1, 1; st.u32 [%own+4], %r1;";
  EXPECT_EQ(TextKernel(shift).result({1, 4}, 5), (Words{0, 1, 1, 1, 1}));
  TextKernel apart(shift);
  apart.launch({1, 4}, {.lane_at_a_time = true});
  EXPECT_EQ(Words(apart.words.begin(), apart.words.begin() + 5), (Words{0, 1, 2, 3, 4}));
}

TEST(ThreadOrders, ASeedDecidesAShuffledOrder) {
  const auto tickets = [](unsigned seed, bool lane_at_a_time) {
    TextKernel kernel(take_tickets);
    kernel.launch({1, 192},
                  {.order = {ThreadOrder::Kind::shuffled, seed}, .lane_at_a_time = lane_at_a_time});
    return Words(kernel.words.begin(), kernel.words.begin() + 192);
  };
  Words ascending(192);
  std::iota(ascending.begin(), ascending.end(), 0);
  for (const bool lane_at_a_time : {false, true}) {
    EXPECT_EQ(tickets(1, lane_at_a_time), tickets(1, lane_at_a_time));
    EXPECT_NE(tickets(1, lane_at_a_time), tickets(2, lane_at_a_time));
    EXPECT_TRUE(std::ranges::is_permutation(tickets(1, lane_at_a_time), ascending));
  }
}

TEST(ThreadOrders, ResidentBlocksOvertakeEachOtherAtBarriers) {
  TextKernel kernel(take_tickets);
  kernel.launch({6, 1}, {.order = {.resident_blocks = 5}});
  EXPECT_EQ(Words(&kernel.words[576], &kernel.words[582]), (Words{0, 3, 2, 1, 4, 5}));
}

TEST(ThreadOrders, AThreadThatWaitsLetsLaterOnesRun) {
  for (const std::string load : {"ld.volatile", "ld"}) {
    TextKernel kernel("setp.eq.u32 %p1, %i, 5; @%p1 bra go; wait: " + load + R"(.u32 %r1, [%own+4];
      setp.eq.u32 %p1, %r1, 0; @%p1 bra wait; go: add.u32 %r1, %r1, 1; st.u32 [%own], %r1;)");
    const RunOptions options{.order = {.resident_blocks = 2}, .lane_at_a_time = true};
    EXPECT_FALSE(kernel.launch({3, 2}, options).fault);
    EXPECT_EQ(kernel.words[0], 6);
    std::ranges::fill(kernel.words, 0);
    EXPECT_EQ(kernel.launch({2, 2}, options).fault.value().kind, Fault::Kind::hang);
  }
}

}  // namespace
}  // namespace warpwalk::ptx
