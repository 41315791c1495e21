// The four cards of the hardware view, and what they are drawn from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "app/ui/widgets.hpp"
#include "app/worker/queries/hardware.hpp"
#include "gpu/analysis/occupancy.hpp"

namespace warpwalk::hardware {

struct ModelledLaunch {
  const Gpu& gpu;
  std::int64_t blocks;
  BlockNeeds needs;
  Occupancy occupancy;
  std::string register_source;  ///< Who counted the registers, or why they are not known.
  bool knows_shared_memory;     ///< If not, `needs` may lack the static part.
  bool is_debug_build;
  bool is_in_question;  ///< A lesson asks about it, so only what one block takes is shown.
};

Colour resource_colour(Resource resource);
/// "50%" or "62.5%"
std::string percent(double share);
/// Draws a card's background and title, with a note at the right. Returns the room inside it.
Rect begin_card(Rect box, std::string_view title, std::string_view note = {});
/// Draws wrapped text at the bottom of `area`, and removes the used height from it.
void write_below(Rect& area, Colour colour, std::string_view text);

void draw_sm(Rect box, const ModelledLaunch& launch);
/// With `can_pick`, it returns the power of two that was clicked.
std::optional<int> draw_block_sizes(Rect box, const ModelledLaunch& launch, bool can_pick);
void draw_waves(Rect box, const ModelledLaunch& launch);
/// `counted` is null until the work has been counted.
void draw_roofline(Rect box, const ModelledLaunch& launch, const WorkQuery::Answer* counted);

}  // namespace warpwalk::hardware
