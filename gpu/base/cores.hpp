// How many cores this process may run on.
#pragma once

#include <sched.h>

namespace warpwalk {

inline int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace warpwalk
