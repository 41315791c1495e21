// The light theme's colours, which are swapped with the dark theme's.
#include "app/ui/theme.hpp"

#include <utility>
#include <vector>

namespace warpwalk::theme {

void use(bool light) {
  static std::vector<std::pair<Colour*, Colour>> others = {
      {&canvas, rgb(0xFFFFFF)},  {&panel, rgb(0xF3F5F8)}, {&band, rgb(0xEAEEF4)},
      {&control, rgb(0xE1E6ED)}, {&rule, rgb(0xCDD4DF)},  {&raised, rgb(0xB1BBCA)},
      {&faint, rgb(0x8791A3)},   {&muted, rgb(0x5C677A)}, {&secondary, rgb(0x3B4557)},
      {&text, rgb(0x0F141D)},    {&read, rgb(0x0B62D0)},  {&write, rgb(0xC25400)},
      {&finding, rgb(0xD11A32)}, {&good, rgb(0x087F5B)},  {&selection, rgb(0x000000)},
      {&keyword, rgb(0x6D35C9)}, {&type, rgb(0x0A7368)},  {&number, rgb(0x836400)}};
  if (std::exchange(is_light, light) == light) return;
  for (auto& [colour, other] : others) std::swap(*colour, other);
}

}  // namespace warpwalk::theme
