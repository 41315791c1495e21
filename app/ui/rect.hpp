// Points and rectangles of the layout, which is made by cutting pieces off a rectangle's sides.
#pragma once

#include <algorithm>
#include <glm/glm.hpp>
#include <utility>

namespace warpwalk {

using Vec2 = glm::vec2;

struct Rect {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;

  static Rect around(Vec2 centre, float width, float height) {
    return {centre.x - width / 2, centre.y - height / 2, centre.x + width / 2,
            centre.y + height / 2};
  }

  bool operator==(const Rect&) const = default;

  float width() const { return right - left; }
  float height() const { return bottom - top; }
  Vec2 size() const { return {width(), height()}; }
  Vec2 corner() const { return {left, top}; }
  Vec2 centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
  Vec2 left_middle() const { return {left, centre().y}; }
  Vec2 right_middle() const { return {right, centre().y}; }
  bool contains(Vec2 point) const {
    return point.x >= left && point.x < right && point.y >= top && point.y < bottom;
  }

  /// The x at the fraction `share` of the width. It is clamped so that a float can draw it
  /// precisely.
  float across(double share) const {
    return left + static_cast<float>(std::clamp(share, -20.0, 20.0) * width());
  }
  double share_at(float x) const { return (x - left) / std::max(width(), 1.0F); }

  Rect inset(float x, float y) const { return {left + x, top + y, right - x, bottom - y}; }
  /// The part that lies inside `other`.
  Rect within(Rect other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  /// The same width and centre, and this height.
  Rect with_height(float height) const { return around(centre(), width(), height); }

  Rect cut_top(float height) {
    return {left, std::exchange(top, std::min(top + height, bottom)), right, top};
  }
  Rect cut_left(float width) {
    return {std::exchange(left, std::min(left + width, right)), top, left, bottom};
  }
  Rect cut_bottom(float height) {
    const float end = std::exchange(bottom, std::max(bottom - height, top));
    return {left, bottom, right, end};
  }
  Rect cut_right(float width) {
    const float end = std::exchange(right, std::max(right - width, left));
    return {right, top, end, bottom};
  }
};

/// Smoothstep easing, for a `share` from 0 to 1.
inline float ease(float share) { return glm::smoothstep(0.0F, 1.0F, share); }

}  // namespace warpwalk
