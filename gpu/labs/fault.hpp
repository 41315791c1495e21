// A classic bug, kept as a patch in its lab's faults/ folder. docs/architecture.md has the format.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

struct Fault : FaultText {
  std::string lab;
  BugKind kind = BugKind::wrong_result;  ///< What the checker should find. It is never told.
  Settings settings;                     ///< Its variant, and others at which it shows.
  /// By the step's name, where the lab's own caption would no longer be true.
  std::map<std::string, std::string> captions;

  const std::string& variant() const { return settings.text("variant"); }
  /// Its settings, overlaid with `given`. Throws `BadInput` if those name another variant.
  Settings overlaid(const Settings& given) const;
};

std::vector<const Fault*> faults_of(const Lab& lab);

/// Throws `BadInput`, listing the lab's faults, if it has none of this name.
const Fault& find_fault(const std::string& lab, const std::vector<const Fault*>& faults,
                        std::string_view name);

}  // namespace warpwalk
