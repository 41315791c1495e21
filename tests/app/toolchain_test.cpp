// Old and new GPUs, toolkits and systems, and a compiler that is stopped.
#include <csignal>

#include "app/sources/code/toolchain.hpp"
#include "gpu/base/remedies.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

/// Returns the path.
std::string write_script(const Scratch& scratch, std::string_view name, const std::string& body) {
  std::string path = scratch.write(name, "#!/bin/sh\n" + body + "\n");
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

/// For `env`, so that the programs in `scratch` are found first.
std::string path_with(const Scratch& scratch) {
  return fmt::format("PATH={}:{}", scratch.path(""), std::getenv("PATH"));
}

TEST(Remedies, SuggestARebuildOnlyWhereOneCanHelp) {
  EXPECT_FALSE(mentions(remedy::no_code_for(61), "./run"));
  EXPECT_PRED2(mentions, remedy::no_code_for(61), "--device cpu");
  for (const int volta : {70, 72}) EXPECT_PRED2(mentions, remedy::no_code_for(volta), "Toolkit 12");
  EXPECT_PRED2(mentions, remedy::no_code_for(75), "./run");
  EXPECT_FALSE(mentions(remedy::no_code_for(75), "Toolkit 12"));
}

TEST(Remedies, SuggestDebiansDriverOnlyForCuda12) {
  EXPECT_PRED2(mentions, remedy::driver_for(12), "apt install nvidia-driver");
  EXPECT_FALSE(mentions(remedy::driver_for(13), "apt install nvidia-driver"));
  EXPECT_PRED2(mentions, remedy::driver_for(13), "580");
}

TEST(Nvcc, MakesPtxForAGpuThatItDoesNotKnow) {
  const std::string known = "compute_75\ncompute_90\ncompute_86\n";
  EXPECT_EQ(gencode_flag(86, known), "-gencode=arch=compute_86,code=sm_86");
  EXPECT_EQ(gencode_flag(89, known), "-gencode=arch=compute_86,code=compute_86");
  EXPECT_EQ(gencode_flag(120, known), "-gencode=arch=compute_90,code=compute_90");
  EXPECT_PRED2(mentions, error_of([&] { gencode_flag(70, known); }), "capability 7.0");
}

TEST(Nvcc, OwnCodeRunsOnAGpuNewerThanIt) {
  if (device_of(Backend::cuda) == nullptr || !find_nvcc())
    GTEST_SKIP() << "There is no GPU or nvcc.";
  if (device_of(Backend::cuda)->capability() <= 75) GTEST_SKIP() << "This GPU is too old.";
  const Scratch scratch;
  write_script(scratch, "nvcc",
               fmt::format(R"([ "$1" = --list-gpu-arch ] && exec echo compute_75; exec '{}' "$@")",
                           *find_nvcc()));
  const Finished run = finish({"env", path_with(scratch), program_path(), "run",
                               "tests/own/reduce.cu", "--device", "cuda", "--json"});
  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_EQ(run.json()["correct"], true);
}

TEST(Compiling, LeavesNoFileAndNoProcessWhenItIsStopped) {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const Scratch scratch;
    const Scratch cache;
    const Scratch temporary;
    write_script(
        scratch, "nvcc",
        fmt::format("touch \"$TMPDIR/part\"; echo $$ >'{}'; exec sleep 100", scratch.path("id")));
    Process run({"env", path_with(scratch), "XDG_CACHE_HOME=" + cache.path(""),
                 "TMPDIR=" + temporary.path(""), program_path(), "run", "tests/own/reduce.cu",
                 "--device", "cpu"});
    ASSERT_TRUE(eventually([&] { return scratch.read("id").ends_with('\n'); })) << run.errors();
    kill(run.id(), signal);
    EXPECT_EQ(run.status(), 128 + signal);
    EXPECT_TRUE(std::filesystem::is_empty(cache.path("warpwalk")));
    EXPECT_TRUE(eventually([&] { return std::filesystem::is_empty(temporary.path("")); }));
    const std::string program = fmt::format("/proc/{}/exe", trim(scratch.read("id")));
    std::error_code gone;
    EXPECT_TRUE(eventually([&] { return !std::filesystem::exists(program, gone); }));
  }
}

TEST(Installing, StopsOnASystemWithGlad1BeforeItInstallsAnything) {
  if (!find_program("dpkg")) GTEST_SKIP() << "This is not Debian or Ubuntu.";
  const Scratch scratch;
  write_script(scratch, "dpkg-query", "exit 1");
  write_script(scratch, "sudo", "exec \"$@\"");
  write_script(scratch, "apt-get", fmt::format("echo \"$@\" >>'{}'", scratch.path("calls")));
  write_script(scratch, "apt-cache", "echo 'Version: 0.1.36-1'");
  const Finished install = finish({"env", path_with(scratch), "third_party/install"});
  EXPECT_EQ(install.status, 1);
  EXPECT_PRED2(mentions, install.errors, "Debian 12, Ubuntu 24.04 or a later release");
  EXPECT_EQ(scratch.read("calls"), "-qq update\n");
}

}  // namespace
}  // namespace warpwalk
