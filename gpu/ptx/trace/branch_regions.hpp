// The code between a branch and its join, as far as it matters for what the branch decides.
#pragma once

#include <unordered_map>
#include <vector>

#include "gpu/ptx/kernel.hpp"

namespace warpwalk::ptx {

struct BranchRegion {
  /// The first instruction from the join on that an observer is told of. -1 if there is no join.
  int join = -1;
  /// The registers that are assigned both inside and outside. The branch decides their values even
  /// in a lane that skips the assignment.
  std::vector<Operand> registers;
  /// The stores inside whose addresses are known at the branch. Unoptimized code keeps its
  /// variables in local memory, and assigns them so.
  std::vector<const Instruction*> stores;
};

class BranchRegions {
 public:
  explicit BranchRegions(const Kernel& kernel) : kernel_(kernel) {}

  /// Of any instruction that an observer gets as `control`.
  const BranchRegion& of(int pc);

 private:
  int first_reported(int pc) const;
  std::vector<int> instructions_between(int branch, int join) const;
  void add_assignments(int branch, BranchRegion& region) const;

  const Kernel& kernel_;
  std::unordered_map<int, BranchRegion> known_;
};

}  // namespace warpwalk::ptx
