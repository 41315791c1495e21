// A file that the build has put inside the program: see cmake/embed.cmake.
#pragma once

#include <string_view>

namespace warpwalk {

struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

}  // namespace warpwalk
