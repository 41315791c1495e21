// What a page can ask of a run, or claim about it. The answer always comes from the run.
#pragma once

#include <variant>

#include "app/lessons/lesson.hpp"
#include "app/worker/query.hpp"
#include "gpu/labs/lab_run.hpp"

namespace warpwalk {

struct Solution {
  std::string text;
  int step;  ///< The one that shows it.

  bool is_matched_by(std::string_view guess) const;
};

/// The step that a page's views begin at.
int first_step_of(const Page& page, const RunInfo& run_info);
/// The one where they end, once it has played or its question is answered.
int last_step_of(const Page& page, const RunInfo& run_info);

/// `what` is such as "value keys:3". Throws `BadInput` if the run has no such thing.
Solution solve(RunAnalysis& analysis, const Page& page, std::string_view what);

/// Runs a page, checks that it names nothing absent and claims nothing false, and solves its
/// question.
std::optional<Solution> verify(const Page& page, Device& device);

struct SolutionQuery {
  /// Or why there is none: that is no failure if the page has been turned meanwhile.
  using Answer = std::variant<Solution, std::string>;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  std::shared_ptr<const Page> page;

  bool operator==(const SolutionQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
