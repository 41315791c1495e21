// What a kernel does with the memory that its pointers and variables lead to.
#pragma once

#include <map>
#include <optional>

#include "gpu/model/element.hpp"
#include "gpu/ptx/kernel.hpp"

namespace warpwalk {

struct ValueUse {
  /// What its loads, stores and arithmetic take the values for. `nullopt` if it only moves them.
  std::optional<Scalar> scalar;
  int width = 0;  ///< The bytes of an accessed element; 0 if no access was found.
  bool stores = false;
};

struct ValueUses {
  std::map<int, ValueUse> by_argument;  ///< By the pointer's offset among the arguments.
  std::map<int, ValueUse> by_symbol;    ///< By index in `Kernel::symbols`.
};

/// It follows registers and not memory, so it may miss an access.
ValueUses find_value_uses(const ptx::Kernel& kernel);

}  // namespace warpwalk
