// Runs the kernels of kernels/checker.cu under the checker, as each compiler has compiled them.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <sstream>

#include "tests/ptx/checked_program.hpp"
#include "tests/ptx/text_of_file.hpp"

namespace warpwalk::ptx {
namespace {

struct KernelCase {
  const char* kernel;
  int grid;
  int block;
};

struct BugCase : KernelCase {
  BugKind kind;
  const char* says;
  bool needs_debug_build = false;  ///< An optimizer may remove the bug.
};

const std::vector<BugCase> bug_cases = {
    {{"rotate_tile", 1, 96}, BugKind::race, "writes tile[0] on line"},
    {{"overwrite_tile", 1, 64}, BugKind::race, "put __syncthreads() between"},
    {{"swap_in_warp", 1, 32}, BugKind::race, "put __syncwarp() between"},
    {{"halves_apart", 1, 32}, BugKind::race, "__syncwarp()"},
    {{"volatile_steps", 1, 32}, BugKind::race, "It also happens on line"},
    {{"lost_update", 4, 1}, BugKind::race, "use atomicAdd"},
    {{"lost_update", 1, 32}, BugKind::race, "use atomicAdd"},
    {{"lost_volatile_update", 4, 1}, BugKind::race, "use atomicAdd"},
    {{"shift_in_place", 2, 64}, BugKind::race, "Thread 0 of block 1 writes in[64]"},
    {{"byte_under_word", 1, 64}, BugKind::race, "thread 32 writes it"},
    {{"read_after_atomics", 1, 64}, BugKind::race, "atomically changes zeros[0]"},
    {{"many_readers", 1, 256}, BugKind::race, "Thread 255 writes in[0]"},
    {{"narrow_atomic", 2, 4}, BugKind::race, "block scope"},
    {{"no_writer_fence", 2, 1}, BugKind::race, "__threadfence() before setting it"},
    {{"no_reader_fence", 2, 1}, BugKind::race, "after reading the flag too"},
    {{"narrow_fence", 2, 1}, BugKind::race, "__threadfence_block() orders"},
    {{"write_after_fence", 2, 1}, BugKind::race, "writes in[0]"},
    {{"ticket_before_barrier", 4, 64}, BugKind::race, "writes fresh[1]"},
    {{"lock", 3, 40}, BugKind::race, "out[0]"},
    {{"same_value", 2, 64}, BugKind::same_value_race, "the same value"},

    {{"into_next", 1, 32}, BugKind::out_of_bounds, "Thread 31 reads in[1024]"},
    {{"into_previous", 1, 32}, BugKind::out_of_bounds, "Thread 0 reads out[-1]"},
    {{"wrapped_index", 1, 32}, BugKind::out_of_bounds, "unsigned"},
    {{"through_call", 1, 32}, BugKind::out_of_bounds, "Thread 2 reads in[1030]"},
    {{"loaded_pointer", 1, 32}, BugKind::out_of_bounds, "Thread 24 reads in[1024]"},
    {{"next_array", 1, 32}, BugKind::out_of_bounds, "upper has only the cells 0 to 31"},
    {{"short_dynamic", 1, 32}, BugKind::out_of_bounds, "the launch gives it 64 bytes"},
    {{"past_variable", 1, 32}, BugKind::out_of_bounds, "byte 16 of primes"},
    {{"past_local", 1, 32}, BugKind::out_of_bounds, "local array"},
    {{"past_heap_block", 1, 1}, BugKind::out_of_bounds, "byte 8 of a block from malloc"},
    {{"odd_pair", 1, 1}, BugKind::misaligned, "4 bytes past a multiple of 8"},
    {{"null_pointer", 1, 32}, BugKind::bad_pointer, "null"},
    {{"after_device_free", 1, 1}, BugKind::bad_pointer, "it was freed on line"},

    {{"barrier_in_two_calls", 1, 64}, BugKind::divergent_barrier, "a different call"},
    {{"early_exit", 1, 64}, BugKind::exit_before_barrier, "Thread 50 and 13 others"},
    {{"outside_own_mask", 1, 32}, BugKind::bad_warp_sync, "leaves out its own lane, 8"},
    {{"lane_never_comes", 1, 32}, BugKind::bad_warp_sync, "names lane 8"},
    {{"absent_lane", 1, 12}, BugKind::bad_warp_sync, "Thread 8 shuffles from lane 12"},
    {{"endless_wait", 1, 1}, BugKind::hang, "hread 0"},
    {{"failed_assertion", 1, 32}, BugKind::cuda_error, "T < 5"},

    {{"copy_of_fresh", 1, 32}, BugKind::uninitialized, "is stored in global memory"},
    {{"fresh_counter", 1, 32}, BugKind::uninitialized, "cudaMemset"},
    {{"fresh_mask", 1, 32}, BugKind::uninitialized, "reads fresh[0]"},
    {{"fresh_through_tile", 1, 64}, BugKind::uninitialized, "Thread 9 reads fresh[9]"},
    {{"fresh_index", 1, 32}, BugKind::uninitialized, "decides an address on line"},
    {{"fresh_printed", 1, 1}, BugKind::uninitialized, "is printed"},
    {{"last_cell_unset", 1, 64}, BugKind::uninitialized, "Thread 0 reads tile[63]"},
    {{"unset_local_array", 1, 32}, BugKind::uninitialized, "Thread 7 reads a local variable"},
    {{"unset_sum", 1, 32}, BugKind::uninitialized, "a local variable", true},
    {{"chosen_side", 1, 32}, BugKind::uninitialized, "Thread 7 reads fresh[7]"},

    {{"overflow", 1, 32}, BugKind::not_finite, "an infinity"},
    {{"zero_by_zero", 1, 32}, BugKind::not_finite, "a NaN"},
    {{"logarithm_of_zero", 1, 32}, BugKind::not_finite, "an infinity", true},
};

const std::vector<KernelCase> correct_cases = {
    {"neighbouring_bytes", 3, 33}, {"chain_of_pairs", 1, 32},
    {"swap_loop", 3, 40},          {"relay", 200, 64},
    {"grid_barrier", 4, 64},       {"ticket_lock", 3, 33},
    {"flag_in_block", 1, 64},      {"every_thread_takes_a_ticket", 64, 96},
    {"back_from_end", 1, 32},      {"distance_between", 1, 32},
    {"chosen_pointer", 1, 32},     {"heap_reuse", 4, 40},
    {"struct_padding", 1, 32},     {"large_struct", 1, 4},
    {"bit_fields", 1, 32},         {"masked_away", 1, 32},
    {"loaded_and_dropped", 1, 32}, {"infinity_dropped", 1, 32},
    {"infinity_chosen", 1, 32}};

std::string all_messages(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings)
    text += std::string(bug_name(finding.kind)) + ": " + finding.message + "\n";
  return text;
}

/// The parameter names a compiler and its options.
class ProgramChecks : public testing::TestWithParam<std::string> {
 protected:
  /// False if the build had no such compiler.
  bool load(const std::string& name) {
    static std::map<std::string, std::unique_ptr<Module>> modules;
    const std::string path = WARPWALK_TEST_PTX "/" + name + "." + GetParam() + ".ptx";
    if (!std::ifstream(path)) return false;
    if (!modules.contains(path)) modules[path] = std::make_unique<Module>(text_of_file(path));
    module_ = modules[path].get();
    source_ = text_of_file(WARPWALK_TEST_KERNELS "/" + name + ".cu");
    return true;
  }

  std::vector<Finding> check(const KernelCase& launch, bool fixed = false) const {
    CheckedProgram program(*module_);
    const LaunchResult result = program.launch(launch.kernel, launch.grid, launch.block, fixed);
    std::vector<Finding> findings = program.checker.findings();
    EXPECT_TRUE(!result.fault || !findings.empty()) << result.fault.value_or(Fault{}).message;
    EXPECT_EQ(program.checker.caveat(), "");
    return findings;
  }

  bool is_marked(int line, const std::string& kernel) const {
    std::istringstream lines(source_);
    std::string text;
    for (int number = 0; number < line; ++number) std::getline(lines, text);
    return text.ends_with("// [" + kernel + "]");
  }

  void expect_only(const BugCase& bug) const {
    SCOPED_TRACE(bug.kernel);
    EXPECT_EQ(all_messages(check(bug, true)), "");
    const std::vector<Finding> found = check(bug);
    ASSERT_EQ(found.size(), 1) << all_messages(found);
    EXPECT_EQ(found[0].kind, bug.kind) << found[0].message;
    EXPECT_NE(found[0].message.find(bug.says), std::string::npos) << found[0].message;
    EXPECT_TRUE(is_marked(found[0].places.at(0).line, bug.kernel)) << found[0].message;
  }

  const Module* module_ = nullptr;
  std::string source_;
};

class OwnKernelChecks : public ProgramChecks {
 protected:
  void SetUp() override {
    if (!load("checker")) GTEST_SKIP() << "The build did not find this compiler.";
  }
};

TEST_P(OwnKernelChecks, NameEachBugOnceAtItsLineAndNothingOnceItIsFixed) {
  for (const BugCase& bug : bug_cases) {
    if (!bug.needs_debug_build || GetParam() != "nvcc_optimized") expect_only(bug);
  }
}

TEST_P(OwnKernelChecks, FindNothingInCorrectCode) {
  for (const KernelCase& launch : correct_cases)
    EXPECT_EQ(all_messages(check(launch)), "") << launch.kernel;
}

TEST_P(OwnKernelChecks, OrderOnlyTheThreadsThatWaitAtANamedBarrier) {
  EXPECT_EQ(all_messages(check({"named_barrier", 1, 96}, true)), "");
  const std::vector<Finding> found = check({"named_barrier", 1, 96});
  ASSERT_FALSE(found.empty());
  EXPECT_EQ(found[0].kind, BugKind::race);
  EXPECT_EQ(found[0].threads, (std::vector<std::int64_t>{64, 32}));
}

TEST_P(OwnKernelChecks, GiveTheBadIndexTheStepAndTheCount) {
  const Finding before = check({"into_previous", 1, 32}).at(0);
  EXPECT_EQ(before.cell, (CellId{CheckedProgram::out, -1}));
  const Finding loaded = check({"loaded_pointer", 1, 32}).at(0);
  EXPECT_EQ(loaded.cell, (CellId{CheckedProgram::in, 1024}));
  EXPECT_EQ(loaded.step, 2);
  EXPECT_EQ(loaded.count, 8);
  EXPECT_EQ(loaded.threads, std::vector<std::int64_t>{24});
}

TEST_P(OwnKernelChecks, GroupTheRepeatsOfLaunches) {
  CheckedProgram program(*module_);
  for (int launch = 0; launch < 3; ++launch) program.launch("into_next", 1, 32);
  ASSERT_EQ(program.checker.findings().size(), 1);
  EXPECT_EQ(program.checker.findings()[0].count, 3);
}

TEST_P(OwnKernelChecks, NameTheLineThatFreedMemory) {
  CheckedProgram program(*module_);
  program.release(CheckedProgram::in, {1, 8000});
  program.launch("copy_of_fresh", 1, 32, true);
  const std::vector<Finding> found = program.checker.findings();
  ASSERT_EQ(found.size(), 1) << all_messages(found);
  EXPECT_EQ(found[0].kind, BugKind::bad_pointer);
  EXPECT_NE(found[0].message.find("freed on line 8000"), std::string::npos) << found[0].message;
}

TEST_P(OwnKernelChecks, FollowUnwrittenBytesThroughCopies) {
  CheckedProgram program(*module_);
  program.checker.write({CheckedProgram::fresh, 0, 400});
  program.checker.copy({CheckedProgram::in, 0, 128}, {CheckedProgram::fresh, 380, 128});
  program.launch("copy_of_fresh", 1, 32, true);
  const std::vector<Finding> found = program.checker.findings();
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].cell, (CellId{CheckedProgram::in, 5}));
  EXPECT_EQ(found[0].count, 27);
}

TEST_P(OwnKernelChecks, WarnOfUnwrittenCellsThatGoToTheHost) {
  CheckedProgram program(*module_);
  program.launch("ticket_before_barrier", 3, 64, true);
  program.checker.copy_to_host({CheckedProgram::fresh, 0, 192 * sizeof(int)}, program.context());
  EXPECT_EQ(all_messages(program.checker.findings()), "");
  program.checker.copy_to_host({CheckedProgram::fresh, 40, 190 * sizeof(int)}, program.context());
  const Finding warning = program.checker.findings().at(0);
  EXPECT_EQ(warning.kind, BugKind::never_written);
  EXPECT_EQ(warning.cell, (CellId{CheckedProgram::fresh, 192}));
  EXPECT_NE(warning.message.find("8 cells of fresh"), std::string::npos) << warning.message;
}

TEST_P(ProgramChecks, FindOnlyMisuseOfLibraries) {
  if (!load("checker_library")) GTEST_SKIP() << "CUB needs nvcc.";
  for (const char* kernel :
       {"scan_of_partial_tile", "block_sort", "tiles_of_eight", "tile_of_two_warps"})
    EXPECT_EQ(all_messages(check({kernel, 1, 64})), "") << kernel;
  expect_only({{"reused_storage", 1, 64}, BugKind::race, "__syncthreads()"});
}

const auto name_of_build = [](const auto& build) { return build.param; };
INSTANTIATE_TEST_SUITE_P(Builds, OwnKernelChecks,
                         testing::Values("nvcc_debug", "nvcc_optimized", "clang"), name_of_build);
INSTANTIATE_TEST_SUITE_P(Builds, ProgramChecks, testing::Values("nvcc_debug", "nvcc_optimized"),
                         name_of_build);

}  // namespace
}  // namespace warpwalk::ptx
