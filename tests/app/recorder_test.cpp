// The parts of `warpwalk record` that need no GPU: modules' images, the selection, and the command.
#include <gtest/gtest.h>

#include <csignal>
#include <random>

#include "app/sources/code/toolchain.hpp"
#include "app/sources/programs/record.hpp"
#include "gpu/base/error.hpp"
#include "gpu/capture/format/live_allocations.hpp"
#include "gpu/capture/format/selection.hpp"
#include "gpu/capture/images/image.hpp"
#include "gpu/ptx/kernel.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

constexpr std::string_view imaged_source = R"(__device__ int total = 3;
__constant__ float scale[4] = {1, 2, 3, 4};
__device__ inline void store(float* to, float value) {
  *to = value;
}
extern "C" __global__ void apply(const float* a, float* b) {
  const float x = a[threadIdx.x];
  __syncthreads();
  store(b + threadIdx.x, x * scale[threadIdx.x & 3]);
  atomicAdd(&total, 1);
}
extern "C" __global__ void clear(float* b) {
  b[blockIdx.x] = 0;
}
)";

class Images : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_nvcc()) GTEST_SKIP() << "There is no nvcc.";
  }

  std::string compiled(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {find_nvcc().value_or(""), scratch.write("k.cu", imaged_source),
                                 "-o", scratch.path("image")});
    const Finished done = finish(flags);
    EXPECT_EQ(done.status, 0) << done.errors;
    return scratch.read("image");
  }

  static images::ImageContents contents_of(const std::string& image, int architecture) {
    const std::vector<std::string_view> parts = images::image_parts(image.c_str());
    EXPECT_EQ(parts.at(0).size(), image.size());
    return images::read_image(parts, architecture);
  }

  /// The source line of the first instruction that holds `opcode`.
  static int line_of(const std::string& text, const std::string& opcode, std::size_t from = 0) {
    const std::size_t directive = text.rfind(".loc ", text.find(opcode, from));
    return std::stoi(text.substr(text.find(' ', directive + 5)));
  }

  Scratch scratch;
};

TEST_F(Images, AFatbinGivesThePtxThatTheGpuWouldRun) {
  const std::string image =
      compiled({"-fatbin", "-gencode=arch=compute_75,code=compute_75",
                "-gencode=arch=compute_86,code=[compute_86,sm_86]", "-Xfatbin=-compress-all"});
  EXPECT_TRUE(mentions(contents_of(image, 80).ptx.at(0), ".target sm_75"));
  EXPECT_TRUE(mentions(contents_of(image, 90).ptx.at(0), ".target sm_86"));
  EXPECT_TRUE(contents_of(image, 70).ptx.empty());
  const images::ImageContents contents = contents_of(image, 89);
  EXPECT_NE(ptx::Module(contents.ptx.at(0)).find_function("apply"), nullptr);
  std::map<std::string, bool> is_constant;
  for (const auto& variable : contents.variables) is_constant[variable.name] = variable.is_constant;
  EXPECT_EQ(is_constant, (std::map<std::string, bool>{{"scale", true}, {"total", false}}));
}

TEST_F(Images, LZ4AndPlainTextGiveTheSamePtx) {
  // CUDA 12 has only LZ4, and its first releases lack the flag.
  const bool has_modes = mentions(finish({find_nvcc().value_or(""), "-h"}).output, "compress-mode");
  const std::string packed =
      compiled({"-fatbin", "-arch=compute_80", has_modes ? "--compress-mode=speed" : "-O2"});
  const std::string text = contents_of(packed, 80).ptx.at(0);
  EXPECT_LT(packed.size(), text.size());
  EXPECT_TRUE(mentions(text, "atom.global.add.u32"));
  EXPECT_EQ(contents_of(text, 80).ptx, std::vector{text});
}

TEST_F(Images, ACubinGivesItsPtxWithTheSourcesLines) {
  const std::string image = compiled({"-cubin", "-arch=sm_80", "-lineinfo"});
  const std::string text = contents_of(image, 80).ptx.at(0);
  EXPECT_EQ(line_of(text, "ld.global"), 7);
  EXPECT_EQ(line_of(text, "bar.sync"), 8);
  EXPECT_EQ(line_of(text, "st.global"), 4);
  EXPECT_EQ(line_of(text, "st.global", text.find(".entry clear")), 13);
  EXPECT_TRUE(mentions(text, "inlined_at 1 10 0\natom.") ||
              mentions(text, "inlined_at 1 10 0\nmov"));
  const ptx::Module module(text);
  EXPECT_EQ(module.files().at(1), scratch.path("k.cu"));
  EXPECT_TRUE(ptx::decode_kernel(module, "apply", [](const auto&) { return 0; }).refusals.empty());

  std::minstd_rand random(1);
  for (int round = 0; round < 500; ++round) {
    std::string damaged = image;
    for (int change = 0; change < 30; ++change)
      damaged[4 + random() % (image.size() - 4)] = static_cast<char>(random());
    EXPECT_NO_THROW(images::read_image({damaged}, 80));
  }
}

TEST(RecordSelection, MatchesEachFormOfAName) {
  const std::string mangled = "_ZN5tools5scaleIfEEvPT_";
  for (const char* pattern : {"^scale$", "tools::scale<float>", "^_ZN5", "sort|scal"})
    EXPECT_TRUE(format::Selection(pattern, "").matches(mangled)) << pattern;
  EXPECT_FALSE(format::Selection("^float$", "").matches(mangled));
  EXPECT_THROW(format::Selection("(", ""), BadInput);
}

TEST(RecordSelection, KeepsARangeOfLaunchesAndTheCopiesAroundIt) {
  format::Selection selection("", "2..3");
  std::string kept;
  for (int launch = 1; launch <= 5; ++launch) {
    kept += selection.keeps_copies() ? 'c' : '-';
    kept += selection.keep_next() ? 'L' : '-';
  }
  EXPECT_EQ(kept, "--cLcLc---");
  for (const char* range : {"3..2", "x", "0", "1..2..3", "-1..2"})
    EXPECT_THROW(format::Selection("", range), BadInput) << range;
}

TEST(RecordAllocations, JoinMappingsAndFindPointersInBytes) {
  const Scratch scratch;
  format::Writer::create(scratch.path("a.wwk"), {});
  format::Writer writer(scratch.path("a.wwk"), 1 << 20);
  format::LiveAllocations allocations(writer, 1);
  constexpr std::uint64_t base = 0x7F0000000000;
  for (const int part : {0, 2, 1}) allocations.map(base + part * 256, 256);
  EXPECT_EQ(allocations.find(base + 700)->call.size, 768);
  allocations.unmap(base + 256, 256);
  EXPECT_EQ(allocations.find(base + 300), nullptr);
  std::vector<std::uint64_t> words = {7, base + 768, ~0ULL, base + 8, base + 400, base};
  words.insert(words.begin(), 254, 1);
  words.resize(400);
  std::vector<format::LiveAllocation*> targets;
  allocations.find_targets(std::as_bytes(std::span(words)), targets);
  EXPECT_EQ(targets, (std::vector{allocations.find(base + 512), allocations.find(base)}));
}

class RecordCommand : public testing::Test {
 protected:
  void SetUp() override {
    if (const auto problem = recorder_problem()) GTEST_SKIP() << *problem;
  }

  Finished record(const std::string& script) const {
    return call("record -o", {path, "--", "sh", "-c", script});
  }

  Scratch scratch;
  const std::string path = scratch.path("a.wwk");
};

TEST_F(RecordCommand, PassesOutputThroughAndRecordsItWithTheStatus) {
  const Finished done = record("printf 'one\\377'; echo two >&2; exit 7");
  EXPECT_EQ(done.status, 1);
  EXPECT_EQ(done.output, "one\377");
  EXPECT_TRUE(done.errors.starts_with("two\n")) << done.errors;
  const Json run = call("run --json", {path}).json();
  EXPECT_EQ(run["status"], 7);
  EXPECT_EQ(run["output"], "one�");
  EXPECT_EQ(record("true").status, 0);
}

TEST_F(RecordCommand, AddsTheLaunchOfAProcessThatDied) {
  const RecordResult result = run_recorded(
      {.path = path, .command = {"sleep", "60"}, .time_limit = 0.1}, [&](const RecordProgress&) {
        format::Writer(path, 1 << 20)
            .announce({.kernel = "spin", .process = 5, .has_result = false});
      });
  EXPECT_EQ(result.status, 128 + SIGKILL);
  EXPECT_EQ(result.total.launches, 1);
  EXPECT_TRUE(mentions(scratch.read("a.wwk"), R"("kind":"hang")"));
}

TEST_F(RecordCommand, RefusesBadArgumentsBeforeItReplacesTheFile) {
  scratch.write("a.wwk", "old");
  for (const char* rest : {"--launches 5..2 -- true", "--kernels ( -- true", "--max-size x -- true",
                           "-- no-such-program", "--"}) {
    EXPECT_EQ(call("record -o " + path + " " + rest).status, 2) << rest;
    EXPECT_EQ(scratch.read("a.wwk"), "old");
  }
}

TEST(Recorder, ThatCannotBeLoadedIsAnErrorAndNotAnEmptyRun) {
  const Scratch scratch;
  std::filesystem::copy_file(program_path(), scratch.path("warpwalk"));
  scratch.write("libwarpwalk_recorder.so", "no library");
  const Finished done =
      finish({scratch.path("warpwalk"), "record", "-o", scratch.path("a.wwk"), "--", "true"});
  EXPECT_EQ(done.status, 3);
  EXPECT_PRED2(mentions, done.errors, "The recorder cannot be loaded: ");
  EXPECT_FALSE(std::filesystem::exists(scratch.path("a.wwk")));
}

}  // namespace
}  // namespace warpwalk
