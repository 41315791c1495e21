// A set of views, by name. app/views/registry.hpp lists the views.
#pragma once

#include <set>
#include <string>

namespace warpwalk {

using ViewSet = std::set<std::string, std::less<>>;

}  // namespace warpwalk
