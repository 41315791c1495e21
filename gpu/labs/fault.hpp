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
  /// What the checker should find. The checker never reads this.
  BugKind kind = BugKind::wrong_result;
  Settings settings;  ///< Its variant, and the other settings that make the bug appear.
  /// By step name. They replace the lab's captions that the bug makes false.
  std::map<std::string, std::string> captions;

  const std::string& variant() const { return settings.text("variant"); }
  /// Its settings, overridden by `given`. Throws `BadInput` if `given` names another variant.
  Settings overlaid(const Settings& given) const;
};

std::vector<const Fault*> faults_of(const Lab& lab);

/// Throws `BadInput`, listing the lab's faults, if it has none of this name.
const Fault& find_fault(const std::string& lab, const std::vector<const Fault*>& faults,
                        std::string_view name);

}  // namespace warpwalk
