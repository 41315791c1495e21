// Records an entrant's run, and replays it under a timer.
#include "gpu/speed/timing.hpp"

#include <algorithm>

#include "gpu/labs/experiment.hpp"

namespace warpwalk {
namespace {

template <class Sample>
Spread sample(int repeats, Sample take) {
  take();
  std::vector<double> samples(repeats);
  std::ranges::generate(samples, take);
  return spread_of(std::move(samples));
}

Spread time_copy(Device& device, const Preparation& made, int repeats) {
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

Settings settings_of(const Contest& contest, const Entrant& entrant, int size) {
  Settings given = contest.settings;
  given.set("variant", entrant.variant);
  given.set("size", std::to_string(size));
  return given;
}

Timing time_entrant(Device& device, Progress& progress, const Contest& contest,
                    const Entrant& entrant, Heat heat) {
  const auto cpu = entrant.kind == Entrant::Kind::standard ? open_cpu_device() : nullptr;
  Device& runner = cpu != nullptr ? *cpu : device;
  const Recipe recipe{contest.lab, settings_of(contest, entrant, heat.size)};
  Preparation made = prepare_inputs(runner, recipe);
  if (entrant.kind == Entrant::Kind::copy) return {time_copy(runner, made, heat.repeats)};

  const Settings settings = made.variant_settings();
  const HostFunction host =
      entrant.host != nullptr ? entrant.host
                              : host_function(runner.backend(), contest.lab->name, entrant.variant);
  Timeline timeline(runner, progress, std::move(made.buffers), host, settings, 0);
  const Spread seconds = sample(heat.repeats, [&] { return timeline.time_run(entrant.only); });
  return {seconds, heat.judged ? contest.lab->judge(Evidence(timeline, settings)) : std::nullopt};
}

Effort count_effort(Device& device, Progress& progress, const Contest& contest,
                    const Entrant& entrant, int size) {
  Experiment experiment(device, progress, {contest.lab, settings_of(contest, entrant, size)});
  Costs& costs = experiment.costs();
  measure_costs(experiment.timeline(), 0, static_cast<int>(experiment.script().stages.size()),
                costs);
  return {costs.work(), costs.depth(experiment.script()), costs.untraced_stages() > 0};
}

}  // namespace warpwalk
