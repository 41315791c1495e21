// Writes the caption, and shares the room among the views.
#include "app/views/stack.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/views/warp/caption.hpp"
#include "app/views/warp/position.hpp"
#include "app/worker/queries/launch.hpp"

namespace warpwalk {
namespace {

struct ShownView {
  const char* name;
  View* view;
  ViewSize size;
};

void draw_view(Frame& frame, View& view, const ViewStack::PlacedView& placed) {
  const Rect box = placed.box;
  const ui::Scope scope(placed.name);
  draw::rule_above(box);
  // A clip is rounded down to whole pixels, which can lose its top row.
  const draw::Clip clip({box.left, box.top - 1, box.right, box.bottom});
  view.draw(frame, box, placed.gutters);
}

void draw_column(Frame& frame, std::span<const ShownView> shown, Rect area,
                 std::vector<ViewStack::PlacedView>& layout) {
  Gutters gutters;
  ViewSize total;
  for (const auto& [name, view, size] : shown) {
    const Gutters wanted = view->gutters(frame);
    total = {total.fixed + size.fixed, total.weight + size.weight};
    gutters = {std::max(gutters.left, wanted.left), std::max(gutters.right, wanted.right)};
  }
  const float per_weight = (area.height() - total.fixed) / std::max(total.weight, 0.1F);
  for (const auto& [name, view, size] : shown) {
    const Rect box =
        area.cut_top(view == shown.back().view ? area.height()
                                               : std::round(size.fixed + size.weight * per_weight));
    layout.push_back({name, box, gutters});
    draw_view(frame, *view, layout.back());
  }
}

}  // namespace

void ViewStack::draw_caption(Frame& frame, Rect area) {
  if (const WarpPosition at = warp_position(frame); at.current() != nullptr) {
    const ColouredText caption = describe_row(frame.run_info, *at.lines, at.row);
    return write_caption(area, caption.text, caption.colours);
  }
  if (frame.session.position().line && frame.session.position().line->line == 0)
    return write_caption(area, "The warp has not yet run a line of this step.");
  const Reply<BlockQuery> block = frame.session.ask(BlockQuery{frame.state.threads.block});
  const Trace* trace = block && block.step == frame.step ? block->trace.get() : nullptr;
  write_caption(area, frame.run_info.describe(frame.step, trace).caption);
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
  write_caption(area, plain, colours);
}

void ViewStack::write_caption(Rect area, const std::string& plain,
                              std::span<const Colour> colours) {
  area = area.inset(theme::view_padding, 0);
  Font font =
      draw::text_width(Font::caption, plain) <= area.width() ? Font::caption : Font::long_caption;
  if (draw::wrap(font, plain, area.width()).size() > 2) font = Font::control;
  if (draw::wrap(font, plain, area.width()).size() > 3) font = Font::label;
  const std::vector<std::string_view> lines = draw::wrap(font, plain, area.width());
  const float line_height = font == Font::label ? 14 : font == Font::control ? 18 : 23;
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
  std::vector<const Finding*> here = frame.findings_here();
  // The difference panel shows these.
  std::erase_if(here, [&](const Finding* finding) {
    return finding->kind == BugKind::wrong_result && finding->cell &&
           std::ranges::count(frame.state.expected,
                              frame.run_info.buffer(finding->cell->buffer).name,
                              &Expectation::buffer) > 0;
  });
  if (here.empty()) return;
  auto selected = std::ranges::find_if(here, [&](const Finding* finding) {
    return frame.selected && marked_cell(*finding, frame.timeline) == frame.selected;
  });
  if (const ThreadChoice& chosen = frame.state.threads;
      selected == here.end() && chosen.thread && frame.step > 0) {
    const std::int64_t thread = chosen.block * frame.stage()->block.count() + *chosen.thread;
    selected = std::ranges::find_if(here, [&](const Finding* finding) {
      return std::ranges::count(finding->threads, thread) > 0;
    });
  }
  const std::string& message = (selected != here.end() ? *selected : here.front())->message;
  const float width = area.width() - 2 * theme::view_padding - 28;
  Rect box = area.cut_top(
      20.0F * static_cast<float>(draw::wrap(Font::control, message, width).size()) + 16);
  draw::fill(box, with_alpha(theme::finding, 0.13F));
  box = box.inset(theme::view_padding, 8);
  draw::warning(box.cut_left(28).corner() + Vec2(8, 10), 14);
  draw::paragraph(box, Font::control, theme::text, message);
}

bool ViewStack::draw_in_last_layout(Frame& frame, Rect area) {
  const auto applies = [&](const PlacedView& placed) {
    return view_named(placed.name).applies(frame.run_info);
  };
  if (layout_for_ != std::tuple(frame.run_info.name, area.corner(), area.size()) ||
      std::ranges::none_of(layout_, applies))
    return false;
  for (const PlacedView& placed : layout_) {
    if (applies(placed)) {
      draw_view(frame, *views_.at(placed.name), placed);
    } else {
      draw::rule_above(placed.box);
      draw::text_in(placed.box, Font::label, theme::muted,
                    fmt::format("The {} view needs the run’s steps.", placed.name), Align::centre);
    }
    if (placed.box.left > area.left) draw::rule_left_of(placed.box);
  }
  return true;
}

void ViewStack::draw_views(Frame& frame, Rect area) {
  draw_finding(frame, area);
  if (frame.run_info.is_partial && draw_in_last_layout(frame, area)) return;
  layout_.clear();
  layout_for_ = {frame.run_info.is_partial ? "" : frame.run_info.name, area.corner(), area.size()};
  const ViewSet names = shown_views(frame.state, frame.run_info);
  std::vector<ShownView> shown;
  std::vector<ShownView> beside;
  float side = 0;
  for (const ViewType& type : view_types()) {
    if (!names.contains(type.name)) continue;
    std::unique_ptr<View>& view = views_[type.name];
    if (view == nullptr) view = type.make();
    const ViewSize size = view->size(frame, area);
    (size.side > 0 ? beside : shown).push_back({type.name, view.get(), size});
    side = std::max(side, size.side);
  }
  // With little width, only the first view has the side column beside it.
  if (!has_side_room(area) && !beside.empty() && shown.size() > 1) {
    ViewSize below;
    for (const ShownView& view : std::span(shown).subspan(1))
      below = {below.fixed + view.size.fixed, below.weight + view.size.weight};
    const float share = below.weight / std::max(below.weight + shown.front().size.weight, 0.1F);
    const Rect lower = area.cut_bottom(std::round(std::lerp(below.fixed, area.height(), share)));
    draw_column(frame, std::span(shown).subspan(1), lower, layout_);
    shown.resize(1);
  }
  const Rect column =
      area.cut_right(shown.empty() ? area.width() : std::round(side * area.width()));
  draw_column(frame, shown, area, layout_);
  draw_column(frame, beside, column, layout_);
  if (!shown.empty() && !beside.empty()) draw::rule_left_of(column);
}

}  // namespace warpwalk
