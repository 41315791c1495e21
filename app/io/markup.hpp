// Escapes text and encodes bytes for SVG and HTML.
#pragma once

#include <string>
#include <string_view>

namespace warpwalk {

/// Also replaces what XML cannot hold: control characters, and bytes that are not UTF-8.
std::string escaped(std::string_view text);

std::string base64(std::string_view bytes);

}  // namespace warpwalk
