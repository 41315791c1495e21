// Recognizes what a store is part of, from the instructions around it.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "gpu/ptx/kernel.hpp"

namespace warpwalk::ptx::check {

class CodePatterns {
 public:
  explicit CodePatterns(const Kernel& kernel) : kernel_(kernel) {}

  /// It stores a part of a struct, which may be padding or an unused member: its line has other
  /// stores through the same pointer, or it is in a loop that the compiler made for the copy.
  bool is_struct_copy(int store);
  /// Its value is computed from a volatile load, with no branch between them.
  bool is_volatile_update(int store);

 private:
  const Kernel& kernel_;
  std::unordered_map<int, bool> struct_copies_;
  std::unordered_map<int, bool> volatile_updates_;
};

}  // namespace warpwalk::ptx::check
