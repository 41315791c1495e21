// What a captured program met, as findings.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "gpu/model/finding.hpp"

namespace warpwalk {

/// An error that lasts is reported at the step where it arose, and counted at the others.
class ErrorLog {
 public:
  /// Each step in turn.
  void take(int step, const nlohmann::json& said);
  const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::vector<Finding> findings_;
  std::map<std::string, std::size_t> lasting_;  ///< Those of the last step, by their messages.
};

}  // namespace warpwalk
