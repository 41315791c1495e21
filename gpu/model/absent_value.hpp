// The value that stands for a cell which does not exist, or was not read.
#pragma once

#include "gpu/model/value.hpp"

namespace warpwalk {

/// It has no bytes, and counts as unwritten.
inline Value absent_value() {
  Value value;
  value.mark_unwritten();
  return value;
}

}  // namespace warpwalk
