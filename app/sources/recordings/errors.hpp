// Turns the errors of a captured program into findings.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "gpu/model/finding.hpp"

namespace warpwalk {

/// A persistent error is reported at its first step, and counted at the later ones.
class ErrorLog {
 public:
  /// Call it for each step, in order.
  void take(int step, const nlohmann::json& step_json);
  const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::vector<Finding> findings_;
  /// The previous step's errors: from message to index in `findings_`.
  std::map<std::string, std::size_t> previous_;
};

}  // namespace warpwalk
