// The few source lines that an exported picture shows with a step.
#pragma once

#include <string>
#include <vector>

#include "app/views/frame.hpp"

namespace warpwalk {

struct SourceExcerpt {
  struct Row {
    int number;  ///< 0 for a line that a fault has removed.
    std::string text;
    Colour highlight;  ///< 0 for none.
  };

  std::string path;
  std::vector<Row> rows;
};

/// It has no rows if the run has no code.
SourceExcerpt source_excerpt(const Frame& frame, int most_rows);

}  // namespace warpwalk
