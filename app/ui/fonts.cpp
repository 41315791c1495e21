// Loads Inter and JetBrains Mono from beside the program, or from where they were installed.
#include "app/ui/fonts.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "app/io/child.hpp"
#include "app/ui/compat.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

constexpr float inter = 1.21F;  ///< A font's height, in ems.
constexpr float mono = 1.32F;

struct FontFile {
  const char* name;
  float size;
};

constexpr std::array files = {
    FontFile{"Inter-Regular", 12 * inter},        FontFile{"Inter-Regular", 13 * inter},
    FontFile{"Inter-Medium", 14 * inter},         FontFile{"Inter-SemiBold", 14 * inter},
    FontFile{"Inter-SemiBold", 17 * inter},       FontFile{"Inter-Medium", 17 * inter},
    FontFile{"Inter-Medium", 20 * inter},         FontFile{"Inter-Regular", 15 * inter},
    FontFile{"Inter-SemiBold", 15 * inter},       FontFile{"JetBrainsMono-Regular", 11 * mono},
    FontFile{"JetBrainsMono-Regular", 13 * mono}, FontFile{"JetBrainsMono-Medium", 17 * mono}};

// Latin, punctuation, superscripts, arrows and signs; then Greek and Cyrillic, for files' names.
constexpr std::array<ImWchar, 15> any_text = {0x20,   0x17F,  0x2010, 0x2026, 0x2070,
                                              0x2079, 0x2190, 0x2195, 0x2212, 0x221E,
                                              0x2264, 0x2265, 0x391,  0x45F,  0};
constexpr std::array<ImWchar, 9> own_text = {0x20,   0xFF,   0x2010, 0x2026, 0x2070,
                                             0x2079, 0x2212, 0x221E, 0};

}  // namespace

void load_fonts(float scale) {
  const std::filesystem::path home = std::filesystem::path(own_program()).parent_path();
  const std::filesystem::path installed = home / WARPWALK_INSTALLED_FONTS;
  const std::filesystem::path folder =
      exists(home / "fonts" / files[0].name) ? home / "fonts" : installed.lexically_normal();
  for (const FontFile& file : files) {
    const std::filesystem::path path = folder / file.name;
    if (!std::filesystem::is_regular_file(path)) {
      throw Unavailable(
          fmt::format("The font {} is missing. Install Warpwalk again, or keep its fonts folder "
                      "beside the program.",
                      path.string()));
    }
    compat::add_font(path.c_str(), file.size, scale,
                     file.size > 20 ? own_text.data() : any_text.data());
  }
}

Face face_of(Font font) {
  const auto index = static_cast<int>(font);
  return {ImGui::GetIO().Fonts->Fonts[index], files[index].size,
          font >= Font::tiny ? -0.9F : -0.6F};
}

std::string css_font(Font font) {
  const FontFile& file = files[static_cast<int>(font)];
  const std::string_view name = file.name;
  const bool is_mono = font >= Font::tiny;
  return fmt::format("{} {:.0f}px {}",
                     name.ends_with("Regular")  ? 400
                     : name.ends_with("Medium") ? 500
                                                : 600,
                     file.size / (is_mono ? mono : inter),
                     is_mono ? "'JetBrains Mono',monospace" : "Inter,sans-serif");
}

}  // namespace warpwalk
