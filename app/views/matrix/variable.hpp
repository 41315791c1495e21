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
  /// Asks for the block's lines if a variable is chosen, or if that is quick.
  void update(Frame& frame, std::int64_t block, bool is_wanted);

  /// Empty if there is none to show.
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

  std::vector<std::string> names_;   ///< Of the variables that have a value in some thread.
  std::vector<std::string> values_;  ///< By thread.
};

}  // namespace warpwalk
