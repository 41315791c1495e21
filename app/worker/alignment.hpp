// Aligns a run's buffers with its input, so that a block's sum is drawn under that block's cells.
#pragma once

#include <vector>

#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// A column is one cell of the input. It uses only the launches' configurations and arguments.
class Alignment {
 public:
  explicit Alignment(const Timeline& timeline);

  /// The input's length, or a little more where it gets padded.
  double columns() const { return columns_; }
  /// How many columns one cell of a buffer spans at a step.
  double pitch(int step, int buffer) const;

 private:
  double columns_of_block(const Stage& stage) const;
  double natural_pitch(int step, int buffer) const;

  const Timeline& timeline_;
  std::vector<double> pitches_;  ///< By buffer; 0 until it is first used.
  double columns_ = 1;
};

}  // namespace warpwalk
