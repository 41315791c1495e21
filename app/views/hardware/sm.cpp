// The card of one SM: a bar for each resource, divided among the blocks that it holds.
#include <fmt/core.h>

#include <cmath>

#include "app/views/hardware/cards.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk::hardware {
namespace {

struct RowText {
  const char* title;
  std::string need;
  std::string help;
};

RowText register_text(const ModelledLaunch& launch) {
  const Allotment& registers = launch.occupancy.of(Resource::registers);
  if (!launch.needs.registers) {
    const std::optional<int> limiting = limiting_registers(launch.gpu, launch.needs);
    return {"Registers",
            limiting ? fmt::format("would limit from {} a thread", *limiting) : "cannot limit here",
            launch.register_source};
  }
  return {
      "Registers", fmt::format("{} a thread, {}", *launch.needs.registers, launch.register_source),
      fmt::format("An SM has {} registers, in four equal parts. A warp takes them from one part, "
                  "in units of 256, so a block takes {}.",
                  format_count(registers.capacity), format_count(registers.per_block))};
}

RowText row_text(const ModelledLaunch& launch, Resource resource) {
  const Allotment& allotment = launch.occupancy.of(resource);
  if (resource == Resource::registers) return register_text(launch);
  if (resource == Resource::threads) {
    return {
        "Threads",
        fmt::format("{} a block, of {}", counted(allotment.per_block, "warp"), allotment.capacity),
        fmt::format("An SM holds {} threads. A block takes whole warps of 32.",
                    format_count(std::int64_t{32} * allotment.capacity))};
  }
  if (resource == Resource::blocks) {
    return {"Blocks", fmt::format("{} at most", allotment.capacity),
            "An SM holds only so many blocks, however small they are."};
  }
  const int reserved = launch.gpu.sm.reserved_shared_bytes;
  return {"Shared memory",
          fmt::format("{}{}{}, of {}", launch.knows_shared_memory ? "" : "at least ",
                      format_bytes(launch.needs.shared_bytes),
                      reserved > 0 ? fmt::format(" + {} KiB reserved", reserved >> 10) : " a block",
                      format_bytes(allotment.capacity)),
          fmt::format("With what CUDA reserves, and rounded up, a block takes {} bytes.",
                      format_count(allotment.per_block))};
}

/// A piece for each resident block, and a faint one for each further block that would fit.
void draw_pieces(Rect bar, const Allotment& allotment, int resident, Colour colour) {
  draw::fill(bar, theme::control, 3);
  const float piece = bar.width() * static_cast<float>(allotment.per_block) /
                      static_cast<float>(allotment.capacity);
  const int fitting = allotment.blocks.value_or(0);
  const auto span = [&](int first, int end, float gap) {
    return Rect{bar.left + piece * static_cast<float>(first), bar.top,
                bar.left + piece * static_cast<float>(end) - gap, bar.bottom};
  };
  const Colour spare = with_alpha(colour, 0.16F);
  if (piece < 4) {
    if (fitting > resident) draw::fill(span(resident, fitting, 0), spare, 2);
    if (resident > 0 && piece > 0) draw::fill(span(0, resident, 0), colour, 2);
    return;
  }
  for (int block = 0; block < fitting; ++block)
    draw::fill(span(block, block + 1, 2), block < resident ? colour : spare, piece > 8 ? 3 : 1);
}

void draw_resource(Rect row, const ModelledLaunch& launch, Resource resource) {
  Allotment allotment = launch.occupancy.of(resource);
  if (launch.is_in_question) allotment.blocks = 1;
  const RowText text = row_text(launch, resource);
  const bool limits = !launch.is_in_question && launch.occupancy.is_limited_by(resource);
  const bool is_unknown = resource == Resource::registers && !launch.needs.registers;
  const bool is_bound =
      resource == Resource::shared_memory && !launch.knows_shared_memory && !limits;
  const Colour colour = resource_colour(resource);
  ui::area(text.title, row);
  ui::explain(text.help);

  Rect line = row.cut_top(19);
  const std::string room = launch.is_in_question    ? ""
                           : is_unknown || is_bound ? "unknown"
                           : !allotment.blocks      ? "no limit"
                           : limits                 ? fmt::format("limits to {}", *allotment.blocks)
                                                    : fmt::format("room for {}", *allotment.blocks);
  const Font font = limits ? Font::strong : Font::label;
  draw::text_in(line.cut_right(draw::text_width(font, room) + 8), font,
                limits ? colour : theme::secondary, room, Align::right);
  line.left = draw::text_in(line, Font::label, theme::text, text.title) + 8;
  const bool fits = draw::text_width(Font::label, text.need) <= line.width();
  draw::text_in(line, Font::label, theme::muted,
                fits ? text.need : text.need.substr(0, text.need.rfind(", ")));
  const Rect bar = row.cut_top(std::clamp(row.height() - 8, 7.0F, 20.0F));
  draw_pieces(bar, allotment, launch.is_in_question ? 1 : launch.occupancy.blocks,
              limits || launch.is_in_question ? colour : mix(colour, theme::panel, 0.4F));
  if (is_unknown && bar.height() >= 14)
    draw::text_in(bar.inset(8, 0), Font::axis, theme::muted, launch.register_source);
}

void draw_occupancy_headline(Rect headline, const ModelledLaunch& launch) {
  if (launch.is_in_question) {
    draw::text_in(headline, Font::control, theme::secondary,
                  "What one block of " + counted(launch.needs.threads, "thread") + " takes:");
    return;
  }
  const Occupancy& occupancy = launch.occupancy;
  const bool is_exact = launch.needs.registers && launch.knows_shared_memory;
  headline.left =
      draw::text_in(headline, Font::caption,
                    occupancy.blocks == 0 ? theme::finding : resource_colour(occupancy.limit()),
                    (is_exact ? "" : "at most ") + percent(occupancy.share())) +
      10;
  draw::text_in(
      headline, Font::control, theme::secondary,
      occupancy.blocks == 0
          ? fmt::format("Not one block fits in its {}.", resource_name(occupancy.limit()))
          : fmt::format("occupancy: {}, {} of {} warps", counted(occupancy.blocks, "block"),
                        occupancy.warps(), launch.gpu.sm.warps));
}

}  // namespace

void draw_sm(Rect box, const ModelledLaunch& launch) {
  Rect area = begin_card(box, "One SM",
                         fmt::format("compute capability {}.{}", launch.gpu.capability / 10,
                                     launch.gpu.capability % 10));
  draw_occupancy_headline(area.cut_top(area.height() > 200 ? 42 : 28), launch);
  const float height = std::floor(area.height() / all_resources.size());
  for (const Resource resource :
       {Resource::threads, Resource::registers, Resource::shared_memory, Resource::blocks})
    draw_resource(area.cut_top(height), launch, resource);
}

}  // namespace warpwalk::hardware
