// Computes the answers to a page's questions, and checks its claims. Both come from the run.
#pragma once

#include <variant>

#include "app/lessons/lesson.hpp"
#include "app/worker/query.hpp"
#include "gpu/labs/lab_run.hpp"

namespace warpwalk {

struct Solution {
  std::string text;
  int step;                    ///< The step that shows the answer.
  std::vector<LineMove> line;  ///< To the warp's line that shows it, if one does.

  bool is_matched_by(std::string_view guess) const;
};

/// The step at which a page starts.
int first_step_of(const Page& page, const RunInfo& run_info);
/// The step at which a page ends, after it has played or its question is answered.
int last_step_of(const Page& page, const RunInfo& run_info);

/// `what` is, for example, "value keys:3". Throws `BadInput` if the run has no such thing.
Solution solve(RunAnalysis& analysis, const Page& page, std::string_view what);

/// Runs a page, checks that all it names exists and all its claims are true, and solves its
/// question.
std::optional<Solution> verify(const Page& page, Device& device);

struct SolutionQuery {
  /// The solution or an error message. An error is ignored if the page has been turned meanwhile.
  using Answer = std::variant<Solution, std::string>;
  static constexpr Priority priority = Priority::background;
  static constexpr Validity validity = Validity::run;

  std::shared_ptr<const Page> page;

  bool operator==(const SolutionQuery&) const = default;
  Answer answer(QueryContext& context) const;
};

}  // namespace warpwalk
