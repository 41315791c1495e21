// Occupancy against CUDA's own answers, the counts behind the roofline, and the hardware view.
#include "app/sources/code/ptxas.hpp"
#include "app/sources/code/toolchain.hpp"
#include "app/sources/launch_on_gpu.hpp"
#include "app/views/offscreen.hpp"
#include "app/views/view_arguments.hpp"
#include "gpu/analysis/gpu_models.hpp"
#include "gpu/capture/format/writer.hpp"
#include "tests/support/command.hpp"
#include "tests/support/occupancy_kernels.hpp"

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Hardware);

TEST(Occupancy, RoundsEachResourceAsAnSmAllocatesIt) {
  const Gpu& h100 = gpu_model_named("h100");
  const auto answer = [](const Gpu& gpu, const BlockNeeds& needs) {
    const Occupancy found = occupancy_of(gpu, needs);
    return fmt::format("{} by {}", found.blocks, resource_name(found.limit()));
  };
  EXPECT_EQ(answer(h100, {32, 16}), "32 by blocks");
  EXPECT_EQ(answer(h100, {257, 16}), "7 by threads");
  EXPECT_EQ(answer(h100, {256, 33}), "6 by registers");
  EXPECT_EQ(answer(h100, {32, 96}), "20 by registers") << "Five warps in each partition.";
  EXPECT_EQ(answer(h100, {1024, 65}), "0 by registers");
  EXPECT_EQ(answer(h100, {32, 16, 16 << 10}), "13 by shared memory");
  EXPECT_EQ(answer(gpu_model_named("T4"), {32, 16, 4097}), "15 by shared memory");
  EXPECT_EQ(answer(gpu_model_named("RTX 4090"), {32, 16, 100 << 10}), "0 by shared memory");
  EXPECT_EQ(limiting_registers(h100, {256}), 33);
  EXPECT_EQ(limiting_registers(h100, {32, {}, 100 << 10}), std::nullopt);
}

TEST(Occupancy, IsThatOfTheToolkitsCalculatorOnEveryModel) {
#if !__has_include(<cuda_occupancy.h>)
  GTEST_SKIP() << "This build has no CUDA Toolkit.";
#else
  for (const Gpu& gpu : gpu_models()) {
    cudaOccDeviceProp device;
    device.computeMajor = gpu.capability / 10;
    device.computeMinor = gpu.capability % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = 32 * gpu.sm.warps;
    device.regsPerBlock = device.regsPerMultiprocessor = gpu.sm.registers;
    device.warpSize = 32;
    device.sharedMemPerBlock = 48 << 10;
    device.sharedMemPerMultiprocessor = gpu.sm.shared_bytes;
    device.sharedMemPerBlockOptin = gpu.sm.shared_bytes - gpu.sm.reserved_shared_bytes;
    device.reservedSharedMemPerBlock = gpu.sm.reserved_shared_bytes;
    device.numSms = gpu.multiprocessors;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin;
    const cudaOccDeviceState state;
    for (int trial = 0; trial < 5000; ++trial) {
      const BlockNeeds needs{1 + trial * 37 % 1024, 1 + trial * 11 % 255,
                             trial % 3 == 0 ? 0 : trial * 7919 % (240 << (trial % 11))};
      kernel.numRegs = *needs.registers;
      cudaOccResult result{};
      // An older toolkit does not know the latest GPUs.
      if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, needs.threads,
                                                  needs.shared_bytes) != CUDA_OCC_SUCCESS &&
          gpu.capability > 90)
        break;
      ASSERT_EQ(occupancy_of(gpu, needs).blocks, result.activeBlocksPerMultiprocessor)
          << gpu.model << ": " << needs.threads << " threads, " << kernel.numRegs << " registers, "
          << needs.shared_bytes << " bytes";
    }
  }
#endif
}

TEST(Occupancy, IsThatOfCudasOwnCallOnThisGpu) {
  if (device_of(Backend::cuda) == nullptr) GTEST_SKIP() << "There is no CUDA device.";
  const Gpu& gpu = cuda_gpu();
  std::set<Resource> limits;
  for (const void* kernel : occupancy_kernels()) {
    const KernelUsage usage = cuda_kernel_usage(kernel);
    for (int threads = 1; threads <= 1024; threads += 11) {
      for (const int dynamic : {0, 1, 3000, 6273, 16 << 10, 40 << 10}) {
        const Occupancy found =
            occupancy_of(gpu, {threads, usage.registers, usage.static_shared_bytes + dynamic});
        ASSERT_EQ(found.blocks, cuda_resident_blocks(kernel, threads, dynamic))
            << threads << " threads, " << usage.registers << " registers, " << dynamic << " bytes";
        limits.insert(found.limit());
      }
    }
  }
  EXPECT_EQ(limits.size(), all_resources.size());
  const auto model = std::ranges::find(gpu_models(), gpu.name, &Gpu::name);
  if (model == gpu_models().end()) return;
  EXPECT_EQ(
      std::tie(gpu.multiprocessors, gpu.sm.warps, gpu.sm.blocks, gpu.sm.shared_bytes),
      std::tie(model->multiprocessors, model->sm.warps, model->sm.blocks, model->sm.shared_bytes));
  EXPECT_NEAR(gpu.bytes_per_second / model->bytes_per_second, 1, 0.1);
}

Json last_launch_of(const std::string& arguments) {
  const Finished done = call("run --json " + arguments);
  const Json steps = done.json().at("timeline");
  Json last;
  for (const Json& step : steps) {
    if (step["kind"] == "launch") last = step;
    EXPECT_TRUE(step["kind"] == "launch" || !step.contains("occupancy"));
  }
  return last;
}

TEST(Occupancy, IsInTheTimelineWithAGpusName) {
  const std::string reduce =
      "reduce --device cpu --set variant=atomic --set size=4k --set block=32";
  EXPECT_FALSE(last_launch_of(reduce).contains("occupancy"));
  const Json launch = last_launch_of(reduce + " --gpu h100");
  EXPECT_EQ(launch["occupancy"], 0.5);
  EXPECT_EQ(launch["limited_by"], "blocks");
  EXPECT_EQ(launch["registers"].is_number(), !occupancy_kernels().empty() && find_nvcc());
  const Finished unknown = call("run scan --gpu h1000");
  EXPECT_EQ(unknown.status, 2);
  EXPECT_PRED2(mentions, unknown.errors, "rtx4090");
}

TEST(Occupancy, TakesNoRegistersFromADebugBuildsPtx) {
  const Json launch = last_launch_of("tests/formats/program-2.wwk --gpu a100");
  EXPECT_TRUE(launch["registers"].is_null());
  EXPECT_GT(launch["limiting_registers"], 32);
}

TEST(Occupancy, TakesARecordingsRegistersOnlyForItsOwnKindOfGpu) {
  const Scratch scratch;
  const std::string path = scratch.path("a.wwk");
  format::Writer::create(path, {.program = "a", .device = "cuda"});
  format::Writer(path, UINT64_MAX)
      .add(format::Launch{.kernel = "k",
                          .shape = {4, 256, 1000},
                          .registers = 64,
                          .static_shared_bytes = 24,
                          .capability = 90});
  const Json same = last_launch_of(path + " --gpu h200");
  EXPECT_EQ(same["occupancy"], 0.5);
  EXPECT_EQ(same["limited_by"], "registers");
  const Json other = last_launch_of(path + " --gpu a100");
  EXPECT_TRUE(other["registers"].is_null());
  EXPECT_EQ(other["shared_bytes"], 1024);
}

TEST(Occupancy, ReadsEachKernelsOwnLinesOfPtxassReport) {
  const char* report =
      "ptxas info    : Compiling entry function '_Z1av' for 'sm_90'\n"
      "ptxas info    : Used 10 registers, used 1 barriers, 2048 bytes smem\n"
      "ptxas info    : Compiling entry function '_Z1bv' for 'sm_90'\n"
      "    8 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
      "ptxas info    : Used 40 registers, 360 bytes cmem[0]\n";
  EXPECT_EQ(usage_in_report(report, "_Z1av", 90).value().static_shared_bytes, 2048);
  const KernelUsage second = usage_in_report(report, "_Z1bv", 90).value();
  EXPECT_EQ(std::pair(second.registers, second.static_shared_bytes), std::pair(40, 0));
  EXPECT_FALSE(usage_in_report(report, "_Z1cv", 90));
}

TEST_P(Hardware, CountsTheOperationsAndBytesOfAMatrixProduct) {
  const auto work_of = [](const char* variant, const char* size) {
    return run_lab(device(), "matmul", {{"variant", variant}, {"size", size}, {"block", "64"}})
        ->source()
        .count_work(0);
  };
  const LaunchWork naive = work_of("naive", "16");
  EXPECT_EQ(naive.counted_blocks, 4);
  EXPECT_EQ(naive.operations(), 2 * 16 * 16 * 16);
  EXPECT_EQ(naive.loaded_bytes, 8 * 16 * 16 * 16);
  EXPECT_EQ(naive.stored_bytes, 4 * 16 * 16);
  EXPECT_EQ(work_of("tiled", "16").loaded_bytes, naive.loaded_bytes / 8);

  const LaunchWork sampled = work_of("naive", "256");
  EXPECT_LT(sampled.counted_blocks, 32 * 32);
  EXPECT_DOUBLE_EQ(sampled.operations(), 2 * 256 * 256 * 256);
}

TEST_P(Hardware, CountsIntegerArithmeticOnlyOnLoadedValues) {
  const auto run = run_lab(device(), "reduce", {{"size", "64"}, {"block", "64"}});
  const LaunchWork work = run->source().count_work(launch_near(run->timeline(), 0));
  EXPECT_FALSE(work.is_floating());
  EXPECT_EQ(work.operations(), 63);
}

TEST_P(Hardware, TheViewShowsATimeOnlyIfAGpuMeasuredIt) {
  Offscreen screen(device(), {1200, 675}, "auto");
  State state = state_from(
      {{"lab", "matmul"}, {"set", "variant=naive"}, {"set", "block=16"}, {"view", "hardware"}});
  screen.open(state);
  const bool has_gpu = GetParam() == Backend::cuda;
  const std::string own = screen.svg(state);
  EXPECT_EQ(mentions(own, "Measured: "), has_gpu);
  EXPECT_EQ(mentions(own, "a model of the H100"), !has_gpu);
  EXPECT_PRED2(mentions, own, "1.02 kFLOP ÷ 4.35 kB");

  state.gpu = "rtx2060";
  const std::string other = screen.svg(state);
  EXPECT_FALSE(mentions(other, "Measured: "));
  for (const char* part :
       {"a model of the RTX 2060", "16 blocks, 16 of 32 warps", "leaves 26 SMs idle"})
    EXPECT_PRED2(mentions, other, part);
  state.future_hidden = true;
  EXPECT_FALSE(mentions(screen.svg(state), "50%"));
}

}  // namespace
}  // namespace warpwalk
