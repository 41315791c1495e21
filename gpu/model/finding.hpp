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
  bad_pointer
};

/// The name in JSON output, such as "out-of-bounds".
inline const char* bug_name(BugKind kind) {
  constexpr std::array names = {"race",       "out-of-bounds", "uninitialized", "divergent-barrier",
                                "bad-launch", "wrong-result",  "cuda-error",    "exception",
                                "bad-pointer"};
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

/// A sentence about the first error in a result, or `nullopt` if the result is correct.
using Mismatch = std::optional<std::string>;

}  // namespace warpwalk
