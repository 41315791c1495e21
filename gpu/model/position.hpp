// A position in a run: a step and, optionally, a source line within it.
#pragma once

#include <cstdint>
#include <optional>

namespace warpwalk {

/// The point at which one warp has executed `line` source lines of a step.
struct WarpLine {
  std::int64_t block = 0;
  int warp = 0;
  int line = 0;

  bool operator==(const WarpLine&) const = default;
};

/// The end of a step, or a line within it. A source without `Capabilities::lines` ignores the line.
struct Position {
  Position(int whole_step = 0) : step(whole_step) {}
  Position(int in_step, WarpLine at) : step(in_step), line(at) {}

  int step;
  std::optional<WarpLine> line;

  bool operator==(const Position&) const = default;
};

}  // namespace warpwalk
