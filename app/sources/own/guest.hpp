// The process in which a user's code runs. Warpwalk starts itself so, and is asked nothing else.
#pragma once

#include <string>

namespace warpwalk {

/// The first argument that makes the program a guest; the back end's name and a library follow.
constexpr const char* guest_flag = "--guest";

/// Does what its channel asks, until that closes. The library need not be there until then.
int serve_as_guest(const std::string& backend, const std::string& library);

}  // namespace warpwalk
