// Writes the caption, and shares the height among the views.
#include "app/views/stack.hpp"

#include <cmath>

#include "app/views/cost.hpp"
#include "app/views/image.hpp"
#include "app/views/states.hpp"
#include "app/views/tree.hpp"
#include "app/worker/queries/launch.hpp"

namespace warpwalk {
namespace {

/// A view takes the height that it needs, if it has one, and otherwise a share of what is left.
struct Appetite {
  float fixed = 0;
  float weight = 0;
};

Appetite appetite_of(View view, const Timeline& timeline, Rect area) {
  switch (view) {
    case View::space:
    case View::image:
      return {.weight = 2.6F};
    case View::flow:
      return {.weight = 2.2F};
    case View::digits:
      return {.fixed = std::min(DigitsView::wanted_height(timeline), area.height() * 0.36F)};
    case View::states:
      return {.fixed = states_height(timeline)};
    case View::text: {
      const float wanted = TextView::wanted_height(timeline, area.width());
      return wanted < area.height() / 2 ? Appetite{.fixed = wanted} : Appetite{.weight = 2};
    }
    case View::threads:
      return {.fixed = std::min(ThreadsView::height(timeline), area.height() / 2)};
    default:
      return {.weight = 1};
  }
}

/// The run's buffers that a row of the flow view can show.
std::ptrdiff_t plain_buffers(const Timeline& timeline) {
  return std::ranges::count_if(timeline.buffers,
                               [](const BufferInfo& info) { return info.role != Role::tags; });
}

}  // namespace

void ViewStack::draw_caption(Frame& frame, Rect area) {
  const Reply<BlockQuery> block = frame.session.ask(BlockQuery{frame.state.threads.block});
  const Trace* trace = block && block.step == frame.step ? block->trace.get() : nullptr;
  write_caption(area, frame.run_info.word(frame.step, trace).caption);
}

void ViewStack::write_caption(Rect area, const std::string& marked) {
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

void ViewStack::draw_finding(const Frame& frame, Rect& area) {
  const std::vector<const Finding*> here = frame.findings_here();
  if (here.empty()) return;
  const auto selected = std::ranges::find_if(here, [&](const Finding* finding) {
    return frame.selected && marked_cell(*finding, frame.timeline) == frame.selected;
  });
  const std::string& message = (selected != here.end() ? *selected : here.front())->message;
  const float width = area.width() - 2 * theme::view_padding - 28;
  Rect box = area.cut_top(
      20.0F * static_cast<float>(draw::wrap(Font::control, message, width).size()) + 16);
  draw::fill(box, with_alpha(theme::finding, 0.13F));
  box = box.inset(theme::view_padding, 8);
  draw::warning(box.cut_left(28).corner() + Vec2(8, 10), 14);
  draw::paragraph(box, Font::control, theme::text, message);
}

void ViewStack::draw_view(Frame& frame, View view, Rect area, Gutters gutters) {
  switch (view) {
    case View::space:
      return space_.draw(frame, area);
    case View::tree:
      return draw_tree_view(frame, area);
    case View::cost:
      return draw_cost_view(frame, area);
    case View::image:
      return draw_image_view(frame, area);
    case View::text:
      return text_.draw(frame, area);
    case View::digits:
      return digits_.draw(frame, area, gutters);
    case View::states:
      return draw_states_view(frame, area, gutters);
    case View::array:
      return array_.draw(frame, area, gutters);
    case View::flow:
      return flow_.draw(frame, area, gutters);
    case View::threads:
      return threads_.draw(frame, area, gutters);
  }
}

void ViewStack::draw_views(Frame& frame, Rect area) {
  draw_finding(frame, area);
  const ViewSet views = frame.state.views_for(frame.run_info);
  Gutters gutters{views.has(View::digits) || views.has(View::states) ? 92.0F : 68.0F,
                  theme::view_padding};
  if (views.has(View::flow))
    gutters = {132, plain_buffers(frame.timeline) > 1 ? 76 : theme::view_padding};
  std::vector<std::pair<ViewName, Appetite>> shown;
  Appetite total;
  for (const ViewName& name : view_names) {
    if (!views.has(name.view)) continue;
    const Appetite appetite =
        shown.emplace_back(name, appetite_of(name.view, frame.timeline, area)).second;
    total = {total.fixed + appetite.fixed, total.weight + appetite.weight};
  }
  const float per_weight = (area.height() - total.fixed) / std::max(total.weight, 0.1F);
  for (const auto& [name, appetite] : shown) {
    const Rect box = area.cut_top(name.view == shown.back().first.view
                                      ? area.height()
                                      : std::round(appetite.fixed + appetite.weight * per_weight));
    const ui::Scope scope(name.name);
    const draw::Clip clip(box);
    draw::rule_above(box);
    draw_view(frame, name.view, box, gutters);
  }
}

}  // namespace warpwalk
