// A request to go to one of a warp's executed lines. It waits until those are known.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "app/state/directive.hpp"
#include "gpu/model/timeline.hpp"

namespace warpwalk {

struct LineMove {
  enum class Kind : std::uint8_t {
    into,     ///< The next line, which may be in a call.
    over,     ///< The next line that is not in a deeper call.
    out,      ///< The next line of the caller.
    enter,    ///< The step's first line, or its last if the direction is backwards.
    place,    ///< The next time that one of `places` runs.
    finding,  ///< Where the chosen thread runs one of `places` in this step, and accesses `cell`.
    named,    ///< The line that `name` gives.
  };

  Kind kind = Kind::into;
  int direction = 1;
  std::vector<Place> places;
  std::optional<CellId> cell;
  Directive name;
};

}  // namespace warpwalk
