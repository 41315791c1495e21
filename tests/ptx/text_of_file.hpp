// Reads a test's kernel, or its PTX.
#pragma once

#include <fstream>
#include <sstream>
#include <string>

namespace warpwalk {

inline std::string text_of_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

}  // namespace warpwalk
