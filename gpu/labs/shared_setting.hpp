// The setting by which a tuned variant takes the path of a GPU with less shared memory.
#pragma once

#include <string>
#include <utility>

#include "gpu/labs/setting.hpp"

namespace warpwalk {

/// The variant reads it through `shared_limit`, in `scan/shared_limit.cuh`.
inline Setting shared_kib_setting(std::string variant) {
  Setting setting = choice("shared-kib", "Shared KiB",
                           "The most shared memory that a block may use, which sizes the tiles. "
                           "auto takes all that this GPU allows.",
                           {"auto", "64", "99", "163"});
  setting.applies = when("variant", std::move(variant));
  return setting;
}

}  // namespace warpwalk
