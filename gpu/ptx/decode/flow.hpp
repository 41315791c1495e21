// A routine's basic blocks, and what follows from them: where lanes meet, and which rows they need.
#pragma once

#include <vector>

#include "gpu/ptx/kernel.hpp"

namespace warpwalk::ptx {

class ControlFlow {
 public:
  ControlFlow(Kernel& kernel, const Routine& routine);

  /// Sets each branch's `join` to its immediate post-dominator.
  void find_joins() const;
  /// Replaces the numbers of `registers` registers with rows. Those that are written and used
  /// within one basic block share rows, which keeps a frame in the CPU's cache.
  void assign_rows(std::uint32_t registers, Routine& routine) const;

 private:
  int block_at(int pc) const;
  /// The blocks from which the end can be reached, each before those that lead to it.
  std::vector<int> backward_order() const;

  std::vector<Instruction>& code_;
  std::vector<int> starts_;  ///< Of each block, and then the routine's end, which is a block too.
  std::vector<std::vector<int>> successors_;
};

}  // namespace warpwalk::ptx
