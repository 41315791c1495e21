// Where the buffers of a run that was saved come from, in the place of replaying it.
#pragma once

#include <cstdint>

#include "gpu/device/device.hpp"

namespace warpwalk {

/// Its functions are asked only of a buffer that has cells at the step.
class Archive {
 public:
  virtual ~Archive() = default;

  /// Above 0, and the same at two steps only if the buffer's bytes are.
  virtual std::uint64_t version(int step, int buffer) const = 0;
  /// Throws `BadInput` if the file is damaged there.
  virtual void fetch(int step, int buffer, Device& device, unsigned char* to,
                     Progress& progress) const = 0;
};

}  // namespace warpwalk
