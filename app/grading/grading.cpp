// Tries the sizes around every warp and block boundary, smallest first, on all cores.
#include "app/grading/grading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <future>

#include "app/sources/own/own_run.hpp"
#include "gpu/analysis/findings.hpp"
#include "gpu/base/cores.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

struct Case {
  Settings settings;
  std::string values;
};

struct Outcome {
  std::optional<Grade::Failure> failure;
  bool is_out_of_time = false;
  std::string caveat;
  std::uint64_t work = 0;
};

constexpr double case_time_limit = 30;
/// A size is at most twice the one before, so code that runs out of time without ever having done
/// this much work is in an endless loop.
constexpr std::uint64_t work_of_slow_code = 1 << 19;

/// Sums overflow 32 bits, and one value has the bits of unwritten memory.
std::string extreme_values(int size, int first) {
  constexpr std::array<int, 11> extremes = {INT_MAX,   INT_MAX,     INT_MIN, -1,
                                            INT_MIN,   INT_MIN,     0,       INT_MAX,
                                            -16843010, INT_MAX - 1, 16777217};
  std::vector<int> values(size);
  for (int at = 0; at < size; ++at) values[at] = extremes[(first + at) % extremes.size()];
  return fmt::format("{}", fmt::join(values, ","));
}

std::vector<Case> cases_for(const Lab& lab) {
  const std::vector<std::string>& orders = lab.require_setting("thread-order").choices;
  const std::vector<std::string>& shapes = lab.require_setting("distribution").choices;
  const InputKind kind = lab.wants(lab.resolve({}));
  const bool takes_numbers = kind == InputKind::numbers || kind == InputKind::numbers_or_image;
  std::vector<Case> cases;
  std::size_t generated = 0;
  // The last size has more blocks than one block of 32 threads can combine, at two cells per
  // thread.
  for (const int size : {1,  2,  3,   4,   5,   8,   16,  31,   32,   33,   48,   63,
                         64, 65, 100, 255, 256, 257, 513, 1023, 1024, 1025, 2049, 4099}) {
    for (const int block : {32, 64, 256, 1024}) {
      for (const std::string& order : orders) {
        // The simplest case has uniform input. The others cycle through the distributions.
        const bool plainest = block == 32 && order == orders.front();
        Settings settings = {
            {"size", std::to_string(size)},
            {"block", std::to_string(block)},
            {"thread-order", order},
            {"distribution", plainest ? "uniform" : shapes[generated % shapes.size()]},
            {"seed", std::to_string(generated % 7 + 1)}};
        ++generated;
        if (std::ranges::count(shapes, settings.text("distribution")) == 0)
          settings.erase("distribution");
        cases.push_back({settings});
      }
    }
    if (!takes_numbers || size > 100) continue;
    for (const int first : {0, 4}) {
      cases.push_back({{{"size", std::to_string(size)},
                        {"block", first == 0 ? "32" : "64"},
                        {"thread-order", orders.front()}},
                       extreme_values(size, first)});
    }
  }
  return cases;
}

class Grader {
 public:
  Grader(const Lab& lab, CompilerChoice compiler, Progress& progress) : progress_(progress) {
    config_.lab.lab = &lab;
    config_.time_limit = case_time_limit;
    config_.cores = 1;
    build_for(*open_cpu_device(), lab, compiler, config_.built, progress);
  }

  Grade grade() {
    const std::vector<Case> cases = cases_for(*config_.lab.lab);
    Grade given;
    std::uint64_t most_work = 0;
    for (Outcome& outcome : run_all(cases)) {
      if (outcome.is_out_of_time && most_work > work_of_slow_code) {
        given.caveat = fmt::format("It is too slow to try from size {} on.",
                                   cases[given.cases].settings.text("size"));
        break;
      }
      ++given.cases;
      most_work = std::max(most_work, outcome.work);
      if (given.caveat.empty()) given.caveat = outcome.caveat;
      given.failure = std::move(outcome.failure);
      if (given.failure) break;
    }
    if (given.failure && given.failure->kind == "crash") return given;
    try {
      const std::unique_ptr<Device> cpu = open_cpu_device();
      RunAnalysis run(start({effort_settings}, *cpu));
      given.effort = {run.costs().work(), run.costs().depth(run.timeline()),
                      run.costs().untraced_stages() > 0};
    } catch (const BadInput& failure) {
      if (!given.failure && given.caveat.empty())
        given.failure = {effort_settings, "crash", failure.what()};
    }
    return given;
  }

 private:
  std::unique_ptr<RunSource> start(const Case& tried, Device& cpu) const {
    OwnConfig config = config_;
    const Lab& lab = *config.lab.lab;
    config.lab.given = tried.settings;
    if (!tried.values.empty()) {
      config.lab.input = std::make_shared<Input>(
          load_input({.values = tried.values}, lab.wants(lab.resolve({})), progress_));
    }
    // The checker finds a race in any order. The order within a warp matters only to atomics, and
    // the smallest block shows that.
    config.always_in_lockstep =
        tried.settings.whole("size") > 65 || tried.settings.whole("block") > 32;
    return start_own_lab(cpu, progress_, config);
  }

  Outcome run(const Case& tried, Device& cpu) const {
    Outcome outcome;
    try {
      RunAnalysis analysis(start(tried, cpu));
      outcome.work = analysis.costs().work();
      const Findings found = examine(analysis);
      outcome.caveat = found.caveat;
      if (found.all.empty()) return outcome;
      const Finding& first = found.all.front();
      outcome.failure = {tried.settings, bug_name(first.kind), first.message, first.step,
                         tried.values};
    } catch (const BadInput& failure) {
      outcome.is_out_of_time = dynamic_cast<const OutOfTime*>(&failure) != nullptr;
      outcome.failure = {tried.settings, "crash", failure.what(), 0, tried.values};
    }
    return outcome;
  }

  /// Every case up to the first that fails is run.
  std::vector<Outcome> run_all(const std::vector<Case>& cases) const {
    std::vector<Outcome> outcomes(cases.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      // Destroyed last, so that a failure or an exception stops the other threads too.
      const std::shared_ptr<void> stop_all(nullptr, [&](void*) { next = cases.size(); });
      const std::unique_ptr<Device> cpu = open_cpu_device();
      for (std::size_t at = 0; (at = next++) < cases.size();) {
        outcomes[at] = run(cases[at], *cpu);
        if (outcomes[at].failure) return;
      }
    };
    std::vector<std::future<void>> workers(std::clamp(usable_cores(), 1, 16));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
    for (std::future<void>& worker : workers) worker.get();
    return outcomes;
  }

  Progress& progress_;
  OwnConfig config_;
};

}  // namespace

Grade grade(const Lab& lab, CompilerChoice compiler, Progress& progress) {
  return Grader(lab, compiler, progress).grade();
}

}  // namespace warpwalk
