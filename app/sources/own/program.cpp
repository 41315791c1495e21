// Refuses an own lab, which has no way to run until it is compiled as a program.
#include "app/sources/own/program.hpp"

#include "gpu/base/error.hpp"

namespace warpwalk {

std::shared_ptr<Program> program_of(const Lab& /*lab*/) {
  throw Unavailable("This build cannot run an own lab.");
}

}  // namespace warpwalk
