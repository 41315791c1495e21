// A value for each lane, laid out so that it can be read however narrow the lanes' columns are.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/ui/widgets.hpp"
#include "gpu/model/warp_lines.hpp"

namespace warpwalk {

/// Where the 32 lanes are, across the warp view.
struct LaneColumns {
  float left = 0;
  float pitch = 0;

  float right() const { return left + pitch * warp_size; }
  float centre(int lane) const { return left + pitch * (static_cast<float>(lane) + 0.5F); }
  /// The lanes [first, end) between the top and the bottom of `row`, with a gap around them.
  Rect span(int first, int end, Rect row) const;
  Rect cell(int lane, Rect row) const { return span(lane, lane + 1, row); }
  std::optional<int> lane_at(float x) const;
};

class LaneValues {
 public:
  struct Look {
    LaneMask bright = ~0U;
    LaneMask marked = 0;  ///< They are filled with `mark`.
    Colour mark = theme::write;
    float strength = 1;  ///< Below 1, all of it fades into the background.
  };

  /// `lane` is the selected one. If not all values can be shown, those around it are.
  LaneValues(const LaneTexts& values, LaneColumns columns, std::optional<int> lane);

  float height() const;
  void draw(float top, const Look& look) const;
  std::optional<int> lane_at(float top, Vec2 point) const;

 private:
  /// Neighbouring lanes with one value.
  struct Label {
    int first;
    int end;
    std::string text;
    Rect box;  ///< Its top is relative.
  };

  bool add_runs(const LaneTexts& texts, bool merged);
  void add_staggered(const LaneTexts& texts, int levels);
  void add_nearest(const LaneTexts& texts, float width);

  LaneColumns columns_;
  std::optional<int> lane_;
  std::vector<Label> labels_;
  int levels_ = 1;
  bool is_partial_ = false;  ///< Each label then begins with its lane's number.
};

/// A float is rounded to at most `characters`. Other text is left as it is.
std::string shortened_value(const std::string& text, int characters);

}  // namespace warpwalk
