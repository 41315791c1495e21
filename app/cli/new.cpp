// warpwalk new: writes a starter file for an own lab, or the skeleton of an exercise.
#include <fmt/core.h>

#include "app/cli/options.hpp"
#include "app/sources/own/starters.hpp"
#include "app/views/view_arguments.hpp"

namespace warpwalk {

int new_command(const Options& options) {
  write_own_file(options.output, starter_text(options.exercise));
  fmt::print("Wrote {}. Open it with: {}\n", options.output, as_command({{"lab", options.output}}));
  return 0;
}

}  // namespace warpwalk
