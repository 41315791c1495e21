// Draws into the current ImGui window's list, and into the SVG that is being recorded.
#include "app/ui/draw.hpp"

#include <array>
#include <cmath>

#include "app/ui/compat.hpp"
#include "app/ui/fonts.hpp"
#include "app/ui/svg.hpp"

namespace warpwalk::draw {
namespace {

ImDrawList& list() { return *ImGui::GetWindowDrawList(); }

ImVec2 far_corner(Rect box) { return {box.right, box.bottom}; }

float pixels_per_unit() { return ImGui::GetIO().DisplayFramebufferScale.x; }
/// Rounds to the nearest pixel boundary.
float snapped(float length) { return std::round(length * pixels_per_unit()) / pixels_per_unit(); }

/// The longest prefix of `text`, in whole characters, that fits.
std::string_view fitting(Font font, std::string_view text, float width) {
  const Face face = face_of(font);
  const char* end = text.data();
  face.font->CalcTextSizeA(face.size, std::max(width, 0.0F), 0, text.data(),
                           text.data() + text.size(), &end);
  return text.substr(0, end - text.data());
}

/// As strips of one colour each. A gradient would need an id, and many pictures can share a page.
void record_band(Svg& svg, std::span<const Level> levels) {
  for (std::size_t at = 0; at + 1 < levels.size(); ++at) {
    const Level& upper = levels[at];
    const Level& lower = levels[at + 1];
    const float strips = std::ceil((lower.y - upper.y) * pixels_per_unit());
    for (int strip = 0; strip < static_cast<int>(strips); ++strip) {
      const float middle = (static_cast<float>(strip) + 0.5F) / strips;
      svg.rectangle({glm::mix(upper.left, lower.left, middle),
                     glm::mix(upper.y, lower.y, middle - 0.5F / strips),
                     glm::mix(upper.right, lower.right, middle),
                     glm::mix(upper.y, lower.y, middle + 0.5F / strips)},
                    0, {mix(upper.colour, lower.colour, middle)});
    }
  }
}

}  // namespace

void fill(Rect box, Colour colour, float radius) {
  if (Svg* svg = Svg::recording()) svg->rectangle(box, radius, {colour});
  list().AddRectFilled(im(box.corner()), far_corner(box), colour,
                       std::min(box.width(), box.height()) < 4 ? 0 : radius);
}

void outline(Rect box, Colour colour, float radius, float thickness) {
  if (Svg* svg = Svg::recording())
    svg->rectangle(box.inset(0.5F, 0.5F), radius, {colour, thickness});
  list().AddRect(im(box.corner()), far_corner(box), colour, radius, 0, thickness);
}

void line(Vec2 from, Vec2 to, Colour colour, float thickness) {
  path(std::array{from, to}, colour, thickness);
}

void rule_above(Rect box, Colour colour) {
  fill({box.left, snapped(box.top), box.right, snapped(box.top) + snapped(0.9F)}, colour);
}

void rule_left_of(Rect box, Colour colour) {
  fill({snapped(box.left), box.top, snapped(box.left) + snapped(0.9F), box.bottom}, colour);
}

void path(std::span<const Vec2> points, Colour colour, float thickness, bool closed) {
  if (Svg* svg = Svg::recording()) svg->polyline(points, closed, {colour, thickness});
  for (const Vec2 point : points) list().PathLineTo(im(point));
  list().PathStroke(colour, closed ? ImDrawFlags_Closed : 0, thickness);
}

void convex(std::span<const Vec2> corners, Colour colour) {
  if (Svg* svg = Svg::recording()) svg->polyline(corners, true, {colour});
  for (const Vec2 corner : corners) list().PathLineTo(im(corner));
  list().PathFillConvex(colour);
}

void band(std::span<const Level> levels) {
  if (levels.size() < 2) return;
  if (Svg* svg = Svg::recording()) record_band(*svg, levels);
  ImDrawList& shapes = list();
  const auto count = static_cast<int>(levels.size());
  shapes.PrimReserve(6 * (count - 1), 2 * count);
  const unsigned first = shapes._VtxCurrentIdx;
  const ImVec2 white = ImGui::GetFontTexUvWhitePixel();
  for (const Level& level : levels) {
    for (const float x : {level.left, level.right})
      shapes.PrimWriteVtx({x, level.y}, white, level.colour);
  }
  for (int level = 0; level + 1 < count; ++level) {
    for (const int corner : {0, 1, 3, 0, 3, 2})
      shapes.PrimWriteIdx(static_cast<ImDrawIdx>(first + 2 * level + corner));
  }
}

void dot(Vec2 centre, float radius, Colour colour) {
  if (Svg* svg = Svg::recording()) svg->circle(centre, radius, {colour});
  list().AddCircleFilled(im(centre), radius, colour);
}

void ring(Vec2 centre, float radius, Colour colour, float thickness) {
  if (Svg* svg = Svg::recording()) svg->circle(centre, radius, {colour, thickness});
  list().AddCircle(im(centre), radius, colour, 0, thickness);
}

void arrowhead(Vec2 tip, Vec2 towards, float size, Colour colour) {
  const Vec2 side = Vec2(-towards.y, towards.x) * (size * 0.58F);
  convex(std::array{tip, tip - towards * size + side, tip - towards * size - side}, colour);
}

void warning(Vec2 centre, float size, Colour colour) {
  const Vec2 half(size * 0.56F, size / 2);
  convex(std::array{centre - Vec2(0, half.y), centre + half, centre + Vec2(-half.x, half.y)},
         colour);
  fill(Rect::around(centre + Vec2(0, size * 0.02F), size / 8, size / 3), theme::canvas);
  fill(Rect::around(centre + Vec2(0, size * 0.33F), size / 8, size / 8), theme::canvas);
}

void chevron(Vec2 centre, Vec2 towards, float size, Colour colour) {
  const Vec2 side = Vec2(-towards.y, towards.x) * size;
  const Vec2 back = centre - towards * (size / 2);
  path(std::array{back + side, centre + towards * (size / 2), back - side}, colour, 1.6F);
}

void image(unsigned texture, Rect box, Colour tint) {
  if (Svg* svg = Svg::recording()) svg->image(texture, box);
  list().AddImage(compat::texture_id(texture), im(box.corner()), far_corner(box), {0, 0}, {1, 1},
                  tint);
}

Vec2 along_wire(Vec2 from, Vec2 to, float share) {
  const float rest = 1 - share;
  const float drop =
      3 * rest * rest * share * 0.8F + 3 * rest * share * share * 0.2F + share * share * share;
  return {glm::mix(from.x, to.x, ease(share)), glm::mix(from.y, to.y, drop)};
}

void wire(Vec2 from, Vec2 to, Colour first_half, Colour second_half, float thickness) {
  constexpr int segments = 10;
  for (const int half : {0, 1}) {
    const int count = std::abs(from.x - to.x) < 0.5F ? 1 : segments;
    std::array<Vec2, segments + 1> points{};
    for (int at = 0; at <= count; ++at)
      points[at] = along_wire(
          from, to, static_cast<float>(half * count + at) / static_cast<float>(2 * count));
    path(std::span(points).first(count + 1), half == 0 ? first_half : second_half, thickness);
  }
}

float text_width(Font font, std::string_view text) {
  const Face face = face_of(font);
  return text.empty()
             ? 0
             : face.font
                   ->CalcTextSizeA(face.size, FLT_MAX, 0, text.data(), text.data() + text.size())
                   .x;
}

float text(Vec2 at, Font font, Colour colour, std::string_view text, Align align) {
  if (text.empty()) return at.x;
  const Face face = face_of(font);
  const float width = text_width(font, text);
  const float left = at.x - (align == Align::left ? 0 : align == Align::centre ? width / 2 : width);
  if (Svg* svg = Svg::recording())
    svg->text({left, at.y + face.size * 0.29F}, width, font, colour, text);
  const Vec2 corner(left, at.y - face.size / 2 + face.lift);
  const Vec2 whole = glm::round(corner);
  const int first_vertex = list().VtxBuffer.Size;
  list().AddText(face.font, face.size, im(whole), colour, text.data(), text.data() + text.size());
  // ImGui puts text on whole units, which at 150% are not whole pixels.
  const Vec2 shift = Vec2(snapped(corner.x), snapped(corner.y)) - whole;
  ImVector<ImDrawVert>& vertices = list().VtxBuffer;
  for (ImDrawVert& vertex : std::span(vertices.begin() + first_vertex, vertices.end())) {
    vertex.pos.x += shift.x;
    vertex.pos.y += shift.y;
  }
  return left + width;
}

float text_in(Rect box, Font font, Colour colour, std::string_view words, Align align) {
  const Vec2 at = align == Align::left     ? box.left_middle()
                  : align == Align::centre ? box.centre()
                                           : box.right_middle();
  if (text_width(font, words) <= box.width() + 0.5F) return text(at, font, colour, words, align);
  const std::string_view start = fitting(font, words, box.width() - text_width(font, "…"));
  return start.empty() ? at.x : text(at, font, colour, std::string(start) + "…", align);
}

std::vector<std::string_view> wrap(Font font, std::string_view text, float width) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    std::string_view line = fitting(font, whole, std::max(width, 40.0F));
    // "a = 1" stays together.
    for (std::size_t at = line.size(); line.size() < whole.size() && at > 0; --at) {
      if (whole[at] != ' ' || whole[at - 1] == '=' || whole.substr(at).starts_with(" =")) continue;
      line = line.substr(0, at);
      break;
    }
    lines.push_back(line);
    text.remove_prefix(line.size());
    if (text.starts_with(' ') || text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

void paragraph(Rect& area, Font font, Colour colour, std::string_view words, float line_height) {
  for (const std::string_view line : wrap(font, words, area.width())) {
    text(area.cut_top(line_height).left_middle(), font, colour, line);
  }
}

Clip::Clip(Rect box) {
  if (Svg* svg = Svg::recording()) svg->begin_clip(box);
  ImGui::PushClipRect(im(box.corner()), far_corner(box), true);
}

Clip::~Clip() {
  if (Svg* svg = Svg::recording()) svg->end_clip();
  ImGui::PopClipRect();
}

}  // namespace warpwalk::draw
