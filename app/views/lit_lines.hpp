// Which lines of the source a step ran, and which of them to keep in sight.
#pragma once

#include <map>

#include "app/views/frame.hpp"

namespace warpwalk {

/// The colour of each lit line, by file and line.
using Lights = std::map<std::pair<unsigned, int>, Colour>;

Lights lights_of(const Frame& frame);

struct SourceFocus {
  const SourceFile* file = nullptr;
  int first = 0;
  int last = 0;
  bool is_lit = false;  ///< Otherwise it is a kernel's head, or a fault's change.

  bool operator==(const SourceFocus&) const = default;
};

SourceFocus focus_of(const Frame& frame, const Lights& lights);

}  // namespace warpwalk
