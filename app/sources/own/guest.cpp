// There is no guest process any more.
#include "app/sources/own/guest.hpp"

namespace warpwalk {

int serve_as_guest(const std::string& /*backend*/, const std::string& /*library*/) { return 1; }

}  // namespace warpwalk
