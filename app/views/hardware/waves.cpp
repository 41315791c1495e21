// The card of a launch's waves: how often its blocks fill the whole GPU, and what is left over.
#include <fmt/core.h>

#include <cmath>

#include "app/views/hardware/cards.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk::hardware {
namespace {

/// A piece for each wave, while they can be told apart. The last is outlined.
void draw_wave_bar(Rect bar, double waves, Colour colour) {
  const double count = std::ceil(waves);
  const float last_width = std::max(bar.width() / static_cast<float>(count), 6.0F);
  const Rect last = bar.cut_right(last_width);
  const int pieces =
      count * 5 < bar.width() ? static_cast<int>(count) - 1 : std::min(count - 1, 1.0);
  for (int piece = 0; piece < pieces; ++piece) {
    draw::fill({bar.across(1.0 * piece / pieces), bar.top, bar.across((piece + 1.0) / pieces) - 2,
                bar.bottom},
               mix(colour, theme::panel, 0.4F), 2);
  }
  draw::fill(last, theme::control, 2);
  draw::fill(
      {last.left, last.top, std::max(last.across(waves - count + 1), last.left + 2), last.bottom},
      colour, 2);
  draw::outline(last, theme::secondary, 2);
}

/// A tile for each SM, filled by its share of `blocks`.
void draw_sm_tiles(Rect area, const ModelledLaunch& launch, std::int64_t blocks, Colour colour) {
  const int count = launch.gpu.multiprocessors;
  int columns = 1;
  const auto side_with = [&](int across) {
    const int rows = (count + across - 1) / across;
    return std::min(area.width() / static_cast<float>(across),
                    area.height() / static_cast<float>(rows));
  };
  for (int across = 2; across <= count; ++across) {
    if (side_with(across) >= side_with(columns)) columns = across;
  }
  const int rows = (count + columns - 1) / columns;
  const Vec2 pitch(area.width() / static_cast<float>(columns),
                   area.height() / static_cast<float>(rows));
  const float gap = pitch.y > 12 ? 3 : 1;
  for (int sm = 0; sm < count; ++sm) {
    const Vec2 corner = glm::round(area.corner() + pitch * Vec2(sm % columns, sm / columns));
    Rect tile{corner.x, corner.y, corner.x + std::round(pitch.x) - gap,
              corner.y + std::round(pitch.y) - gap};
    draw::fill(tile, theme::control, 2);
    const std::int64_t held = blocks / count + (sm < blocks % count ? 1 : 0);
    const float share = static_cast<float>(held) / static_cast<float>(launch.occupancy.blocks);
    if (held > 0) draw::fill(tile.cut_bottom(std::max(share * tile.height(), 2.0F)), colour, 2);
  }
}

}  // namespace

void draw_waves(Rect box, const ModelledLaunch& launch) {
  const int each = launch.occupancy.blocks;
  Rect area = begin_card(
      box, "Waves", fmt::format("{} SMs × {}", launch.gpu.multiprocessors, counted(each, "block")));
  if (each == 0)
    return draw::paragraph(area, Font::label, theme::muted, "This GPU cannot run the launch.");
  const std::int64_t at_once = std::int64_t{each} * launch.gpu.multiprocessors;
  const double waves = static_cast<double>(launch.blocks) / static_cast<double>(at_once);
  const std::int64_t in_last = (launch.blocks - 1) % at_once + 1;
  const Colour colour = resource_colour(launch.occupancy.limit());

  const bool is_tall = area.height() > 200;
  Rect headline = area.cut_top(is_tall ? 42 : 26);
  const std::string number =
      waves >= 100 ? format_count(std::llround(waves))
      : waves < 0.01
          ? "< 0.01"
          : fmt::format("{:.2f}", in_last == at_once ? waves
                                                     : std::clamp(waves, std::floor(waves) + 0.01,
                                                                  std::floor(waves) + 0.99));
  headline.left =
      draw::text_in(headline, Font::caption, colour,
                    launch.needs.registers || waves < 0.01 ? number : "at least " + number) +
      10;
  const std::string blocks = counted(launch.blocks, "block");
  for (const std::string& words :
       {fmt::format("waves: {} ÷ {} at once", blocks, format_count(at_once)),
        "waves, of " + blocks + " in all", std::string("waves")}) {
    if (draw::text_width(Font::control, words) > headline.width()) continue;
    draw::text_in(headline, Font::control, theme::secondary, words);
    break;
  }
  draw_wave_bar(area.cut_top(is_tall ? 16 : 8), waves, colour);
  area.cut_top(is_tall ? 12 : 6);

  const std::int64_t idle = launch.gpu.multiprocessors - in_last;
  const char* which = waves > 1 ? "last" : "only";
  write_below(area, theme::secondary,
              idle > 0 ? fmt::format("The {} wave leaves {} idle.", which, counted(idle, "SM"))
              : in_last == at_once ? fmt::format("The {} wave is full.", which)
                                   : fmt::format("The {} wave is {:.0f}% full.", which,
                                                 std::min(100.0 * static_cast<double>(in_last) /
                                                              static_cast<double>(at_once),
                                                          99.0)));
  area.cut_bottom(4);
  draw_sm_tiles(area, launch, in_last, colour);
  ui::area("SMs", area);
  ui::explain(fmt::format(
      "Each tile is an SM, with its share of the {} wave's {}. Waves are a model: an SM starts "
      "another block as soon as one ends.",
      which, counted(in_last, "block")));
}

}  // namespace warpwalk::hardware
