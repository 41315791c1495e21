// Reads the expected files or starts the second run, and applies the default tolerances.
#include "app/state/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/io/expected.hpp"
#include "gpu/base/error.hpp"
#include "gpu/labs/catalogue.hpp"

namespace warpwalk {
namespace {

/// The result buffers of the built-in lab that made the run; none if no lab did.
std::vector<std::string> results_of(const RunInfo& run) {
  const auto lab = std::ranges::find(all_labs(), run.algorithm, &Lab::name);
  return lab == all_labs().end() ? std::vector<std::string>() : lab->results;
}

std::string name_of_second_run(const SecondRun& second_run) {
  std::string name = second_run.other != nullptr ? second_run.other->name
                     : second_run.without_fault  ? "the correct code"
                                                 : "";
  for (const auto& [setting, text] : second_run.changes.all())
    name += fmt::format("{}{}={}", name.empty() ? "" : " ", setting, text);
  return name;
}

/// `compare` returns the comparisons, and may fill in the rest of the answer.
template <class Compare>
DrawableComparisons make_drawable(Compare compare) {
  DrawableComparisons made;
  try {
    for (BufferComparison& compared : compare(made)) {
      std::shared_ptr<const DifferenceMap> map;
      if (ArrayDifference& found = compared.difference;
          found.differs() && !found.severities.empty())
        map = std::make_shared<DifferenceMap>(std::move(found.severities), found.shape);
      made.items.push_back({std::move(compared), std::move(map)});
    }
  } catch (const BadInput& error) {
    made.problem = error.what();
  }
  std::stable_partition(made.items.begin(), made.items.end(),
                        [](const auto& item) { return item.compared.difference.differs(); });
  return made;
}

}  // namespace

double parse_tolerance(std::string_view text) {
  const double tolerance = parse_number(trim(text)).value_or(-1);
  if (tolerance >= 0 && std::isfinite(tolerance)) return tolerance;
  throw BadInput(
      fmt::format("A tolerance is a number from 0 up, such as 1e-3, and not '{}'.", text));
}

BufferComparison compare_with_file(RunSource& run, const Expectation& expectation, int usual_step,
                                   std::optional<double> tolerance,
                                   std::vector<std::string>& notes) {
  const Timeline& timeline = run.timeline();
  int step = expectation.step.value_or(usual_step);
  if (step == Playback::end) step = timeline.steps();
  if (step > timeline.steps())
    throw BadInput(fmt::format("{} is expected at step {}, but the run ends at step {}.",
                               expectation.buffer, step, timeline.steps()));
  const int buffer = timeline.require(expectation.buffer, step);
  return compare_buffer(run, step, buffer,
                        read_expected(expectation.path, timeline.buffers[buffer],
                                      timeline.length(step, buffer), run.progress(), notes),
                        std::filesystem::path(expectation.path).filename(),
                        {tolerance.value_or(default_float_tolerance), tolerance.value_or(0)});
}

RunComparison compare_with_run(RunSource& run, const Spec& spec, const SecondRun& second_run,
                               std::optional<double> tolerance, RunLoader& loader,
                               const std::string& only) {
  const Spec other_spec = second_run.applied_to(spec);
  const std::unique_ptr<RunSource> other =
      loader.load(other_spec, other_spec.runner(run.device()), run.progress())();
  RunComparisonOptions options{tolerance.value_or(0), name_of_second_run(second_run), only};
  if (!results_of(other->run_info()).empty()) options.results = results_of(run.run_info());
  RunComparison made = compare_runs(run, *other, options);
  for (const std::string& note : other->run_info().notes) {
    if (std::ranges::count(run.run_info().notes, note) == 0)
      made.notes.push_back(fmt::format("In {}: {}", options.other_name, note));
  }
  for (const Finding& error : std::span(other->run_info().errors)
                                  .first(std::min<std::size_t>(other->run_info().errors.size(), 1)))
    made.notes.push_back(fmt::format("{} has an error at step {}: {}", options.other_name,
                                     error.step, error.message));
  return made;
}

ExpectedQuery::ExpectedQuery(const State& state)
    : expected(state.expected), tolerance(state.tolerance) {
  std::error_code reported_by_read;
  for (const Expectation& expectation : expected)
    saved_at.push_back(
        std::filesystem::last_write_time(expected_file(expectation.path), reported_by_read));
}

ExpectedQuery::Answer ExpectedQuery::answer(QueryContext& context) const {
  return make_drawable([&](Answer& made) {
    std::vector<BufferComparison> all;
    all.reserve(expected.size());
    for (const Expectation& expectation : expected)
      all.push_back(
          compare_with_file(context.source(), expectation, Playback::end, tolerance, made.notes));
    return all;
  });
}

AgainstQuery::Answer AgainstQuery::answer(QueryContext& context) const {
  return make_drawable([&](Answer& made) {
    RunComparison runs =
        compare_with_run(context.source(), context.spec, second_run, tolerance, *loader);
    made.notes = std::move(runs.notes);
    made.every_step = runs.every_step;
    return std::move(runs.buffers);
  });
}

}  // namespace warpwalk
