// Sorts the shapes into bands of rows, and paints each band while it is in one core's cache.
#include "gpu/raster/mesh.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "gpu/base/cores.hpp"
#include "gpu/raster/picture.hpp"
#include "gpu/raster/pixel_rows.hpp"

namespace warpwalk {
namespace {

constexpr int band_rows = 24;

struct MeshShape {
  const Mesh* mesh;
  const std::uint16_t* indices;
  bool is_rectangle;
};

/// A vertex in pixels, on the grid of 1/256 that OpenGL's rasterizers use.
struct Corner {
  double x;
  double y;
  Colour colour;

  Corner(const MeshVertex& vertex, const Canvas& canvas)
      : x(snapped(vertex.x * canvas.scale_x)),
        y(snapped(vertex.y * canvas.scale_y)),
        colour(vertex.colour) {}

  /// The sum is so large that its last bit is worth 1/256.
  static double snapped(double length) { return (length + 0x1.8p44) - 0x1.8p44; }
};

/// A pixel's centre on a left or a bottom edge is inside. These give the first pixel that is past
/// an edge, within [low, high]; `low` must not be negative.
int column_after(double x, int low, int high) {
  const double inside = std::min<double>(high, std::max<double>(low, x - 0.5));
  const int whole = static_cast<int>(inside);
  return whole + (whole < inside ? 1 : 0);
}
int row_after(double y, int low, int high) {
  return static_cast<int>(std::min<double>(high, std::max<double>(low, y + 0.5)));
}

bool is_rectangle(const MeshVertex* vertices, std::span<const std::uint16_t> indices) {
  if (indices.size() < 6 || indices[3] != indices[0] || indices[4] != indices[2]) return false;
  const MeshVertex& a = vertices[indices[0]];
  const MeshVertex& b = vertices[indices[1]];
  const MeshVertex& c = vertices[indices[2]];
  const MeshVertex& d = vertices[indices[5]];
  return a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x && a.colour == b.colour &&
         a.colour == c.colour && a.colour == d.colour;
}

Colour* row_of(const Canvas& canvas, int y) { return canvas.top_row + y * canvas.stride; }

/// Maps the centres of pixels to a texture's, along one axis.
struct TextureAxis {
  double at_zero;
  double step;
  int last;

  TextureAxis(double from, double to, float first_share, float last_share, int size)
      : step((last_share - first_share) * static_cast<double>(size) / (to - from)), last(size - 1) {
    at_zero = first_share * static_cast<double>(size) + (0.5 - from) * step;
  }

  /// In 256ths of a texel.
  int position(int pixel) const {
    return static_cast<int>(
        std::min(last * 256.0 + 255, std::max(0.0, (at_zero + pixel * step) * 256)));
  }
  int nearest(int pixel) const { return position(pixel) >> 8; }
  /// The first of the two texels to interpolate, with the weight of the second in the low byte.
  int between(int pixel) const { return std::clamp(position(pixel) - 128, 0, last * 256 - 1); }
};

struct TexturedBox {
  PixelBox box;
  TextureAxis across;
  TextureAxis down;
  Colour colour;
};

void paint_glyph(const Canvas& canvas, const MeshTexture& font, const TexturedBox glyph) {
  constexpr int most_columns = 32;
  const std::ptrdiff_t below = font.width;
  for (int left = glyph.box.left; left < glyph.box.right; left += most_columns) {
    const int count = std::min(glyph.box.right - left, most_columns);
    std::array<int, most_columns> columns;
    for (int x = 0; x < count; ++x) columns[x] = glyph.across.between(left + x);
    for (int y = glyph.box.top; y < glyph.box.bottom; ++y) {
      const int v = glyph.down.between(y);
      const Colour* texels = font.pixels + (v >> 8) * below;
      Colour* pixels = row_of(canvas, y) + left;
      for (int x = 0; x < count; ++x) {
        const int u = columns[x];
        const auto along = [u](const Colour* row) {
          return (row[u >> 8] >> 24) * (256 - (u & 255)) + (row[(u >> 8) + 1] >> 24) * (u & 255);
        };
        unsigned cover = along(texels) << 8;
        if ((v & 255) != 0) cover += (along(texels + below) - along(texels)) * (v & 255);
        const unsigned alpha = over_255(((cover + 32768) >> 16) * (glyph.colour >> 24));
        pixels[x] = blended(pixels[x], glyph.colour, alpha);
      }
    }
  }
}

void paint_picture(const Canvas& canvas, const MeshTexture& texture, const TexturedBox& picture) {
  constexpr Colour no_tint = rgb(0xFFFFFF);
  const PixelBox box = picture.box;
  std::array<Colour, max_picture_side> shaded;
  std::array<Colour, max_picture_side> sampled;
  for (int y = box.top; y < box.bottom; ++y) {
    const int v = picture.down.nearest(y);
    const Colour* texels = texture.pixels + std::ptrdiff_t{v} * texture.width;
    if (texture.kind == MeshTexture::Kind::relief) {
      shade_relief_row(texture.pixels, texture.width, texture.height, v, shaded.data());
      texels = shaded.data();
    }
    for (int left = box.left; left < box.right; left += max_picture_side) {
      const int count = std::min(box.right - left, max_picture_side);
      const int u = picture.across.nearest(left);
      const Colour* colours = sampled.data();
      if (picture.across.nearest(left + count - 1) - u != count - 1) {
        for (int x = 0; x < count; ++x) sampled[x] = texels[picture.across.nearest(left + x)];
      } else if (picture.colour != no_tint) {
        std::copy_n(texels + u, count, sampled.data());
      } else {
        colours = texels + u;
      }
      if (picture.colour != no_tint) tint_row(sampled.data(), count, picture.colour);
      blend_row(row_of(canvas, y) + left, count, colours);
    }
  }
}

void paint_rectangle(const Canvas& canvas, const MeshShape& shape, PixelBox clip) {
  const MeshVertex& first = shape.mesh->vertices[shape.indices[0]];
  const MeshVertex& last = shape.mesh->vertices[shape.indices[2]];
  const Corner a(first, canvas);
  const Corner c(last, canvas);
  const PixelBox box{column_after(std::min(a.x, c.x), clip.left, clip.right),
                     row_after(std::min(a.y, c.y), clip.top, clip.bottom),
                     column_after(std::max(a.x, c.x), clip.left, clip.right),
                     row_after(std::max(a.y, c.y), clip.top, clip.bottom)};
  if (box.left >= box.right) return;
  if (first.u == last.u && first.v == last.v) {
    for (int y = box.top; y < box.bottom; ++y)
      blend_colour(row_of(canvas, y) + box.left, box.right - box.left, a.colour);
    return;
  }
  const MeshTexture& texture = shape.mesh->texture;
  const TexturedBox textured{box,
                             {a.x, c.x, first.u, last.u, texture.width},
                             {a.y, c.y, first.v, last.v, texture.height},
                             a.colour};
  if (texture.kind == MeshTexture::Kind::font) return paint_glyph(canvas, texture, textured);
  paint_picture(canvas, texture, textured);
}

/// One channel of a triangle's colour, as a plane through its corners.
struct ChannelPlane {
  double at_zero;
  double per_x;
  double per_y;

  ChannelPlane(const Corner& a, const Corner& b, const Corner& c, double per_area, int shift) {
    const double first = a.colour >> shift & 255;
    const double to_b = (b.colour >> shift & 255) - first;
    const double to_c = (c.colour >> shift & 255) - first;
    per_x = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) * per_area;
    per_y = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) * per_area;
    at_zero = first + 0.5 + (0.5 - a.x) * per_x + (0.5 - a.y) * per_y;
  }

  unsigned at(int x, int y) const {
    return static_cast<int>(std::min(255.0, std::max(0.0, at_zero + x * per_x + y * per_y)));
  }
};

/// Calls `paint(y, left, right)` for each row of a triangle whose corners are sorted by y. Two
/// triangles that share an edge compute the same x for it, so no pixel is in both or in neither.
template <class Paint>
void for_each_row(const Corner& a, const Corner& b, const Corner& c, PixelBox clip, Paint paint) {
  const double long_slope = (c.x - a.x) / (c.y - a.y);
  const auto beside = [&](const Corner from, const Corner to) {
    const double slope = (to.x - from.x) / (to.y - from.y);
    const int bottom = row_after(to.y, clip.top, clip.bottom);
    for (int y = row_after(from.y, clip.top, clip.bottom); y < bottom; ++y) {
      const int one = column_after(c.x + (y + 0.5 - c.y) * long_slope, clip.left, clip.right);
      const int other = column_after(to.x + (y + 0.5 - to.y) * slope, clip.left, clip.right);
      if (one != other) paint(y, std::min(one, other), std::max(one, other));
    }
  };
  beside(a, b);
  beside(b, c);
}

void paint_triangle(const Canvas& canvas, const MeshShape& shape, PixelBox clip) {
  Corner a(shape.mesh->vertices[shape.indices[0]], canvas);
  Corner b(shape.mesh->vertices[shape.indices[1]], canvas);
  Corner c(shape.mesh->vertices[shape.indices[2]], canvas);
  if (b.y < a.y) std::swap(a, b);
  if (c.y < b.y) std::swap(b, c);
  if (b.y < a.y) std::swap(a, b);
  const double per_area = 1 / ((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y));
  if (!std::isfinite(per_area) || per_area == 0) return;
  const Colour varying = (a.colour ^ b.colour) | (a.colour ^ c.colour);
  if (varying == 0) {
    return for_each_row(a, b, c, clip, [&](int y, int left, int right) {
      blend_colour(row_of(canvas, y) + left, right - left, a.colour);
    });
  }
  const ChannelPlane alpha(a, b, c, per_area, 24);
  const auto paint_in = [&](auto colour_at) {
    for_each_row(a, b, c, clip, [&](int y, int left, int right) {
      Colour* row = row_of(canvas, y);
      for (int x = left; x < right; ++x) row[x] = blended(row[x], colour_at(x, y), alpha.at(x, y));
    });
  };
  // Most are the soft edges of shapes, where only the alpha varies.
  if (varying << 8 == 0) return paint_in([&](int /*x*/, int /*y*/) { return a.colour; });
  const ChannelPlane red(a, b, c, per_area, 0);
  const ChannelPlane green(a, b, c, per_area, 8);
  const ChannelPlane blue(a, b, c, per_area, 16);
  paint_in([&](int x, int y) { return red.at(x, y) | green.at(x, y) << 8 | blue.at(x, y) << 16; });
}

PixelBox clip_of(const Mesh& mesh, PixelBox within) {
  return {std::max(mesh.clip.left, within.left), std::max(mesh.clip.top, within.top),
          std::min(mesh.clip.right, within.right), std::min(mesh.clip.bottom, within.bottom)};
}

std::vector<std::vector<MeshShape>> bands_of(std::span<const Mesh> meshes, const Canvas& canvas) {
  std::vector<std::vector<MeshShape>> bands((canvas.height + band_rows - 1) / band_rows);
  for (const Mesh& mesh : meshes) {
    const PixelBox clip = clip_of(mesh, {0, 0, canvas.width, canvas.height});
    if (clip.left >= clip.right || clip.top >= clip.bottom) continue;
    for (std::span rest = mesh.indices; rest.size() >= 3;) {
      const MeshShape shape{&mesh, rest.data(), is_rectangle(mesh.vertices, rest)};
      const auto y_of = [&](int corner) { return Corner(mesh.vertices[rest[corner]], canvas).y; };
      const auto [least, most] = std::minmax({y_of(0), y_of(1), y_of(2)});
      const int top = row_after(least, clip.top, clip.bottom);
      const int bottom = row_after(most, clip.top, clip.bottom);
      for (int band = top / band_rows; top < bottom && band * band_rows < bottom; ++band)
        bands[band].push_back(shape);
      rest = rest.subspan(shape.is_rectangle ? 6 : 3);
    }
  }
  return bands;
}

}  // namespace

void paint_meshes(std::span<const Mesh> meshes, Colour background, const Canvas& canvas) {
  const std::vector<std::vector<MeshShape>> bands = bands_of(meshes, canvas);
  // With more threads than cores, libgomp's idle threads sleep at once. They would otherwise spin
  // for milliseconds after each frame and each job.
#pragma omp parallel for schedule(dynamic) num_threads(usable_cores() + 1)
  for (int top = 0; top < canvas.height; top += band_rows) {
    const PixelBox band{0, top, canvas.width, std::min(top + band_rows, canvas.height)};
    for (int y = top; y < band.bottom; ++y)
      blend_colour(row_of(canvas, y), canvas.width, background | rgb(0));
    for (const MeshShape& shape : bands[top / band_rows]) {
      (shape.is_rectangle ? paint_rectangle : paint_triangle)(canvas, shape,
                                                              clip_of(*shape.mesh, band));
    }
    for (int y = top; y < band.bottom && canvas.blue_first; ++y)
      swap_red_and_blue(row_of(canvas, y), canvas.width);
  }
}

}  // namespace warpwalk
