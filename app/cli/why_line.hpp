// The parts of `why` that come from a warp's lines: a variable, a cell within a step, arithmetic.
#pragma once

#include <optional>
#include <string>

#include "app/cli/headless_run.hpp"
#include "gpu/analysis/provenance.hpp"

namespace warpwalk {

/// `why --variable`
int why_variable(const Options& options, HeadlessRun& run);

/// The step at whose end a cell holds what it does at the run's line, if there is one.
std::optional<int> step_with_same_value(HeadlessRun& run, CellId cell);
/// `why --cell --line`, where there is none.
int why_within_step(const Options& options, HeadlessRun& run, CellId cell);

/// How a thread computed what it wrote. `nullopt` if its lines are not known.
std::optional<Assignment> arithmetic_of(RunSource& source, const Write& write);

}  // namespace warpwalk
