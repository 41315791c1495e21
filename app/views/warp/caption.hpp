// The sentence on what a warp's lanes do in one line.
#pragma once

#include <string>
#include <vector>

#include "app/ui/theme.hpp"
#include "gpu/model/warp_lines.hpp"

namespace warpwalk {

/// Text with a colour for each of its bytes.
struct ColouredText {
  std::string text;
  std::vector<Colour> colours;

  ColouredText& add(std::string_view more, Colour colour = theme::text) {
    text += more;
    colours.resize(text.size(), colour);
    return *this;
  }
};

ColouredText describe_row(const RunInfo& run, const WarpLines& lines, int row);

}  // namespace warpwalk
