// Marks a file against its exercise's reference, with the checker on.
#pragma once

#include <optional>
#include <string>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

struct Grade {
  struct Failure {
    Settings settings;
    std::string kind;  ///< A finding's, or "crash" for code that does not come to its end.
    std::string message;
    int step = 0;
  };
  struct Effort {
    std::uint64_t work;
    int depth;
    bool partial;  ///< It calls a library step, whose work is not counted.
  };

  int cases = 0;  ///< Those that were tried, which end with the first that fails.
  std::optional<Failure> failure;
  std::optional<Effort> effort;  ///< At `effort_settings`, if it runs there.
};

inline const Settings effort_settings = {{"size", "1024"}, {"block", "256"}};

/// It runs on the CPU, whose threads can be put in any order. Throws `CompileError` if the file
/// does not compile.
Grade grade(const Lab& lab, Progress& progress);

}  // namespace warpwalk
