// The speed panel: time against size for each benchmark entry, or work and depth without a GPU.
#pragma once

#include <map>

#include "app/panels/dialogs.hpp"
#include "app/state/sweep.hpp"
#include "app/views/frame.hpp"

namespace warpwalk {

class SpeedPanel {
 public:
  void draw(Frame& frame, Rect area, Dialogs& dialogs);

 private:
  std::map<const Lab*, Sweep> sweeps_;
  int attempts_ = 0;
};

}  // namespace warpwalk
