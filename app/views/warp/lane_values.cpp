// Tries a cell for each lane, then one for each run of equal values, then several levels of wider
// cells, and last only the lanes around the selected one.
#include "app/views/warp/lane_values.hpp"

#include <algorithm>
#include <cmath>

#include "app/views/warp/position.hpp"

namespace warpwalk {
namespace {

constexpr float single_level = 22;
constexpr float staggered_level = 16;
constexpr int most_levels = 4;
constexpr int float_characters = 8;

float label_width(std::string_view text) { return draw::text_width(Font::tiny, text) + 2; }

}  // namespace

Rect LaneColumns::span(int first, int end, Rect row) const {
  const float gap = pitch >= 16 ? 3 : pitch >= 11 ? 2 : 1;
  return {left + pitch * static_cast<float>(first) + std::floor(gap / 2), row.top,
          left + pitch * static_cast<float>(end) - std::ceil(gap / 2), row.bottom};
}

std::optional<int> LaneColumns::lane_at(float x) const {
  if (x < left || x >= right()) return std::nullopt;
  return static_cast<int>((x - left) / pitch);
}

std::string shortened_value(const std::string& text, int characters) {
  if (std::ssize(text) <= characters || text.find('.') == std::string::npos) return text;
  const std::optional<double> number = parse_number(text);
  return number ? format_short(*number, characters) : text;
}

LaneValues::LaneValues(const LaneTexts& values, LaneColumns columns, std::optional<int> lane)
    : columns_(columns), lane_(lane) {
  if (add_runs(values, false) || add_runs(values, true)) return;
  LaneTexts texts;
  float widest = 0;
  for (int at = 0; at < warp_size; ++at) {
    texts[at] = shortened_value(values[at], float_characters);
    widest = std::max(widest, label_width(texts[at]));
  }
  const auto levels = static_cast<int>(std::ceil((widest + 3) / columns.pitch));
  levels <= most_levels ? add_staggered(texts, levels) : add_nearest(texts, widest + 30);
}

bool LaneValues::add_runs(const LaneTexts& texts, bool merged) {
  labels_.clear();
  for (int first = 0, end = 1; first < warp_size; first = end++) {
    while (merged && end < warp_size && texts[end] == texts[first]) ++end;
    const Rect box = columns_.span(first, end, {0, 1, 0, single_level - 1});
    if (draw::text_width(Font::tiny, texts[first]) > box.width() + 0.5F) return false;
    if (!texts[first].empty()) labels_.push_back({first, end, texts[first], box});
  }
  return true;
}

void LaneValues::add_staggered(const LaneTexts& texts, int levels) {
  labels_.clear();
  levels_ = levels;
  for (int lane = 0; lane < warp_size; ++lane) {
    if (texts[lane].empty()) continue;
    const float middle = 2 + staggered_level * (static_cast<float>(lane % levels) + 0.5F);
    labels_.push_back(
        {lane, lane + 1, texts[lane],
         Rect::around({columns_.centre(lane), middle},
                      columns_.pitch * static_cast<float>(levels) - 2, staggered_level - 1)});
  }
}

void LaneValues::add_nearest(const LaneTexts& texts, float width) {
  labels_.clear();
  is_partial_ = true;
  Rect room = columns_.span(0, warp_size, {0, 1, 0, single_level - 1});
  const int count = std::clamp(static_cast<int>(room.width() / width), 1, warp_size);
  const float each = room.width() / static_cast<float>(count);
  const int first = std::clamp(lane_.value_or(0) - count / 2, 0, warp_size - count);
  for (int lane = first; lane < first + count; ++lane) {
    const Rect box = room.cut_left(each).inset(1, 0);
    if (!texts[lane].empty()) labels_.push_back({lane, lane + 1, texts[lane], box});
  }
}

float LaneValues::height() const {
  return levels_ == 1 ? single_level : 4 + staggered_level * static_cast<float>(levels_);
}

void LaneValues::draw(float top, const Look& look) const {
  const auto faded = [&](Colour colour) { return mix(theme::canvas, colour, look.strength); };
  for (const Label& label : labels_) {
    const LaneMask lanes = ~0U >> (warp_size - (label.end - label.first)) << label.first;
    Rect box{label.box.left, top + label.box.top, label.box.right, top + label.box.bottom};
    const bool is_marked = (look.marked & lanes) == lanes;
    const bool is_bright = (look.bright & lanes) != 0;
    const Colour fill = faded(is_marked ? look.mark : is_bright ? theme::rule : theme::band);
    draw::fill(box, fill, 3);
    // Only some lanes of a run are marked.
    for (int lane = label.first; lane < label.end && !is_marked; ++lane) {
      if (has_lane(look.marked, lane))
        draw::fill(columns_.cell(lane, box).cut_bottom(3), faded(look.mark));
    }
    if (lane_ == label.first && label.end == label.first + 1)
      draw::outline(box.inset(-1, -1), theme::selection, theme::cell_radius, theme::wire);
    const Colour ink =
        is_marked ? theme::ink_on(fill) : faded(is_bright ? theme::text : theme::muted);
    if (is_partial_)
      draw::text_in(box.cut_left(21), Font::tiny, mix(fill, ink, 0.6F),
                    std::to_string(label.first) + ":", Align::right);
    draw::text_in(box.inset(-1, 0), Font::tiny, ink, label.text, Align::centre);
  }
}

std::optional<int> LaneValues::lane_at(float top, Vec2 point) const {
  for (const Label& label : labels_) {
    if (!label.box.inset(-1, -1).contains(point - Vec2(0, top))) continue;
    return std::clamp(columns_.lane_at(point.x).value_or(label.first), label.first, label.end - 1);
  }
  return std::nullopt;
}

}  // namespace warpwalk
