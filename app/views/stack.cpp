// Writes the caption, and shares the height among the views.
#include "app/views/stack.hpp"

#include <cmath>

#include "app/state/queries/launch.hpp"
#include "app/views/tree.hpp"

namespace warpwalk {
namespace {

float weight_of(View view) {
  switch (view) {
    case View::space:
      return 2.3F;
    case View::flow:
      return 2.2F;
    default:
      return 1;
  }
}

/// The run's buffers that a row of the flow view can show.
std::ptrdiff_t plain_buffers(const Script& script) {
  return std::ranges::count_if(script.buffers,
                               [](const BufferInfo& info) { return info.role != Role::tags; });
}

}  // namespace

void ViewStack::draw_caption(Frame& frame, Rect area) {
  const Reply<BlockQuery> block = frame.session.ask(BlockQuery{frame.state.threads.block});
  const std::string marked =
      frame.outline
          .word(frame.step, block && block.step == frame.step ? block->trace.get() : nullptr)
          .caption;
  const std::string plain = plain_caption(marked);
  std::vector<Colour> colours;
  Colour colour = theme::text;
  for (const char character : marked) {
    const std::size_t mark = std::string_view("[{]}").find(character);
    if (mark == std::string_view::npos) colours.push_back(colour);
    if (mark != std::string_view::npos)
      colour = mark == 0 ? theme::read : mark == 1 ? theme::write : theme::text;
  }

  area = area.inset(theme::view_padding, 0);
  Font font =
      draw::text_width(Font::caption, plain) <= area.width() ? Font::caption : Font::long_caption;
  if (draw::wrap(font, plain, area.width()).size() > 2) font = Font::control;
  const std::vector<std::string_view> lines = draw::wrap(font, plain, area.width());
  const float line_height = font == Font::control ? 18 : 23;
  Vec2 at(0, area.centre().y - line_height * static_cast<float>(lines.size() - 1) / 2);
  for (const std::string_view line : lines) {
    at.x = area.left;
    const auto first = static_cast<std::size_t>(line.data() - plain.data());
    for (std::size_t begin = 0, end = 0; begin < line.size(); begin = end) {
      while (end < line.size() && colours[first + end] == colours[first + begin]) ++end;
      at.x = draw::text(at, font, colours[first + begin], line.substr(begin, end - begin));
    }
    at.y += line_height;
  }
}

void ViewStack::draw_view(Frame& frame, View view, Rect area, Gutters gutters) {
  switch (view) {
    case View::space:
      return space_.draw(frame, area);
    case View::tree:
      return draw_tree_view(frame, area);
    case View::array:
      return array_.draw(frame, area, gutters);
    case View::flow:
      return flow_.draw(frame, area, gutters);
    case View::threads:
      return threads_.draw(frame, area, gutters);
  }
}

void ViewStack::draw_views(Frame& frame, Rect area) {
  const ViewSet views = frame.state.views_for(frame.outline);
  Gutters gutters{68, theme::view_padding};
  if (views.has(View::flow))
    gutters = {132, plain_buffers(frame.script) > 1 ? 76 : theme::view_padding};
  const float fixed =
      views.has(View::threads) ? std::min(ThreadsView::height(frame.script), area.height() / 2) : 0;
  const float flexible = area.height() - fixed;
  float weights = 0;
  for (const ViewName& name : view_names)
    weights += views.has(name.view) && name.view != View::threads ? weight_of(name.view) : 0;

  for (const ViewName& name : view_names) {
    if (!views.has(name.view)) continue;
    const Rect box = area.cut_top(name.view == View::threads
                                      ? area.height()
                                      : std::round(flexible * weight_of(name.view) / weights));
    const ui::Scope scope(name.name);
    const draw::Clip clip(box);
    draw::rule_above(box);
    draw_view(frame, name.view, box, gutters);
  }
}

}  // namespace warpwalk
