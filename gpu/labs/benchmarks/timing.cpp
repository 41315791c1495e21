// Records the run of a benchmark entry, and replays it with a timer.
#include "gpu/labs/benchmarks/timing.hpp"

#include <algorithm>

#include "gpu/analysis/run_analysis.hpp"
#include "gpu/labs/lab_run.hpp"

namespace warpwalk {
namespace {

template <class Sample>
Spread sample(int repeats, Sample take) {
  take();
  std::vector<double> samples(repeats);
  std::ranges::generate(samples, take);
  return spread_of(std::move(samples));
}

Spread time_copy(Device& device, const InputSetup& made, int repeats) {
  std::size_t bytes = 0;
  for (const InputBuffer& input : made.buffers) bytes += input.memory.bytes();
  const Memory copy(device, bytes);
  return sample(repeats, [&] {
    return device.time([&] {
      unsigned char* to = copy.data();
      for (const InputBuffer& input : made.buffers) {
        device.copy(to, input.memory.data(), input.memory.bytes());
        to += input.memory.bytes();
      }
    });
  });
}

}  // namespace

Spread spread_of(std::vector<double> samples) {
  std::ranges::sort(samples);
  return {samples[samples.size() / 2], samples.front(), samples.back()};
}

Settings settings_of(const Benchmark& benchmark, const BenchmarkEntry& entry, int size) {
  Settings given = benchmark.settings;
  given.set("variant", entry.variant);
  given.set("size", std::to_string(size));
  return given;
}

Timing time_entry(Device& device, Progress& progress, const Benchmark& benchmark,
                  const BenchmarkEntry& entry, TimingPlan plan) {
  const auto cpu = entry.kind == BenchmarkEntry::Kind::standard ? open_cpu_device() : nullptr;
  Device& runner = cpu != nullptr ? *cpu : device;
  const LabConfig config{benchmark.lab, settings_of(benchmark, entry, plan.size)};
  InputSetup made = prepare_inputs(runner, config);
  if (entry.kind == BenchmarkEntry::Kind::copy) return {time_copy(runner, made, plan.repeats)};

  const Settings settings = made.variant_settings();
  const Code code = entry.host != nullptr
                        ? Code(entry.host)
                        : variant_code(runner.backend(), benchmark.lab->name, entry.variant);
  Replay source(runner, progress, std::move(made.buffers), code, settings, 0);
  const Spread seconds = sample(plan.repeats, [&] { return source.time_run(entry.only); });
  return {seconds,
          plan.checked ? benchmark.lab->check_result(RunBuffers(source, settings)) : std::nullopt};
}

Effort count_effort(Device& device, Progress& progress, const Benchmark& benchmark,
                    const BenchmarkEntry& entry, int size) {
  RunAnalysis analysis(
      start_lab(device, progress, {benchmark.lab, settings_of(benchmark, entry, size)}));
  Costs& costs = analysis.costs();
  measure_costs(analysis.source(), 0, static_cast<int>(analysis.timeline().stages.size()), costs);
  return {costs.work(), costs.depth(analysis.timeline()), costs.untraced_stages() > 0};
}

}  // namespace warpwalk
