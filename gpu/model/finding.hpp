// A bug or an error at one step of a run.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gpu/model/timeline.hpp"

namespace warpwalk {

enum class BugKind : std::uint8_t {
  race,
  out_of_bounds,
  uninitialized,
  divergent_barrier,
  bad_launch,
  wrong_result,
  // Errors of a running program.
  cuda_error,
  exception,
  bad_pointer,
  misaligned,
  bad_warp_sync,
  hang,
  // Warnings.
  never_written,
  not_finite,
  same_value_race,
  exit_before_barrier
};

/// A warning is about code that may be correct, and does not change the exit status.
constexpr bool is_warning(BugKind kind) { return kind >= BugKind::never_written; }

/// The name in JSON output, such as "out-of-bounds".
inline const char* bug_name(BugKind kind) {
  constexpr std::array names = {
      "race",          "out-of-bounds", "uninitialized",   "divergent-barrier",
      "bad-launch",    "wrong-result",  "cuda-error",      "exception",
      "bad-pointer",   "misaligned",    "bad-warp-sync",   "hang",
      "never-written", "not-finite",    "same-value-race", "exit-before-barrier"};
  return names[static_cast<int>(kind)];
}

struct Finding {
  BugKind kind;
  int step;
  std::string message;
  /// For an out-of-bounds access, this has the invalid index.
  std::optional<CellId> cell;
  std::vector<std::int64_t> threads;  ///< Grid-wide thread indices.
  std::vector<Place> places;
  std::int64_t count = 1;  ///< How often it occurs.
};

/// The result of checking a run.
struct Findings {
  std::vector<Finding> all;  ///< Sorted by step, with a wrong result last.
  std::vector<Finding> warnings;
  int unchecked_launches = 0;
  /// A sentence on what was not checked, and why. Empty if all was.
  std::string caveat;

  bool has(BugKind kind) const { return std::ranges::count(all, kind, &Finding::kind) > 0; }
};

/// A sentence about the first error in a result, or `nullopt` if the result is correct.
using Mismatch = std::optional<std::string>;

}  // namespace warpwalk
