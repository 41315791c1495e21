// Divides the panel among the block's tiles, its variable and the words about them.
#include "app/views/matrix/block_panel.hpp"

#include <fmt/core.h>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// "(2, 1)", or "5" in one dimension.
std::string coordinates_in(Extent extent, std::int64_t index) {
  if (extent.count() == extent.x) return format_count(index);
  const std::string plane = fmt::format("{}, {}", index % extent.x, index / extent.x % extent.y);
  return extent.z > 1 ? fmt::format("({}, {})", plane, index / extent.x / extent.y)
                      : "(" + plane + ")";
}

void draw_block_text(Frame& frame, const MatrixScene& scene, const BlockVariable& variable,
                     Rect box) {
  const Stage& launch = *scene.launch;
  const std::int64_t blocks = launch.grid.count();
  Rect row = box.cut_top(24);
  const std::string place = coordinates_in(launch.grid, scene.block);
  const bool is_roomy =
      draw::text_width(Font::strong, "Inside block " + place) + (box.height() < 24 ? 60 : 0) <=
      row.width();
  row.left = draw::text_in(row, Font::strong, theme::text,
                           (is_roomy ? "Inside block " : "Block ") + place);
  if (blocks > 1 && ui::shows_controls()) {
    if (row.width() < 60 && box.height() >= 24) row = box.cut_top(24);
    ThreadChoice& threads = frame.state.threads;
    if (ui::chip("←", row.cut_left(30), false, "Shows the block before."))
      threads.block = (scene.block + blocks - 1) % blocks;
    if (ui::chip("→", row.cut_left(30), false, "Shows the next block."))
      threads.block = (scene.block + 1) % blocks;
  }
  const draw::Clip clip(box);
  if (scene.traced != nullptr && scene.traced->is_cut)
    draw::paragraph(box, Font::label, theme::muted, "Its trace is too long to reach this step.");
  const int thread = frame.state.threads.thread.value_or(0);
  const std::string arithmetic = variable.arithmetic(thread);
  if (arithmetic.empty() || thread >= launch.block.count() || box.height() < 40) return;
  box.cut_top(std::clamp(box.height() - 100, 0.0F, 14.0F));
  const std::string owner = "thread " + coordinates_in(launch.block, thread);
  const std::string full = variable.name() + " of " + owner;
  draw::text_in(box.cut_top(20), Font::label, theme::muted,
                draw::text_width(Font::label, full) <= box.width() ? full : owner);
  const bool is_short = draw::text_width(Font::value, arithmetic) <= box.width();
  draw::paragraph(box, is_short ? Font::value : Font::code, theme::write, arithmetic, 22);
}

}  // namespace

void draw_block_panel(Frame& frame, MatrixScene& scene, const BlockVariable& variable,
                      Camera& tile_camera, Rect box) {
  const ui::Scope scope("block");
  box = {box.left - 8, box.top, box.right + 8, box.bottom + 4};
  draw::fill(box, theme::panel, theme::radius);
  draw::outline(box, theme::rule, theme::radius);
  const bool has_variable = variable.is_shown();
  const auto count = static_cast<int>(scene.tiles.size()) + (has_variable ? 1 : 0);
  box = box.inset(12, 8);
  MatrixSlots slots = divide_into_slots(box, count, true, {14, 6});
  // The words go above the panes instead, if that leaves those much larger.
  const Rect top = box.cut_top(has_variable && box.height() > 200 ? 72 : 28);
  const std::vector<Rect> below = divide_into_slots(box, count, false, {14, 6}).panes;
  if (slots.lead.width() < 80 ||
      square_in(below.front()) > (count == 3 ? 1.3F : 1) * square_in(slots.panes.front()))
    slots = {top, below};
  // In one row, the second tile stands last, so that its ribbon does not cross the variable.
  const bool is_between = has_variable && count == 3 && slots.panes[1].top == slots.panes[2].top;
  if (is_between) std::swap(slots.panes[1], slots.panes[2]);
  draw_block_text(frame, scene, variable, slots.lead);
  for (std::size_t index = 0; index < scene.tiles.size(); ++index)
    scene.tiles[index].place(slots.panes[index], tile_camera);
  if (has_variable) scene.variable = variable.draw(frame, slots.panes.back(), tile_camera);
  if (is_between) scene.variable = Rect{box.right, box.bottom, box.right + 8, box.bottom + 4};
}

}  // namespace warpwalk
