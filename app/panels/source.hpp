// The source panel: the running variant's own text, with this step's lines lit.
#pragma once

#include <map>

#include "app/views/frame.hpp"

namespace warpwalk {

class SourcePanel {
 public:
  void draw(Frame& frame, Rect area);

 private:
  /// The lines to keep in sight. The panel scrolls only when these change.
  struct Focus {
    const SourceFile* file = nullptr;
    int first = 0;
    int last = 0;

    bool operator==(const Focus&) const = default;
  };

  Focus focus_;
  const SourceFile* file_ = nullptr;
  double scroll_ = 0;  ///< In lines.
};

}  // namespace warpwalk
