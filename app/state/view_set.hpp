// Some views, by their names. app/views/registry.hpp knows which there are.
#pragma once

#include <set>
#include <string>

namespace warpwalk {

using ViewSet = std::set<std::string, std::less<>>;

}  // namespace warpwalk
