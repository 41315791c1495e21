// The guest: a second Warpwalk process, which only runs a user's code.
#pragma once

#include <string>

namespace warpwalk {

/// The first argument that makes the program a guest; the back end's name and a library follow.
constexpr const char* guest_flag = "--guest";

/// Serves requests until the channel closes. The library must exist by the first request.
int serve_as_guest(const std::string& backend, const std::string& library);

}  // namespace warpwalk
