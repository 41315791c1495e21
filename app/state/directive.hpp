// One flag of the command line, or one line of a lesson's page.
#pragma once

#include <string>

#include "gpu/base/error.hpp"

namespace warpwalk {

struct Directive {
  std::string name;
  std::string value;
  std::string where;  ///< "FILE:LINE", or empty for a flag.

  /// Runs `work`. If it throws `BadInput`, prefixes the message with `where`.
  template <class Work>
  auto with_location(Work work) const {
    try {
      return work();
    } catch (const BadInput& error) {
      if (where.empty()) throw;
      throw BadInput(where + ": " + error.what());
    }
  }
};

}  // namespace warpwalk
