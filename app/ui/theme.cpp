// The two themes.
#include "app/ui/theme.hpp"

namespace warpwalk::theme {

void use(bool light) {
  is_light = light;
  const auto either = [light](unsigned on_dark, unsigned on_light) {
    return rgb(light ? on_light : on_dark);
  };
  canvas = either(0x0D1016, 0xFFFFFF);
  panel = either(0x141820, 0xF3F5F8);
  band = either(0x181D28, 0xEAEEF4);
  control = either(0x1F2530, 0xE1E6ED);
  rule = either(0x2A3140, 0xCDD4DF);
  raised = either(0x3A4458, 0xB1BBCA);
  faint = either(0x566075, 0x8791A3);
  muted = either(0x7C879B, 0x5C677A);
  secondary = either(0xA9B3C4, 0x3B4557);
  text = either(0xE9EDF4, 0x0F141D);
  read = either(0x5AA9FF, 0x0B62D0);
  write = either(0xFF9E45, 0xC25400);
  finding = either(0xFF5A6A, 0xD11A32);
  good = either(0x6FD6B4, 0x087F5B);
  selection = either(0xFFFFFF, 0x000000);
  keyword = either(0xC4A7FF, 0x6D35C9);
  type = either(0x7FD6C2, 0x0A7368);
  number = either(0xE3D98F, 0x836400);
}

}  // namespace warpwalk::theme
