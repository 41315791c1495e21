// Colours a line of CUDA.
#pragma once

#include <string_view>
#include <vector>

#include "app/ui/theme.hpp"

namespace warpwalk {

struct Token {
  std::string_view text;
  Colour colour;
};

/// The tokens make up the whole line, in order. It knows of no comment but `//`.
std::vector<Token> colour_line(std::string_view line);

}  // namespace warpwalk
