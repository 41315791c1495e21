// Marks a file against its exercise's reference, with the checker on.
#pragma once

#include <optional>
#include <string>

#include "app/sources/spec.hpp"

namespace warpwalk {

struct Grade {
  struct Failure {
    Settings settings;
    std::string kind;  ///< The kind of a finding, or "crash" for code that does not finish.
    std::string message;
    int step = 0;
    std::string values;  ///< The input, as --values takes it. Empty if it is generated.
  };
  struct Effort {
    std::uint64_t work;
    int depth;
    bool partial;  ///< It calls a library step, whose work is not counted.
  };

  int cases = 0;  ///< The number of cases tried. Grading stops at the first failure.
  std::optional<Failure> failure;
  std::string caveat;  ///< What could not be checked, which never fails a file. Usually empty.
  std::optional<Effort> effort;  ///< At `effort_settings`, if it runs there.
};

inline const Settings effort_settings = {{"size", "1024"}, {"block", "256"}};

/// Runs on the CPU, where the thread order can be chosen. Throws `CompileError` if the file does
/// not compile.
Grade grade(const Lab& lab, CompilerChoice compiler, Progress& progress);

}  // namespace warpwalk
