// The capture header, `run --record`, and the reading of what they write.
#include <sys/resource.h>

#include <csignal>

#include "app/sources/code/toolchain.hpp"
#include "app/sources/recordings/recording.hpp"
#include "gpu/capture/warpwalk/capture.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

class Recordings : public testing::Test {
 protected:
  /// A buffer at a step, as --dump writes it.
  std::string dumped(const std::string& source, const std::string& buffer,
                     const std::string& step = "end", const std::string& extension = "txt") const {
    const Scratch out;
    const Finished run = call(fmt::format("run {} --step {} --dump {}={}", source, step, buffer,
                                          out.path("a." + extension)));
    return run.status < 2 ? out.read("a." + extension) : run.errors;
  }

  /// Three steps, in which keys[1] is 1, then `second`, and then 3.
  void capture_three(const std::string& to, int second = 2) const {
    std::vector<int> keys = {7, 1};
    Capture capture(to);
    capture.watch("keys", keys);
    for (const int value : {1, second, 3}) {
      keys[1] = value;
      capture.step("step");
    }
  }

  /// Builds a program, and runs it in `scratch`.
  Finished built(std::vector<std::string> words) const {
    words.insert(words.end(), {"-I", "gpu/capture", "-o", scratch.path("program")});
    const Finished build = finish(words);
    EXPECT_EQ(build.status, 0) << build.errors;
    return finish({"env", "-C", scratch.path(""), "./program"});
  }

  Json findings(const std::string& name) const {
    return call("run --check --json " + scratch.path(name)).json()["findings"];
  }

  Scratch scratch;
  std::string file = scratch.path("a.wwk");
};

TEST_F(Recordings, HoldEachKindOfWatch) {
  struct Particle {
    double mass;
    short id;
  };
  const std::vector<Particle> particles = {{1.5, -7}};
  const std::array<float, 2> x = {1, 2};
  const std::array<float, 2> y = {3, 4};
  const std::string text = "a,b";
  std::vector<std::int64_t> growing = {INT64_MAX};
  Capture capture(file);
  capture.watch("particles", particles).field("mass", &Particle::mass).field("id", &Particle::id);
  capture.watch_points("places", x.data(), y.data(), 2);
  capture.watch("text", text).as_text();
  capture.watch("growing", growing);
  capture.step("input");
  growing.push_back(-1);
  capture.drop("text");
  capture.step("grown");

  EXPECT_EQ(dumped(file, "particles", "0", "csv"), "mass,id\n1.5,-7\n");
  EXPECT_EQ(dumped(file, "places"), "1 3\n2 4\n");
  EXPECT_EQ(dumped(file, "text", "0"), "a,b");
  EXPECT_PRED2(mentions, dumped(file, "text", "1"), "text does not exist at step 1");
  EXPECT_EQ(dumped(file, "growing"), "9223372036854775807\n-1\n");
}

TEST_F(Recordings, StoreAnUnchangedBufferOnce) {
  const std::vector<int> large(100'000, 5);
  Capture capture(file);
  capture.watch("large", large);
  for (int step = 0; step < 20; ++step) capture.step("again");
  EXPECT_LT(std::filesystem::file_size(file), 410'000U);
  EXPECT_EQ(call("run --json " + file).json()["steps"], 19);
}

TEST_F(Recordings, FlagABadPointerAndEndWithAnUncaughtException) {
  const auto program = [&]() noexcept {  // NOLINT(bugprone-exception-escape)
    Capture capture(file);
    capture.step("input");
    capture.watch("wild", reinterpret_cast<const int*>(0x1000), 10);
    capture.step("watched");
    try {
      throw std::runtime_error("a \"quoted\" cause");
    } catch (...) {
      std::terminate();
    }
  };
  EXPECT_DEATH(program(), "");
  const Json found = findings("a.wwk");
  EXPECT_EQ(found.at(0)["kind"], "bad-pointer");
  EXPECT_EQ(found.at(0)["step"], 1);
  EXPECT_EQ(found.at(1)["step"], 2);
  EXPECT_PRED2(mentions, found.at(1)["message"].get<std::string>(), "a \"quoted\" cause");
}

TEST_F(Recordings, KeepEveryFinishedStepWhenTheDiskFills) {
  const auto program = [&] {
    std::signal(SIGXFSZ, SIG_IGN);
    const rlimit room{10'000, 10'000};
    setrlimit(RLIMIT_FSIZE, &room);
    std::vector<int> values(1000);
    Capture capture(file);
    capture.watch("values", values);
    for (; values[0] < 9; ++values[0]) capture.step("step");
    std::_Exit(capture.ok() ? 1 : 0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "no more steps are saved");
  EXPECT_TRUE(dumped(file, "values").starts_with("1\n0\n"));
}

TEST_F(Recordings, NeverShowDamagedBytes) {
  capture_three(file);
  const std::string whole = scratch.read("a.wwk");
  int readable = 0;
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] ^= 4;
    for (const std::string& bytes : {flipped, whole.substr(0, at)}) {
      const Spec spec{&open_source(scratch.write("b.wwk", bytes))};
      const std::string message = error_of([&] {
        Progress unwatched;
        RunAnalysis run(start_run(spec, *device_of(Backend::cpu), unwatched));
        for (int step = 0; step <= run.timeline().steps(); ++step)
          EXPECT_EQ(values_of<int>(run.source(), "keys", step), (std::vector{7, step + 1})) << at;
      });
      EXPECT_TRUE(message == "no error" || mentions(message, "b.wwk")) << message;
      readable += message == "no error" ? 1 : 0;
    }
  }
  // Damage after the first step leaves the earlier steps readable.
  EXPECT_GT(readable, std::ssize(whole) / 2);
  EXPECT_PRED2(mentions, dumped(scratch.write("c.wwk", "WARPWALK\3" + whole.substr(9)), "keys"),
               "newer");
}

TEST_F(Recordings, AreComparedByTheFirstCellThatDiffers) {
  capture_three(file);
  capture_three(scratch.path("b.wwk"), 9);
  const Finished compared = call("run --json " + file + " --against " + scratch.path("b.wwk"));
  EXPECT_EQ(compared.status, 1);
  EXPECT_EQ(compared.json()["difference"]["step"], 1);
  EXPECT_EQ(compared.json()["difference"]["cell"], 1);
  EXPECT_EQ(call("run " + file + " --against " + file).status, 0);
}

TEST_F(Recordings, AreReadByTheManualsNumPy) {
  const std::string manual = project_file("docs/recording-format.md");
  const std::size_t begin = manual.find("import json");
  const std::string script =
      scratch.write("read.py", manual.substr(begin, manual.find("```", begin) - begin));
  const char* python =
      finish({"python3", "-c", "import numpy"}).status == 0 ? "python3" : "/usr/bin/python3";
  capture_three(file);
  EXPECT_EQ(finish({python, script, file}).output, "keys [7, 1]\nkeys [7, 2]\nkeys [7, 3]\n");
  call("run kdtree --values 0,1;2,3 --set leaf=1 --record " + file);
  EXPECT_PRED2(mentions, finish({python, script, file}).output, ", 1, 2, 0, 2), (-1, ");
}

TEST_F(Recordings, OfTheFirstVersionStillOpen) {
  EXPECT_EQ(dumped("tests/formats/scan-1.wwk", "output"), "0\n3\n4\n");
  EXPECT_EQ(dumped("tests/formats/scan-1.wwk", "tile", "1"), "3\n1\n2\n0\n");
}

TEST_F(Recordings, NeedOnlyAPlainOldCompilerAndOneMacroTurnsThemOff) {
  const std::string source = scratch.write("a.cpp", R"(#include <algorithm>
#include <chrono>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <vector>
// As <windows.h> does. Unlike Microsoft's standard headers, GCC's must come before these.
#define min(a, b) (a < b ? a : b)
#define max(a, b) (a > b ? a : b)
#include <warpwalk/capture.hpp>
int main() {
  int keys[] = {4, 2};
  warpwalk::Capture capture("a.wwk");
  capture.watch("keys", keys, 2);
  capture.step("input");
})");
  std::vector<std::string> words = {
      *find_host_compiler(),   source, "-std=c++11", "-pedantic", "-Wall", "-Wextra", "-Werror",
      "-DWARPWALK_CAPTURE_OFF"};
  EXPECT_EQ(built(words).status, 0);
  EXPECT_FALSE(std::filesystem::exists(file));
  words.pop_back();
  built(words);
  EXPECT_EQ(dumped(file, "keys"), "4\n2\n");
}

class CaptureExamples : public Recordings {
 protected:
  void SetUp() override {
    if (!find_nvcc()) GTEST_SKIP() << "There is no nvcc.";
  }
};

TEST_F(CaptureExamples, TheRawKernelsShowTheirBugs) {
  const Finished ran = built({*find_nvcc(), "docs/examples/capture_bug.cu"});
  if (device_of(Backend::cuda) == nullptr)
    GTEST_SKIP() << "It builds, and there is no GPU to run it.";
  EXPECT_PRED2(mentions, ran.output, "is cudaErrorInvalid");
  EXPECT_PRED2(mentions, dumped(scratch.path("squares.wwk"), "values", "1"), "\n588289\n768\n");
  EXPECT_EQ(findings("squares.wwk").at(0)["step"], 2);
}

TEST_F(CaptureExamples, ThrustSortsItsParticles) {
  const Finished ran = built({*find_nvcc(), "-std=c++17", "docs/examples/capture_thrust.cu"});
  if (device_of(Backend::cuda) == nullptr)
    GTEST_SKIP() << "It builds, and there is no GPU to run it.";
  EXPECT_EQ(ran.status, 0);
  const std::string text = dumped(scratch.path("particles.wwk"), "distances");
  std::vector<double> distances;
  for (const std::string_view line : split(trim(text), '\n'))
    distances.push_back(std::stod(std::string(line)));
  EXPECT_TRUE(std::ranges::is_sorted(distances));
  EXPECT_NEAR(distances.at(4095), std::sqrt(2), 1e-3);
}

TEST_F(CaptureExamples, AStepDoesNotBreakAGraphCapture) {
  if (device_of(Backend::cuda) == nullptr) GTEST_SKIP() << "There is no CUDA device.";
  const Finished ran = built({*find_nvcc(), "tests/support/graph_capture.cu"});
  EXPECT_EQ(std::ranges::count(split(ran.output, '\n'), "cudaSuccess"), 9) << ran.output;
  EXPECT_PRED2(mentions, ran.errors, "Call step() after cudaGraphLaunch");
  EXPECT_EQ(dumped(scratch.path("graph.wwk"), "value", "1"), "2\n");
  EXPECT_EQ(dumped(scratch.path("graph.wwk"), "value", "9"), "18\n");
}

TEST_F(CaptureExamples, AnIllegalAddressAndAFreedPointerAreDistinguished) {
  if (device_of(Backend::cuda) == nullptr) GTEST_SKIP() << "There is no CUDA device.";
  built({*find_nvcc(), "tests/own/stray.cu"});
  const Json found = findings("stray.wwk");
  EXPECT_EQ(found.at(0)["kind"], "bad-pointer");
  EXPECT_EQ(found.at(0)["step"], 1);
  EXPECT_EQ(found.at(1)["step"], 2);
  EXPECT_PRED2(mentions, found.at(1)["message"].get<std::string>(), "cudaErrorIllegalAddress");
}

ON_EACH_DEVICE(RecordedLabs);

TEST_P(RecordedLabs, HaveTheBytesOfEveryStep) {
  const Scratch scratch;
  for (const Trial& trial : every_trial(37, 8)) {
    const auto run = run_lab(device(), trial.lab, trial.given);
    write_recording(*run, scratch.path("a.wwk"));
    Progress unwatched;
    RunAnalysis saved(start_run({&open_source(scratch.path("a.wwk"))}, device(), unwatched));
    ASSERT_EQ(saved.timeline().steps(), run->timeline().steps()) << name_of(trial);
    for (int step = saved.timeline().steps(); step >= 0; --step) {
      for (const int buffer : run->timeline().buffers_at(step)) {
        const std::string& name = run->timeline().buffers[buffer].name;
        ASSERT_EQ(values_of<char>(saved.source(), name, step),
                  values_of<char>(run->source(), name, step))
            << name_of(trial) << ": " << name << " at " << step;
      }
    }
  }
}

}  // namespace
}  // namespace warpwalk
