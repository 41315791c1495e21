// One variable of a kernel, with a cell for each thread of a block.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/views/frame.hpp"
#include "app/views/matrix/layout.hpp"
#include "app/worker/queries/matrix_block.hpp"

namespace warpwalk {

class BlockVariable {
 public:
  /// Asks for the block's lines if `is_wanted`. The variable is the chosen one, or else the one
  /// that the threads store, or else with `takes_any` the last that is declared.
  void update(Frame& frame, std::int64_t block, bool is_wanted, bool takes_any);

  /// One that the user has not chosen is shown only while some thread has a value in it.
  bool is_shown() const { return !name_.empty() && (is_chosen_ || has_values_); }
  const std::string& name() const { return name_; }
  /// The buffer that the threads store it to, or -1.
  int stored_to() const { return name_ == lines_.stored_variable ? lines_.stored_to : -1; }
  /// "118 = 82 + 4 × 9": a thread's latest assignment to it. Empty if there is none.
  std::string arithmetic(int thread) const;

  /// Returns the box of its cells.
  Rect draw(Frame& frame, Rect slot, Camera& camera) const;

 private:
  void read_values();
  void draw_title(Frame& frame, Rect box) const;

  std::shared_ptr<const Timeline> timeline_;
  BlockLinesQuery asked_;
  BlockLinesQuery::Answer lines_;
  std::string name_;
  std::vector<int> rows_;  ///< For each warp, the last that is done.
  int warp_at_line_ = -1;
  bool is_chosen_ = false;
  bool has_values_ = false;

  std::vector<std::string> names_;   ///< Of the variables in scope.
  std::vector<std::string> values_;  ///< By thread.
};

}  // namespace warpwalk
