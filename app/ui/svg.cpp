// Writes shapes as SVG elements. Only pictures that the device drew are bitmaps.
#include "app/ui/svg.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/gl/objects.hpp"
#include "app/io/markup.hpp"
#include "app/ui/fonts.hpp"

namespace warpwalk {
namespace {

Svg* present_svg = nullptr;

float tenths(float length) { return std::round(length * 10) / 10; }

std::string attributes(Svg::Paint paint) {
  const char* part = paint.thickness > 0 ? "stroke" : "fill";
  std::string text = fmt::format(R"({}="{}")", part, css_colour(paint.colour));
  if (paint.thickness > 0)
    text += fmt::format(R"( fill="none" stroke-width="{}")", tenths(paint.thickness));
  if (paint.colour >> 24 != 0xFF)
    text += fmt::format(R"( opacity="{:.2f}")", (paint.colour >> 24) / 255.0);
  return text;
}

std::string attributes(Rect box) {
  // From rounded sides, so that neighbours still meet.
  box = {tenths(box.left), tenths(box.top), tenths(box.right), tenths(box.bottom)};
  return fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", box.left, box.top,
                     tenths(std::max(box.width(), 0.0F)), tenths(std::max(box.height(), 0.0F)));
}

}  // namespace

std::string css_colour(Colour colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour & 0xFFU, colour >> 8 & 0xFFU,
                     colour >> 16 & 0xFFU);
}

Svg::Svg() { present_svg = this; }
Svg::~Svg() { present_svg = nullptr; }
Svg* Svg::recording() { return present_svg; }

void Svg::rectangle(Rect box, float radius, Paint paint) {
  const float most = std::max(std::min(box.width(), box.height()) / 2, 0.0F);
  // Ribbons and curves are made of translucent strips, and antialiasing would show their seams.
  const bool is_strip = radius == 0 && paint.thickness == 0 && paint.colour >> 24 != 0xFF;
  body_ += fmt::format(
      "<rect {} {} {}/>\n", attributes(box),
      is_strip ? R"(class="s")" : fmt::format(R"(rx="{}")", tenths(std::min(radius, most))),
      attributes(paint));
}

void Svg::circle(Vec2 centre, float radius, Paint paint) {
  body_ += fmt::format("<circle cx=\"{}\" cy=\"{}\" r=\"{}\" {}/>\n", tenths(centre.x),
                       tenths(centre.y), tenths(radius), attributes(paint));
}

void Svg::polyline(std::span<const Vec2> points, bool closed, Paint paint) {
  body_ += "<path d=\"M";
  for (const Vec2 point : points) body_ += fmt::format("{} {} ", tenths(point.x), tenths(point.y));
  body_ += fmt::format("{}\" {}/>\n", closed ? "Z" : "", attributes(paint));
}

void Svg::text(Vec2 baseline, float width, Font font, Colour colour, std::string_view words) {
  body_ += fmt::format("<text x=\"{}\" y=\"{}\" textLength=\"{}\" class=\"f{}\" {}>{}</text>\n",
                       tenths(baseline.x), tenths(baseline.y), tenths(width),
                       static_cast<int>(font), attributes(Paint{colour}), escaped(words));
}

void Svg::image(unsigned texture, Rect box) {
  body_ += fmt::format(R"(<image {} preserveAspectRatio="none" xlink:href="data:image/png;base64,)",
                       attributes(box));
  textures_.emplace_back(body_.size(), texture);
  body_ += "\"/>\n";
}

/// An inner svg element clips with no id, so many pictures can share one page.
void Svg::begin_clip(Rect box) {
  body_ += fmt::format("<svg {} viewBox=\"{} {} {} {}\">\n", attributes(box), tenths(box.left),
                       tenths(box.top), tenths(std::max(box.width(), 0.0F)),
                       tenths(std::max(box.height(), 0.0F)));
}

void Svg::end_clip() { body_ += "</svg>\n"; }

std::string Svg::document(Vec2 size, glm::ivec2 pixels) const {
  std::string text = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" xml:space="preserve" width="{}" height="{}" viewBox="0 0 {} {}">)",
      pixels.x, pixels.y, tenths(size.x), tenths(size.y));
  text += "\n<style>text{white-space:pre}.s{shape-rendering:crispEdges}";
  for (int font = 0; font <= static_cast<int>(Font::value); ++font)
    text += fmt::format(".f{}{{font:{}}}", font, css_font(static_cast<Font>(font)));
  text += fmt::format("</style>\n<rect {} {}/>\n", attributes(Rect{0, 0, size.x, size.y}),
                      attributes(Paint{theme::canvas}));
  std::size_t done = 0;
  for (const auto& [place, texture] : textures_) {
    text.append(body_, done, place - done) += base64(encode_png(gl::read_texture(texture), true));
    done = place;
  }
  return text.append(body_, done) + "</svg>\n";
}

}  // namespace warpwalk
