// The `// warpwalk:` comments of a user's file.
#pragma once

#include <string_view>

#include "gpu/labs/setting.hpp"

namespace warpwalk {

/// What follows the mark. Empty if the line is not such a comment.
std::string_view declaration_in(std::string_view line);

/// Reads "NAME 8 1..64 Help" or "NAME off|on Help". Throws `BadInput`.
Setting declared_setting(std::string_view words);

}  // namespace warpwalk
