// The card of the occupancy that each block size would give.
#include <fmt/core.h>

#include <bit>
#include <set>

#include "app/views/hardware/cards.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk::hardware {
namespace {

constexpr int most_block_warps = 32;

/// Names the colours that occur, on as many lines as that takes.
void draw_limit_legend(Rect& area, const std::set<Resource>& limits) {
  float width = 0;
  for (const Resource limit : limits)
    width += draw::text_width(Font::axis, resource_name(limit)) + 24;
  const Rect box = area.cut_bottom(width - 10 > area.width() ? 32 : 16);
  Vec2 at(box.left, box.top + 8);
  const char* lead = "limited by";
  if (width + draw::text_width(Font::axis, lead) < box.width())
    at.x = draw::text(at, Font::axis, theme::muted, lead) + 10;
  for (const Resource limit : limits) {
    if (at.x + 13 + draw::text_width(Font::axis, resource_name(limit)) > box.right)
      at = {box.left, at.y + 16};
    draw::fill(Rect::around(at + Vec2(4, 0), 8, 8), resource_colour(limit), 2);
    at.x = draw::text(at + Vec2(13, 0), Font::axis, theme::secondary, resource_name(limit)) + 11;
  }
}

void draw_size_axes(Rect plot) {
  for (const double share : {0.0, 0.5, 1.0}) {
    const float y = plot.bottom - static_cast<float>(share) * plot.height();
    draw::rule_above({plot.left, y, plot.right, 0});
    draw::text({plot.left - 6, y}, Font::axis, theme::muted, percent(share), Align::right);
  }
  for (const int warps : {1, 8, 16, 24, 32}) {
    if (plot.width() < 200 && warps % 16 == 8) continue;
    draw::text({plot.across((warps - 0.5) / most_block_warps) - (warps == 32 ? 4.0F : 0),
                plot.bottom + 11},
               Font::axis, theme::muted, std::to_string(32 * warps), Align::centre);
  }
}

}  // namespace

std::optional<int> draw_block_sizes(Rect box, const ModelledLaunch& launch, bool can_pick) {
  Rect area = begin_card(box, "Other block sizes", "same registers, shared memory");
  std::vector<Occupancy> by_warps;
  std::set<Resource> limits;
  for (BlockNeeds needs = launch.needs; std::ssize(by_warps) < most_block_warps;) {
    needs.threads = 32 * static_cast<int>(by_warps.size() + 1);
    limits.insert(by_warps.emplace_back(occupancy_of(launch.gpu, needs)).limit());
  }
  draw_limit_legend(area, limits);
  const Rect plot{area.left + 34, area.top + 24, area.right - 4, area.bottom - 22};
  draw_size_axes(plot);

  const ui::Pointer pointer = ui::area("block sizes", plot);
  const int pointed =
      pointer.hovered ? static_cast<int>(plot.share_at(pointer.at.x) * most_block_warps) + 1 : 0;
  const int own = launch.occupancy.of(Resource::threads).per_block;
  std::optional<int> picked;
  for (int warps = 1; warps <= most_block_warps; ++warps) {
    const Occupancy& occupancy = by_warps[warps - 1];
    const Rect bar{plot.across((warps - 1.0) / most_block_warps) + 0.5F,
                   plot.bottom - static_cast<float>(occupancy.share()) * plot.height(),
                   plot.across(1.0 * warps / most_block_warps) - (plot.width() > 200 ? 1.5F : 0.5F),
                   plot.bottom};
    const Colour colour = resource_colour(occupancy.limit());
    draw::fill(bar, warps == own || warps == pointed ? colour : mix(colour, theme::panel, 0.5F),
               1.5F);
    if (warps == own) {
      draw::arrowhead({bar.centre().x, bar.top - 2}, {0, 1}, 7, theme::selection);
      const std::string label = counted(launch.needs.threads, "thread");
      const float half = draw::text_width(Font::label, label) / 2;
      draw::line({bar.centre().x, plot.top - 6}, {bar.centre().x, bar.top - 6}, theme::selection);
      draw::text({std::min(bar.centre().x, area.right - half), plot.top - 16}, Font::label,
                 theme::text, label, Align::centre);
    }
    if (warps != pointed) continue;
    const bool is_choice = can_pick && std::has_single_bit(static_cast<unsigned>(warps));
    ui::tooltip(fmt::format("{} threads: {}, limited by {}{}", 32 * warps,
                            percent(occupancy.share()), resource_name(occupancy.limit()),
                            is_choice ? "\nClick to run it." : ""));
    if (is_choice && pointer.clicked) picked = 32 * warps;
  }
  return picked;
}

}  // namespace warpwalk::hardware
