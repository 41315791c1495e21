// Which source lines a step ran, and which of them to scroll to.
#pragma once

#include <map>

#include "app/views/frame.hpp"

namespace warpwalk {

/// The colour of each highlighted line, by file and line.
using LineHighlights = std::map<std::pair<unsigned, int>, Colour>;

LineHighlights highlights_of(const Frame& frame);

struct SourceFocus {
  const SourceFile* file = nullptr;
  int first = 0;
  int last = 0;
  bool is_highlighted = false;  ///< If false, it is a kernel's signature or a fault's change.

  bool operator==(const SourceFocus&) const = default;
};

SourceFocus focus_of(const Frame& frame, const LineHighlights& highlights);

}  // namespace warpwalk
