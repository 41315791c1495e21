// warpwalk new: writes a starter file for an own lab, an exercise, or a main() for kernels.
#include <fmt/core.h>

#include "app/cli/options.hpp"
#include "app/sources/own/starters.hpp"
#include "app/sources/programs/main_writer.hpp"
#include "app/views/view_arguments.hpp"

namespace warpwalk {

int new_command(const Options& options) {
  write_own_file(options.output, options.kernels_file.empty()
                                     ? starter_text(options.exercise)
                                     : main_for(options.kernels_file, options.output));
  fmt::print("Wrote {}. Open it with: {}\n", options.output, as_command({{"lab", options.output}}));
  return 0;
}

}  // namespace warpwalk
