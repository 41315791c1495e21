// The annotation with which a stage says which bits of the keys it sorts by. `Run::digit` writes
// it.
#pragma once

#include "gpu/model/timeline.hpp"

namespace warpwalk {

struct Digit {
  int shift = 0;
  int bits = 0;  ///< 0 if the stage does not sort by a digit.
};

inline Digit digit_of(const Stage& stage) {
  return {stage.annotation("digit shift"), stage.annotation("digit bits")};
}

inline void set_digit(Stage& stage, Digit digit) {
  stage.annotations["digit shift"] = digit.shift;
  stage.annotations["digit bits"] = digit.bits;
}

}  // namespace warpwalk
