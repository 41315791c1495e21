// Recordings of version 2: stored, cut short, damaged, in a lesson, and with a framework's arrays.
#include "app/sources/recordings/program/launch_loader.hpp"
#include "app/sources/recordings/program/recorded_program.hpp"
#include "app/sources/recordings/program/symbol_names.hpp"
#include "gpu/capture/format/writer.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

class ProgramRecordings : public testing::Test {
 protected:
  static constexpr const char* stored = "tests/formats/program-2.wwk";

  std::unique_ptr<RunSource> opened(const std::string& path) {
    return replay_program(open_program_recording(path, progress), {}, *device_of(Backend::cpu),
                          progress);
  }

  /// Each step that the file still has must show what the whole recording shows there.
  void expect_no_misreading(const std::string& bytes) {
    const std::string error = error_of([&] {
      const std::unique_ptr<RunSource> run = opened(scratch.write("a.wwk", bytes));
      // With damaged PTX, a launch has no barriers.
      for (std::size_t stage = 0; stage < run->timeline().stages.size(); ++stage) {
        const int step = run->timeline().stages[stage].last_step();
        const int same_step = whole->timeline().stages.at(stage).last_step();
        for (const int buffer : run->timeline().buffers_at(step)) {
          const int same = whole->timeline().require(run->timeline().buffers[buffer].name);
          EXPECT_EQ(bytes_of(*run, step, buffer), bytes_of(*whole, same_step, same)) << step;
        }
      }
      most_steps = std::max(most_steps, run->timeline().steps());
      if (run->timeline().steps() < whole->timeline().steps()) {
        EXPECT_NE(run->check().value_or(Findings()).caveat, "");
      }
    });
    EXPECT_TRUE(error == "no error" || mentions(error, "a.wwk")) << error;
  }

  Scratch scratch;
  Progress progress;
  std::unique_ptr<RunSource> whole = opened(stored);
  int most_steps = 0;
};

TEST_F(ProgramRecordings, OfTheSecondVersionStillOpen) {
  EXPECT_EQ(values_of<int>(*whole, "out"), (std::vector{8, 2, 4, 6}));
  EXPECT_EQ(values_of<int>(*whole, "tile", 2), (std::vector{6, 4, 2, 8}));
  EXPECT_EQ(call("why --json --cell out:0", {stored}).json()["inputs"],
            Json::parse(R"([{"buffer": "in", "cell": 3}])"));
}

TEST_F(ProgramRecordings, OpenAsFarAsTheyAreWhole) {
  const std::string bytes = project_file(stored);
  for (std::size_t size = bytes.size() % 97; size < bytes.size(); size += 97)
    expect_no_misreading(bytes.substr(0, size));
  EXPECT_GE(most_steps, whole->timeline().steps() - 1);
}

TEST_F(ProgramRecordings, NeverShowDamagedBytes) {
  std::string bytes = project_file(stored);
  // Every byte of memory is changed once, and some of the others.
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const std::size_t data = bytes.rfind("DATA", at);
    if (at % 211 != 0 && (data == bytes.npos || at - data > 36)) continue;
    bytes[at] ^= 1;
    expect_no_misreading(bytes);
    bytes[at] ^= 1;
  }
}

TEST_F(ProgramRecordings, CanBeALessonsSubject) {
  scratch.write("run.wwk", project_file(stored));
  const auto verified = [&](int value) {
    return call("lesson --verify", {scratch.write("a.md", fmt::format(R"(# Reversing

## The first cell

```warpwalk
lab: run.wwk
step: end
cell: out:0
expect: value out:0 = {}
```

It comes from the last one.
)",
                                                                      value))});
  };
  const Finished right = verified(8);
  EXPECT_EQ(right.status, 0) << right.output << right.errors;
  EXPECT_NE(verified(9).status, 0);
}

TEST_F(ProgramRecordings, FollowTheArraysThatAFrameworkCutsFromOneAllocation) {
  const std::string path = scratch.path("a.wwk");
  format::Writer::create(path, {"python3", {}, "cuda"});
  format::Writer writer(path, 1 << 24);
  constexpr std::uint64_t base = 0x7F0000000000;
  std::vector<float> pool(1 << 16);
  writer.allocate({.address = base, .size = 4 * pool.size(), .is_written = true});
  float next_value = 0;
  // It is given the cells `from` and `to`, and writes `count` new values at `to`.
  const auto launch = [&](int from, int to, int count) {
    const std::array<std::uint64_t, 2> pointers = {base + 4ULL * from, base + 4ULL * to};
    const auto arguments = std::as_bytes(std::span(pointers));
    format::Launch call{.kernel = "scale_f32",
                        .shape = {1, 32},
                        .arguments = {arguments.begin(), arguments.end()},
                        .argument_offsets = {0, 8},
                        .reach = {{0, true}}};
    std::fill_n(pool.begin() + to, count, ++next_value);
    writer.save(0, 0, std::as_bytes(std::span(pool)), call.after);
    writer.add(call);
  };
  launch(0, 128, 1024);
  launch(640, 0, 128);    // Reads the second half of that array.
  launch(0, 128, 256);    // A shorter array takes its place,
  launch(128, 384, 128);  // and another one the rest.
  launch(0, 128, 1024);

  const std::unique_ptr<RunSource> run = opened(path);
  std::vector<std::vector<int>> lengths;
  for (int step = 1; step <= run->timeline().steps(); ++step) {
    lengths.emplace_back();
    for (const BufferUse& use : run->timeline().stage_of(step).uses)
      lengths.back().push_back(use.length);
  }
  EXPECT_EQ(lengths, (std::vector<std::vector<int>>{
                         {128, 1024}, {1024, 128}, {128, 256}, {256, 128}, {128, 1024}}));
  EXPECT_EQ(run->timeline().buffers_at(5).size(), 2);
  EXPECT_EQ(values_of<float>(*run, "buffer2"), std::vector<float>(1024, 5));
}

TEST_F(ProgramRecordings, OfAGpuAreSearchedABlockAtATime) {
  // Only a cooperative launch has a workspace, which makes the interpreter run all of its blocks.
  const auto recording = open_program_recording("tests/formats/gpu-lines-2.wwk", progress);
  LaunchLoader loader(*recording, progress);
  for (const auto& [call, facts] : recording->launches)
    EXPECT_EQ(loader.load(call).grid_workspace != 0, facts.code->name == "swap_halves");
}

TEST(KernelNames, GiveALibrarysTypeAndOperation) {
  const std::string start = "_ZN2at6native29vectorized_elementwise_kernelILi4ENS0_";
  EXPECT_EQ(float_in_name(start + "11FillFunctorIfEESt5arrayIPcLm1EEEEviT0_T1_"), Scalar::f32);
  EXPECT_EQ(float_in_name(start + "11FillFunctorIdEESt5arrayIPcLm1EEEEviT0_T1_"), Scalar::f64);
  EXPECT_EQ(float_in_name(start + "11FillFunctorIN3c104HalfEEEEEviT0_T1_"), Scalar::f16);
  EXPECT_EQ(float_in_name(start + "11FillFunctorIlEESt5arrayIPcLm1EEEEviT0_T1_"), std::nullopt);
  EXPECT_EQ(float_in_name(start + "24float16_copy_kernel_cudaEUlfE_EEv"), std::nullopt);
  EXPECT_EQ(float_in_name("find_first"), std::nullopt);
  EXPECT_EQ(operation_in_name(start + "11FillFunctorIfEEEEviT0_T1_"), "FillFunctor");
}

}  // namespace
}  // namespace warpwalk
