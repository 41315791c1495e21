// Draws the ribbons from each group of cells to the places that their values move to.
#include <fmt/core.h>

#include <cmath>

#include "app/views/pipeline_parts.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

struct RibbonEdges {
  float from_left;
  float from_right;
  float to_left;
  float to_right;
};

/// Blue at the read, and orange at the write.
Colour ribbon_colour(float down) {
  return mix(theme::read, theme::write, glm::smoothstep(0.3F, 0.85F, down));
}

/// Ribbons that keep their order are one stream, as the keys with one digit are. Returns each
/// ribbon's stream, or nothing if there is only one, or so many that there is no order to show.
std::vector<int> streams_of(const std::vector<Ribbon>& ribbons) {
  std::vector<int> streams;
  for (std::size_t at = 0; at < ribbons.size(); ++at)
    streams.push_back(at == 0 ? 0
                              : streams.back() +
                                    (ribbons[at].from.begin <= ribbons[at - 1].from.begin ? 1 : 0));
  if (streams.empty() || streams.back() == 0 || streams.back() >= 16) streams.clear();
  return streams;
}

Colour stream_colour(int stream) {
  const Colour hue = node_colour({3, static_cast<unsigned>(stream * 5 + 5) % 8, 0});
  return theme::is_light ? mix(hue, rgb(0x000000), 0.22F) : hue;
}

/// It is drawn down to `reach` of the gap. If `shares_edge`, the next one draws its right edge.
void draw_ribbon(Rect gap, RibbonEdges edges, float opacity, float reach,
                 std::optional<Colour> colour = {}, bool shares_edge = false) {
  constexpr int pieces = 20;
  std::array<draw::Level, pieces + 1> levels{};
  for (int level = 0; level <= pieces; ++level) {
    const float down = reach * static_cast<float>(level) / pieces;
    levels[level] = {
        glm::mix(gap.top, gap.bottom, down), glm::mix(edges.from_left, edges.to_left, ease(down)),
        glm::mix(edges.from_right, edges.to_right, ease(down)),
        with_alpha(colour.value_or(ribbon_colour(down)), glm::mix(opacity, 0.88F, down * down))};
  }
  draw::band(levels);
  std::array<Vec2, pieces + 1> edge{};
  for (const auto side : {&draw::Level::left, &draw::Level::right}) {
    for (int level = 0; level <= pieces; ++level)
      edge[level] = {levels[level].*side, levels[level].y};
    draw::path(edge, with_alpha(theme::canvas, 0.8F), 1.2F);
    if (shares_edge) break;
  }
}

void draw_ribbon_line(Rect gap, float from, float to, float reach, Colour upper, Colour lower,
                      float thickness) {
  constexpr int points = 10;
  std::array<Vec2, points + 1> line{};
  for (const float half : {0.0F, 0.5F}) {
    for (int point = 0; point <= points; ++point) {
      const float down = std::min(half + 0.5F * static_cast<float>(point) / points, reach);
      line[point] = {glm::mix(from, to, ease(down)), glm::mix(gap.top, gap.bottom, down)};
    }
    if (reach > half) draw::path(line, half == 0 ? upper : lower, thickness);
  }
}

std::string describe_ribbons(const PipelineLayout& layout, const Moves& moves) {
  if (layout.pipeline.link == PipelinePlan::Link::ranges)
    return moves.evidence == Moves::Evidence::none ? "" : "the ranges that\nthe cells name";
  if (moves.evidence == Moves::Evidence::none) return "no trace of\nsingle values";
  return moves.group == 1 ? "a wire for\neach value"
                          : fmt::format("one ribbon for\n{} cells", format_cells(moves.group));
}

}  // namespace

void draw_pipeline_stripes(const PipelineLayout& layout, const Moves& moves) {
  const PipelineRow& source = layout.source();
  if (moves.group <= 1 || layout.pipeline.link != PipelinePlan::Link::scatter) return;
  const Rect rows{layout.plot.left, layout.box(source).top, layout.plot.right, layout.gap().top};
  for (auto group = static_cast<std::int64_t>(source.first / moves.group) / 2 * 2;
       static_cast<double>(group * moves.group) < source.first + source.count; group += 2) {
    const Rect stripe{layout.x_of(source, static_cast<double>(group * moves.group)), rows.top,
                      layout.x_of(source, static_cast<double>((group + 1) * moves.group)),
                      rows.bottom};
    if (stripe.right > rows.left) draw::fill(stripe.within(rows), with_alpha(theme::read, 0.06F));
  }
}

void draw_pipeline_ribbons(const Frame& frame, const PipelineLayout& layout, const Moves* moves) {
  const Rect gap = layout.gap();
  if (moves == nullptr || !layout.pipeline.linked || gap.height() < 8) return;
  const PipelineRow& source = layout.source();
  const PipelineRow& result = layout.result();
  Rect note = Rect{layout.labels_left, gap.top, gap.left, gap.bottom}.with_height(32);
  if (gap.height() > 30)
    draw::paragraph(note, Font::axis, theme::muted, describe_ribbons(layout, *moves), 16);

  const draw::Clip clip({gap.left, gap.top, gap.right, layout.box(result).bottom});
  const bool arrives = frame.state.playback.direction() > 0 && (result.written || source.written);
  const float reach = arrives ? frame.blend : 1;
  const auto edges_of = [&](const Ribbon& ribbon) {
    return RibbonEdges{layout.x_of(source, ribbon.from.begin), layout.x_of(source, ribbon.from.end),
                       layout.x_of(result, ribbon.to.begin), layout.x_of(result, ribbon.to.end)};
  };
  const auto is_wire = [&](const Ribbon& ribbon) {
    return (moves->group == 1 && ribbon.to.count() == 1) ||
           layout.x_of(result, ribbon.to.end) - layout.x_of(result, ribbon.to.begin) < 2.5F;
  };
  // With nothing known of single values, it is still true that the one buffer fills the other.
  if (moves->evidence == Moves::Evidence::none &&
      layout.pipeline.link == PipelinePlan::Link::scatter && result.length > 0)
    draw_ribbon(gap, edges_of({{0, source.length}, {0, result.length}}), 0.2F, reach);
  const std::vector<int> streams =
      moves->group > 1 ? streams_of(moves->ribbons) : std::vector<int>();
  const auto stride = static_cast<int>(moves->ribbons.size() / 400 + 1);
  for (int at = 0; at < std::ssize(moves->ribbons); at += stride) {
    const Ribbon& ribbon = moves->ribbons[at];
    const RibbonEdges edges = edges_of(ribbon);
    const auto colour = streams.empty() ? std::nullopt : std::optional(stream_colour(streams[at]));
    if (is_wire(ribbon)) {
      const float opacity = moves->group == 1 ? 1 : 0.4F;
      draw_ribbon_line(
          gap, (edges.from_left + edges.from_right) / 2, (edges.to_left + edges.to_right) / 2,
          reach, with_alpha(colour.value_or(theme::read), opacity),
          with_alpha(colour.value_or(theme::write), opacity), moves->group == 1 ? theme::wire : 1);
    } else {
      // A ribbon is the more solid, the more of its cells it carries.
      const float carried = std::min(
          static_cast<float>(ribbon.to.count()) / static_cast<float>(ribbon.from.count()), 1.0F);
      const Ribbon* next =
          at + stride < std::ssize(moves->ribbons) ? &moves->ribbons[at + stride] : nullptr;
      draw_ribbon(gap, edges, 0.08F + 0.6F * carried, reach, colour,
                  next != nullptr && !is_wire(*next) && next->from.begin == ribbon.from.end &&
                      next->to.begin == ribbon.to.end);
    }
  }
  const int cell = layout.pipeline.lens_cell;
  const auto nearest = std::ranges::min_element(
      moves->in_lens, {}, [cell](const CellMove& move) { return std::abs(move.from - cell); });
  if (nearest == moves->in_lens.end() ||
      std::abs(layout.x_of(source, nearest->from) - layout.x_of(source, cell)) > 4)
    return;
  const float x = layout.x_of(result, nearest->to + 0.5);
  draw_ribbon_line(gap, layout.x_of(source, cell + 0.5), x, reach, theme::selection,
                   theme::selection, 2);
  if (reach == 1 && moves->group > 1)
    draw::line({x, gap.bottom}, {x, layout.box(result).bottom}, theme::selection, theme::wire);
}

}  // namespace warpwalk
