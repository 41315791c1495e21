// Runs a variant's host function once, and records every call that it makes.
#pragma once

#include <vector>

#include "gpu/base/settings.hpp"
#include "gpu/replay/seeker.hpp"

namespace warpwalk {

/// A lab derives this setting if each launch's blocks all pass the same barriers, whatever the
/// data.
constexpr const char* fixed_barriers = "fixed-barriers";

struct FirstRunContext {
  Device& device;
  Progress& progress;
  Timeline& timeline;
  Seeker& seeker;
  ExecutionPolicy policy;
  std::vector<NativeCall>& calls;  ///< By stage.
};

/// Appends the stages to the timeline. The last of them may not have run.
void record(const Code& code, const Settings& settings, const FirstRunContext& context);

}  // namespace warpwalk
