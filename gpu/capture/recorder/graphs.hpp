// What an executable graph launches, and the memory that its nodes name.
#pragma once

#include <cstddef>
#include <vector>

#include "gpu/capture/recorder/driver.hpp"

namespace warpwalk::recorder {

struct GraphContents {
  /// Adds the nodes of a graph and of its children.
  void add(CUgraph graph);

  std::vector<CUfunction> kernels;
  /// The kernels' arguments and the addresses of copies and fills, as aligned 64-bit words.
  std::vector<std::byte> words;
  /// It has nodes that cannot be read, such as conditional ones, or they have been changed since.
  bool may_reach_all = false;
};

}  // namespace warpwalk::recorder
