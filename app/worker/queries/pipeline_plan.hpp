// Which buffers the pipeline view shows at a step, found from what the stages read and write.
#pragma once

#include <vector>

#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// The buffers of one pass: the stages around a step that have the same phase and digit.
struct PipelinePlan {
  struct Row {
    int buffer;            ///< By its name at the step, which a later swap may change.
    int last_buffer;       ///< By its name at the end of the pass.
    int first_stage;       ///< The first to use it.
    int length;            ///< At that stage.
    bool produced;         ///< That stage writes it.
    int first_write = -1;  ///< The first stage to write it.
  };
  /// What joins the last row to those above it.
  enum class Link : std::uint8_t {
    none,
    scatter,  ///< `last_stage` fills it from the row of `source`.
    ranges,   ///< The two rows above it may hold the bounds of ranges in it.
  };

  std::vector<Row> rows;  ///< Inputs first, then in the order of their use, and the result last.
  Link link = Link::none;
  int source = 0;
  int last_stage = -1;  ///< The last of the pass that does work.
};

PipelinePlan plan_pipeline(const Timeline& timeline, int step);

/// The cells of a stage's first global buffer that each of its blocks takes.
int cells_of_block(const Stage& stage);

}  // namespace warpwalk
