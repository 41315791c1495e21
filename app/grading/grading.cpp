// Tries the sizes around every warp and block boundary, smallest first.
#include "app/grading/grading.hpp"

#include "app/sources/own/program.hpp"
#include "gpu/analysis/findings.hpp"
#include "gpu/labs/lab_run.hpp"

namespace warpwalk {
namespace {

std::vector<Settings> cases_for(const Lab& lab) {
  const std::vector<std::string>& orders = lab.require_setting("thread-order").choices;
  const std::vector<std::string>& shapes = lab.require_setting("distribution").choices;
  std::vector<Settings> cases;
  // The last size has more blocks than one block of 32 threads can combine, at two cells per
  // thread.
  for (const int size : {1,  2,  3,   4,   5,   8,   16,  31,   32,   33,   48,   63,
                         64, 65, 100, 255, 256, 257, 513, 1023, 1024, 1025, 2049, 4099}) {
    for (const int block : {32, 64, 256, 1024}) {
      for (const std::string& order : orders) {
        // The simplest case has uniform input. The others cycle through the distributions.
        const bool plainest = block == 32 && order == orders.front();
        cases.push_back(
            {{"size", std::to_string(size)},
             {"block", std::to_string(block)},
             {"thread-order", order},
             {"distribution", plainest ? "uniform" : shapes[cases.size() % shapes.size()]},
             {"seed", std::to_string(cases.size() % 7 + 1)}});
        if (std::ranges::count(shapes, cases.back().text("distribution")) == 0)
          cases.back().erase("distribution");
      }
    }
  }
  return cases;
}

}  // namespace

Grade grade(const Lab& lab, Progress& progress) {
  const std::unique_ptr<Device> cpu = open_cpu_device();
  LabConfig config{.lab = &lab, .program = program_of(lab)};
  config.program->compile(*cpu, progress);
  Grade given;
  for (const Settings& settings : cases_for(lab)) {
    ++given.cases;
    config.given = settings;
    try {
      RunAnalysis run(start_lab(*cpu, progress, config));
      const Findings found = examine(run);
      if (!found.all.empty()) {
        const Finding& first = found.all.front();
        given.failure = {settings, bug_name(first.kind), first.message, first.step};
      } else if (found.unchecked_launches > 0) {
        given.failure = {settings, "unchecked", found.caveat};
      }
    } catch (const BadInput& failure) {
      given.failure = {settings, "crash", failure.what()};
      return given;
    }
    if (given.failure) break;
  }
  try {
    config.given = effort_settings;
    RunAnalysis run(start_lab(*cpu, progress, config));
    measure_costs(run.source(), 0, static_cast<int>(run.timeline().stages.size()), run.costs());
    given.effort = {run.costs().work(), run.costs().depth(run.timeline()),
                    run.costs().untraced_stages() > 0};
  } catch (const BadInput& failure) {
    if (!given.failure) given.failure = {effort_settings, "crash", failure.what()};
  }
  return given;
}

}  // namespace warpwalk
