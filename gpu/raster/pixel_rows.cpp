// The loops over rows of pixels, in the compiler's portable vectors.
#include "gpu/raster/pixel_rows.hpp"

#include <algorithm>
#include <cstring>

namespace warpwalk {
namespace {

using FourPixels [[gnu::vector_size(16)]] = Colour;
using FourInts [[gnu::vector_size(16)]] = int;
using FourFloats [[gnu::vector_size(16)]] = float;
using EightShorts [[gnu::vector_size(16)]] = std::uint16_t;
using SignedShorts [[gnu::vector_size(16)]] = std::int16_t;
using TwoLongs [[gnu::vector_size(16)]] = std::uint64_t;

FourPixels four_at(const Colour* pixels) {
  FourPixels four;
  std::memcpy(&four, pixels, sizeof four);
  return four;
}

bool are_zero(FourPixels four) { return (TwoLongs(four)[0] | TwoLongs(four)[1]) == 0; }

/// Replaces each four pixels of `row` with `change(those, the four of other)`.
template <class Change>
void change_row(Colour* row, int count, const Colour* other, Change change) {
  int x = 0;
  for (; x + 4 <= count; x += 4) {
    const FourPixels four = change(four_at(row + x), four_at(other + x));
    std::memcpy(row + x, &four, sizeof four);
  }
  for (; x < count; ++x) row[x] = change(FourPixels{row[x]}, FourPixels{other[x]})[0];
}

EightShorts even_bytes(FourPixels four) { return EightShorts(four) & 255; }
EightShorts odd_bytes(FourPixels four) { return EightShorts(four) >> 8; }

/// Each product / 255, rounded, back in its byte.
FourPixels from_products(EightShorts even, EightShorts odd) {
  even += 128;
  odd += 128;
  return FourPixels((even + (even >> 8)) >> 8 | ((odd + (odd >> 8)) & 0xFF00));
}

inline FourPixels blend_four(FourPixels under, FourPixels colours) {
  const auto alpha = EightShorts(colours >> 24 | colours >> 24 << 16);
  const EightShorts rest = 255 - alpha;
  return from_products(even_bytes(colours) * alpha + even_bytes(under) * rest,
                       odd_bytes(colours) * alpha + odd_bytes(under) * rest) |
         rgb(0);
}

FourFloats floats_of(FourPixels four) {
  return __builtin_convertvector(FourInts(four), FourFloats);
}
FourPixels rounded(FourFloats four) {
  return FourPixels(__builtin_convertvector(four + 0.5F, FourInts));
}

/// The pixels beside, above and below each of four.
struct Neighbours {
  FourPixels left;
  FourPixels right;
  FourPixels above;
  FourPixels below;
};

/// The shadows of two neighbours, side by side. 25 × 255 is the shader's 1.
SignedShorts shadows_of(FourPixels own, FourPixels one, FourPixels other) {
  const auto nearness = [](FourPixels low, FourPixels high) {
    return SignedShorts(low >> 24 | high >> 24 << 16);
  };
  const SignedShorts shadows = (nearness(one, other) - nearness(own, own)) * 25 - 51;
  const SignedShorts positive = shadows > 0 ? shadows : SignedShorts{};
  return positive < 382 ? positive : SignedShorts{} + 382;
}

[[gnu::always_inline]] inline FourPixels lit(FourPixels own, const Neighbours& next) {
  const auto pairs =
      FourPixels(shadows_of(own, next.left, next.right) + shadows_of(own, next.above, next.below));
  const FourFloats shadow = floats_of((pairs & 0xFFFF) + (pairs >> 16));
  const FourFloats light = 0.55F * 256 + 0.9F * 256 / 255 * floats_of(own >> 24);
  const FourPixels weight =
      rounded((light < 256 ? light : FourFloats{} + 256) * (1 - 1.9F / 25 / 255 * shadow));
  const auto weights = EightShorts(weight | weight << 16);
  return FourPixels((even_bytes(own) * weights + 128) >> 8 |
                    ((odd_bytes(own) * weights + 128) & 0xFF00)) |
         rgb(0);
}

/// The mean of the neighbours that are not empty.
FourPixels spilt(const Neighbours& next) {
  const auto sum = [&](auto part) {
    return FourPixels(part(next.left) + part(next.right) + part(next.above) + part(next.below));
  };
  const FourPixels cover = 4 + sum([](FourPixels four) { return four == 0; });
  const FourPixels red_blue = sum(even_bytes);
  const FourFloats share = 1 / floats_of(cover - FourPixels(cover == 0));
  return rounded(floats_of(red_blue & 0xFFFF) * share) |
         rounded(floats_of(sum(odd_bytes) & 0xFFFF) * share) << 8 |
         rounded(floats_of(red_blue >> 16) * share) << 16 |
         FourPixels(EightShorts(cover) * 23) << 24;
}

[[gnu::always_inline]] inline FourPixels shade_four(FourPixels own, const Neighbours& next) {
  if (are_zero(next.left | next.right | next.above | next.below | own)) return own;
  const FourInts is_empty = own == 0;
  if (are_zero(FourPixels(is_empty))) return lit(own, next);
  return is_empty ? spilt(next) : lit(own, next);
}

}  // namespace

void blend_colour(Colour* row, int count, Colour colour) {
  const FourPixels four = FourPixels{} + colour;
  if (colour >= rgb(0)) return change_row(row, count, row, [=](auto...) { return four; });
  change_row(row, count, row, [=](FourPixels under, auto) { return blend_four(under, four); });
}

void blend_row(Colour* row, int count, const Colour* colours) {
  change_row(row, count, colours, [](FourPixels under, FourPixels four) {
    return are_zero(four >> 24) ? under : blend_four(under, four);
  });
}

void tint_row(Colour* row, int count, Colour tint) {
  const FourPixels by = FourPixels{} + tint;
  change_row(row, count, row, [=](FourPixels four, auto) {
    return from_products(even_bytes(four) * even_bytes(by), odd_bytes(four) * odd_bytes(by));
  });
}

void swap_red_and_blue(Colour* row, int count) {
  change_row(row, count, row, [](FourPixels four, auto) {
    const FourPixels red_blue = four & 0xFF00FF;
    return (four ^ red_blue) | red_blue << 16 | red_blue >> 16;
  });
}

void shade_relief_row(const Colour* picture, int width, int height, int y, Colour* shaded) {
  const Colour* own = picture + std::ptrdiff_t{y} * width;
  const Colour* above = y > 0 ? own - width : own;
  const Colour* below = y + 1 < height ? own + width : own;
  const auto shade_one = [&](int x) {
    const Neighbours around = {FourPixels{own[std::max(x - 1, 0)]},
                               FourPixels{own[std::min(x + 1, width - 1)]}, FourPixels{above[x]},
                               FourPixels{below[x]}};
    shaded[x] = shade_four(FourPixels{own[x]}, around)[0];
  };
  shade_one(0);
  int x = 1;
  for (; x + 4 < width; x += 4) {
    const FourPixels four = shade_four(
        four_at(own + x),
        {four_at(own + x - 1), four_at(own + x + 1), four_at(above + x), four_at(below + x)});
    std::memcpy(shaded + x, &four, sizeof four);
  }
  for (; x < width; ++x) shade_one(x);
}

}  // namespace warpwalk
