// A line of a run's source code.
#pragma once

namespace warpwalk {

struct Place {
  unsigned file = 0;  ///< The `SourceFile::id` of its file.
  int line = 0;       ///< From 1; 0 if it is not known.

  bool operator==(const Place&) const = default;
};

}  // namespace warpwalk
