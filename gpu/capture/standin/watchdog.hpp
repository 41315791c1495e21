// Records the host's line when the program crashes, or runs past its time limit.
#pragma once

#include "gpu/capture/standin/runtime.hpp"

namespace warpwalk::standin {

/// Call it once, on the main thread.
void start_watchdog(Runtime& runtime);

}
