// A file that the build embeds in the program. See cmake/embed.cmake.
#pragma once

#include <string_view>

namespace warpwalk {

struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

}  // namespace warpwalk
