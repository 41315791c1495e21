// Reports each comparison's count, first cell and worst cell, as text or as JSON.
#include "app/cli/run_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/state/comparison.hpp"

namespace warpwalk {
namespace {

bool is_different(const BufferComparison& compared) { return compared.difference.differs(); }

Json cell_difference_json(const ArrayDifference& difference,
                          const std::optional<CellDifference>& cell) {
  if (!cell) return {};
  Json json = {{"cell", cell->cell},
               {"index", coordinates_of(difference.shape, cell->cell)},
               {"value", number_json(cell->value)},
               {"expected", number_json(cell->expected)},
               {"error", std::isinf(cell->error) ? Json() : Json(cell->error)}};
  if (difference.actual.type.form != CellType::Form::number)
    json["field"] = difference.actual.type.fields[cell->field].name;
  return json;
}

Json comparison_json(const BufferComparison& compared) {
  const ArrayDifference& difference = compared.difference;
  return {{"buffer", compared.name},
          {"step", compared.step},
          {"against", compared.reference},
          {"equal", !difference.differs()},
          {"tolerance", difference.tolerance},
          {"compared", difference.compared},
          {"count", difference.wrong},
          {"first", cell_difference_json(difference, difference.first)},
          {"worst", cell_difference_json(difference, difference.worst)},
          {"mismatch", difference.mismatch.empty() ? Json() : Json(difference.mismatch)},
          {"message", compared.message()}};
}

}  // namespace

RunComparisons::RunComparisons(HeadlessRun& run) {
  const State& state = run.state;
  RunSource& source = run.analysis.source();
  std::vector<std::string> notes;
  for (const Expectation& expectation : state.expected)
    expected_.push_back(compare_with_file(source, expectation, run.step, state.tolerance, notes));
  if (state.against) {
    RunLoader loader;
    against_ =
        compare_with_run(source, state.spec, *state.against, state.tolerance, loader, state.buffer);
  }
  run.progress.clear();
  for (const std::string& note : notes) fmt::print(stderr, "warpwalk: {}\n", note);
}

std::vector<Finding> RunComparisons::findings() const {
  std::vector<Finding> found;
  for (const BufferComparison& compared : expected_) {
    if (is_different(compared)) found.push_back(compared.finding());
  }
  return found;
}

bool RunComparisons::differ() const {
  return std::ranges::any_of(expected_, is_different) ||
         (against_ && against_->first_difference() != nullptr);
}

void RunComparisons::add_to(Json& report) const {
  if (!expected_.empty())
    report["correct"] = report["correct"] != false && std::ranges::none_of(expected_, is_different);
  for (const BufferComparison& compared : expected_)
    report["comparisons"].push_back(comparison_json(compared));
  if (!against_) return;
  for (const BufferComparison& compared : against_->buffers)
    report["comparisons"].push_back(comparison_json(compared));
  report["compared"] = {{"steps", against_->every_step ? "all" : "last"},
                        {"notes", against_->notes}};
  Json& difference = report["difference"];
  if (const BufferComparison* first = against_->first_difference()) {
    difference = comparison_json(*first);
    difference.update({{"cell", first->cell().index}, {"message", first->first_clause()}});
  }
}

void RunComparisons::print() const {
  for (const BufferComparison& compared : expected_) {
    if (!is_different(compared)) fmt::print("{}\n", compared.message());
  }
  if (!against_) return;
  if (const BufferComparison* first = against_->first_difference()) {
    fmt::print("They first differ at step {}, where {}.\n", first->step, first->first_clause());
  } else {
    fmt::print("{}\n", equal_runs_text(against_->every_step));
  }
  for (const BufferComparison& compared : against_->buffers) {
    if (is_different(compared) || compared.difference.tolerated > 0)
      fmt::print("  Step {}. {}\n", compared.step, compared.message());
  }
  for (const std::string& note : against_->notes) fmt::print("{}\n", note);
}

}  // namespace warpwalk
