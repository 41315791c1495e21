// A user's lab as a `Program`: it is compiled on demand, and runs in a guest process.
#pragma once

#include <memory>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

class Program {
 public:
  void compile(const Device& /*device*/, Progress& /*progress*/) {}
};

/// Only one thread may use it and its runs. Its guest processes end when that thread does.
std::shared_ptr<Program> program_of(const Lab& lab);

}  // namespace warpwalk
