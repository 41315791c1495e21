// Runs a built program in its own process, on the stand-in runtime.
#pragma once

#include <string>

#include "app/io/temporary_folder.hpp"
#include "app/sources/programs/build.hpp"

namespace warpwalk {

/// Appends all that the program does to `recording`, which has a head. However the program ends,
/// so does the recording, and none of its processes is left. Its output is kept in `folder`.
void execute(const Executable& executable, const BuildRequest& request,
             const TemporaryFolder& folder, const std::string& recording, Progress& progress);

}  // namespace warpwalk
