// The text view: each buffer of bytes as characters. Rows have a fixed length, so it can scroll to
// any offset of a long file.
#include <fmt/core.h>

#include <cctype>
#include <cmath>
#include <map>

#include "app/views/marks.hpp"
#include "app/views/view.hpp"
#include "app/worker/queries/text.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr float title_height = 26;
constexpr float offsets_width = 92;

std::vector<int> text_buffers(const Timeline& timeline) {
  std::vector<int> buffers;
  for (int buffer = 0; buffer < std::ssize(timeline.buffers); ++buffer) {
    if (timeline.buffers[buffer].is_text() && buffers.size() < 4) buffers.push_back(buffer);
  }
  return buffers;
}

int text_length(const Timeline& timeline) { return timeline.first_length(text_buffer(timeline)); }

/// A short text gets a larger font.
Vec2 cell_size(const Timeline& timeline) {
  return text_length(timeline) <= 128 ? Vec2(23, 32) : Vec2(12, 22);
}

int columns_in(const Timeline& timeline, float width) {
  return std::max(
      static_cast<int>((width - offsets_width - theme::view_padding) / cell_size(timeline).x) / 8 *
          8,
      8);
}

void draw_byte(Rect box, const BufferInfo& info, const Value& value, Colour mark) {
  const auto byte = value.as<unsigned char>();
  const bool large = box.width() > 16;
  if (large || mark != 0)
    draw::fill(box, mark != 0 ? mix(theme::canvas, mark, 0.24F) : theme::panel, 3);
  if (mark != 0) draw::fill({box.left, box.bottom - 2, box.right, box.bottom}, mark);
  if (byte == 0 && !large) return draw::ring(box.centre(), 2.2F, theme::faint);
  std::string text = cell_text(info, value, 0, 2);
  const bool printable = byte >= ' ' && byte < 0x7F;
  if (!large && !printable && !info.is_unwritten(value)) text = byte == '\n' ? "¶" : "¤";
  const Colour ink = !printable                ? theme::muted
                     : std::isalnum(byte) != 0 ? theme::text
                                               : theme::number;
  draw::text(box.centre(),
             large && printable ? Font::value
             : large            ? Font::tiny
                                : Font::code,
             ink, text, Align::centre);
}

class TextView final : public View {
 public:
  /// The height that shows all of a short text.
  static float wanted_height(const Timeline& timeline, float width);

  ViewSize size(const Frame& frame, Rect area) const override {
    const float wanted = wanted_height(frame.timeline, area.width());
    return wanted < area.height() / 2 ? ViewSize{.fixed = wanted} : ViewSize{.weight = 2};
  }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  void draw_pane(Frame& frame, Rect area, int buffer);

  std::map<int, double> first_rows_;
};

float TextView::wanted_height(const Timeline& timeline, float width) {
  const int rows = (text_length(timeline) - 1) / columns_in(timeline, width) + 1;
  return theme::header_height +
         static_cast<float>(text_buffers(timeline).size()) *
             (title_height + 10 + static_cast<float>(rows) * cell_size(timeline).y);
}

void TextView::draw_pane(Frame& frame, Rect area, int buffer) {
  const BufferInfo& info = frame.run_info.buffer(buffer);
  const ui::Scope scope(info.name);
  const int length = frame.timeline.length(frame.step, buffer);
  const Vec2 cell = cell_size(frame.timeline);
  const int columns = columns_in(frame.timeline, area.width());
  Rect title = area.cut_top(title_height).inset(theme::view_padding, 0);
  title.left = draw::text(title.left_middle(), Font::code, length < 0 ? theme::faint : theme::text,
                          info.name) +
               10;

  double& first_row = first_rows_[buffer];
  const double visible = std::max(std::floor(area.height() / cell.y), 1.0F);
  if (const int row = frame.selected ? frame.selected->index / columns : 0;
      frame.revealing && frame.selected && frame.selected->buffer == buffer) {
    first_row = std::clamp(first_row, row + 1 - visible, 1.0 * row);
  }
  ui::scroll(area, first_row, std::ceil(1.0 * std::max(length, 0) / columns), visible, 3);
  const TextQuery wanted{info.name, static_cast<int>(first_row) * columns,
                         static_cast<int>(visible) * columns};
  const Reply<TextQuery> page = frame.session.ask(wanted, buffer);
  const Reply<TouchesQuery> touches = frame.session.ask(TouchesQuery{wanted}, buffer);
  if (!page || page->cells.buffer != buffer) return;
  std::string note = length < 0 ? "does not exist yet" : counted(length, "byte");
  if (page->first_nul)
    note += fmt::format(" · printed as a string, it stops at the NUL in cell {}",
                        format_count(*page->first_nul));
  draw::text_in(title, Font::label, page->first_nul ? theme::number : theme::muted, note);

  std::map<int, Colour> marks;
  for (const Touch& touch : touches ? std::span(*touches) : std::span<const Touch>()) {
    if (marks[touch.index] != theme::selection)
      marks[touch.index] = frame.is_highlighted(touch) ? theme::selection
                           : touch.writes              ? theme::write
                                                       : theme::read;
  }
  const ui::Pointer pointer = ui::area("page", area);
  for (int index = page->cells.first; index < page->cells.end(); ++index) {
    const int place = index - page->cells.first;
    const Vec2 corner =
        Vec2(area.left + offsets_width, area.top) + Vec2(place % columns, place / columns) * cell;
    const Rect box{corner.x, corner.y + 1, corner.x + cell.x - 1, corner.y + cell.y - 1};
    if (place % columns == 0)
      draw::text({corner.x - 10, box.centre().y}, Font::tiny, theme::faint, std::to_string(index),
                 Align::right);
    draw_byte(box, info, *page->cells.at(index), marks.contains(index) ? marks[index] : 0);
    if (index == page->first_nul)
      draw::fill({box.left - 2, box.top - 3, box.left + 1, box.bottom + 3}, theme::number);
    if (frame.is_selected({buffer, index}))
      draw::outline(box.inset(-1, -1), theme::selection, theme::cell_radius, 2);
    mark_if_has_finding(frame, {buffer, index}, box);
    if (!pointer.hovered || !box.contains(pointer.at)) continue;
    if (pointer.clicked) frame.select({buffer, index});
    if (touches) frame.point_at(index, *touches);
    ui::tooltip(fmt::format("{}[{}] = {}", info.name, index, info.text(*page->cells.at(index))));
  }
}

void TextView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  ui::Header(area, "Text", theme::view_padding).note("one byte per cell");
  area.top -= 8;
  const std::vector<int> buffers = text_buffers(frame.timeline);
  const float height = area.height() / static_cast<float>(buffers.size());
  for (const int buffer : buffers) draw_pane(frame, area.cut_top(height), buffer);
}

bool text_applies(const RunInfo& run) { return text_buffer(*run.timeline) >= 0; }

}  // namespace

ViewType text_view() { return {"text", "Text", make_view<TextView>, text_applies}; }

}  // namespace warpwalk
