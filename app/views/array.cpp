// The array view: any buffer, zooming like a map from a density image to numbered cells.
#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "app/views/bars.hpp"
#include "app/views/marks.hpp"
#include "app/views/pipeline.hpp"
#include "app/views/view.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

enum User : std::uint8_t { plot_user, minimap_user, magnifier_user };

void draw_header(Frame& frame, Rect& area, const ArrayQuery::Answer& array) {
  ui::Header header(area, "Array", theme::view_padding);
  State& state = frame.state;
  const int shown = array.cells.buffer;
  const BufferInfo& info = frame.run_info.buffer(shown);
  if (frame.timeline.buffers.size() > 2) {
    choose_buffer(frame, header.take(150), shown);
  } else {
    for (int buffer = static_cast<int>(frame.timeline.buffers.size()) - 1; buffer >= 0; --buffer) {
      const std::string& name = frame.run_info.buffer(buffer).name;
      if (header.chip(name, buffer == shown)) state.buffer = buffer > 0 ? name : "";
    }
  }
  if (info.type.field_count() > 1) choose_field(frame, header.take(84), shown);
  if (!state.zoom.is_whole() && header.chip("Fit", false, "Shows the whole buffer (F)."))
    state.zoom = {};
  std::string note = fmt::format("{} · {}", info.name, counted(array.length, "value"));
  if (info.shared && array.length > 0) {
    const Stage& launch = *frame.stage();
    note += launch.kept_blocks() < launch.grid.count() ? " in the shared memory of the first "
                                                       : " in the shared memory of ";
    note += counted(launch.kept_blocks(), "block");
  }
  if (info.freed_after && frame.step > *info.freed_after) note += " · freed";
  if (!info.note.empty()) note += " · " + info.note;
  if (array.summary.unwritten > 0)
    note += fmt::format(" · {} not yet written", format_count(array.summary.unwritten));
  if (array.summary.nans > 0) note += fmt::format(" · {} NaN", format_count(array.summary.nans));
  header.note(note);
}

/// The yellow end of the colour map would be invisible on white.
Colour density_tint() { return theme::is_light ? rgb(0xB8B8B8) : rgb(0xFFFFFF); }

void draw_density_of(Frame& frame, const Bars& bars, const ArrayQuery::Answer& array) {
  const Rect plot = bars.plot();
  const draw::Clip clip(plot);
  frame.show(array.density,
             {bars.x_of(array.cells.first), plot.top, bars.x_of(array.cells.first + array.count),
              plot.bottom},
             density_tint());
}

void draw_minimap(Frame& frame, Rect box, Rect plot, int plot_rows) {
  Zoom& zoom = frame.state.zoom;
  const ui::Pointer pointer = ui::area("minimap", box);
  const auto whole = frame.session.ask(ArrayQuery{frame.state.buffer,
                                                  frame.state.field,
                                                  {},
                                                  frame.pixels(box.width()),
                                                  frame.pixels(box.height() - 4),
                                                  0,
                                                  plot_rows},
                                       minimap_user);
  draw::outline(box, theme::rule);
  draw::text(box.left_middle() - Vec2(10, 0), Font::axis, theme::muted, "all", Align::right);
  if (!whole) return;
  frame.show(whole->density,
             {box.left, box.top + 2, box.across(whole->length / whole->extent), box.bottom - 2},
             density_tint());
  if (pointer.held) zoom.centre_on(box.share_at(pointer.at.x));
  apply_mouse(zoom, pointer, box, whole->extent, false);
  if (zoom.is_whole()) return;
  const Rect window =
      Rect{box.across(zoom.begin), box.top, box.across(zoom.end()), box.bottom}.inset(-2, -2);
  draw::line({window.left, window.bottom}, plot.corner(), theme::raised);
  draw::line({window.right, window.bottom}, {plot.right, plot.top}, theme::raised);
  draw::outline(window, theme::selection, 3, theme::wire);
}

/// Ten cells around the selected one, or around the middle of the view.
void draw_magnifier(Frame& frame, Rect box, const Bars& above, const ArrayQuery::Answer& array) {
  const int most = std::clamp(static_cast<int>(box.width() / 84), 4, 16);
  double middle = frame.state.zoom.begin + frame.state.zoom.width / 2;
  for (const CellId cell : frame.link ? frame.link->cells : std::vector<CellId>()) {
    if (cell.buffer == array.cells.buffer) middle = (cell.index + 0.5) / array.extent;
  }
  const auto close = frame.session.ask(
      ArrayQuery{frame.state.buffer, frame.state.field, {middle, 0}, 1, 1, most}, magnifier_user);
  const auto zoom_on = [](int first, int count, double extent) {
    return Zoom{(first + 1e-4) / extent, (count - 2e-4) / extent};
  };
  const int cells = std::min(most, array.length);
  const int first =
      std::clamp(static_cast<int>(middle * array.extent) - cells / 2, 0, array.length - cells);
  const Zoom window = zoom_on(first, cells, array.extent);
  // A trace costs several more launches, so a large run waits for a click.
  const auto activity = frame.run_info.is_quick || frame.selected
                            ? frame.session.ask(ActivityQuery{frame.state.buffer, window,
                                                              frame.state.playback.direction()},
                                                magnifier_user)
                            : Reply<ActivityQuery>();

  if (const float x = above.x_of(first + cells / 2.0); x >= box.left && x <= box.right) {
    draw::line({x, above.plot().bottom}, {x, box.top}, theme::muted);
    draw::dot({x, box.top}, 3, theme::selection);
  }
  draw::fill(box, with_alpha(theme::panel, 0.7F), 8);
  draw::outline(box, theme::rule, 8);
  ui::Header header(box, "Magnifier", 16);
  if (!close || close->count == 0) return;
  header.note(fmt::format("cells {} to {} · click above to move it",
                          format_count(close->cells.first), format_count(close->cells.end() - 1)));
  const Rect room{box.left + 56, box.top + 2, box.right - 14, box.bottom - 4};
  const Bars bars(frame, room, zoom_on(close->cells.first, close->count, close->extent), *close);
  bars.draw_axes();
  bars.draw_cells(activity.answer);
  bars.draw_selection();
  bars.handle_pointer(ui::area("magnifier", room), activity.answer);
}

class ArrayView final : public View {
 public:
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  /// A bar that is being dragged to a new height.
  struct Drag {
    CellId cell;
    /// The axis at the start of the drag. The live axis follows the values, which would cause
    /// feedback.
    Interval axis;
    bool whole;
    std::optional<CellId> origin;
  };

  void handle_drag(Frame& frame, const ui::Pointer& pointer, const Bars& bars,
                   const ArrayQuery::Answer& array);

  std::optional<Drag> drag_;
  bool panning_ = false;
};

void ArrayView::handle_drag(Frame& frame, const ui::Pointer& pointer, const Bars& bars,
                            const ArrayQuery::Answer& array) {
  if (!pointer.dragging) {
    drag_.reset();
    panning_ = false;
    return;
  }
  const Field& field = frame.run_info.buffer(array.cells.buffer).type.fields[array.field];
  if (!drag_ && !panning_) {
    const Vec2 pull = glm::abs(pointer.at - pointer.from);
    const std::optional<int> index = bars.cell_at(pointer.from.x);
    const Value* value = index ? array.cells.at(*index) : nullptr;
    panning_ = value == nullptr || bars.cell_width() < 4 || pull.x > pull.y;
    if (panning_) return;
    const bool whole =
        !is_float(field.scalar) ||
        (array.axis.extent() >= 10 && value->number(field) == std::round(value->number(field)));
    drag_ = {{array.cells.buffer, *index}, array.axis, whole};
    frame.select(drag_->cell);
    frame.state.playback.go_to(frame.step);
  }
  if (!drag_) return;
  if (!drag_->origin) drag_->origin = frame.editable_origin(drag_->cell);
  if (!drag_->origin) {
    ui::tooltip("Only an input’s value, or a copy of one, can be dragged.");
    return;
  }
  const double share =
      std::clamp((bars.plot().bottom - pointer.at.y) / bars.plot().height(), 0.0F, 1.0F);
  const double grain = drag_->whole ? 1 : round_step(drag_->axis.extent() / 1000);
  const double number =
      std::round((drag_->axis.low + share * drag_->axis.extent()) / grain) * grain;
  if (to_scalar(number, field.scalar)) frame.state.spec.edit({*drag_->origin, array.field, number});
  ui::tooltip(fmt::format("input {} = {}", frame.run_info.cell_name(0, *drag_->origin),
                          format_short(number, 8)));
}

void ArrayView::draw(Frame& frame, Rect area, Gutters gutters) {
  State& state = frame.state;
  const Reply<ArrayQuery> array = frame.session.latest<ArrayQuery>(plot_user);
  // Until there is an answer, the buffer's length is enough to lay the view out.
  const int buffer =
      array ? array->cells.buffer : buffer_to_show(frame.timeline, frame.step, state.buffer);
  const ArrayQuery::Answer blank{.length = std::max(frame.timeline.length(frame.step, buffer), 0),
                                 .cells = {buffer}};
  draw_header(frame, area, array ? *array : blank);
  area = {area.left + gutters.left, area.top + 2, area.right - gutters.right, area.bottom - 4};

  const double extent = array ? array->extent : std::max(blank.length, 1);
  if (frame.revealing && frame.selected && frame.selected->buffer == buffer)
    state.zoom.reveal((frame.selected->index + 0.5) / extent);
  const bool is_long = blank.length > area.width() / 14;
  const Rect minimap = area.cut_top(is_long && area.height() > 330 ? 56 : 0);
  area.cut_top(minimap.height() / 2);
  const Rect magnifier = area.cut_bottom(
      is_long && state.zoom.width * extent > area.width() / 14 && area.height() > 400 ? 184 : 0);
  area.cut_bottom(magnifier.height() > 0 ? 14 : 0);

  const ui::Pointer pointer = ui::area("plot", area);
  apply_mouse(state.zoom, pointer, area, extent, panning_);
  const int rows = frame.pixels(area.height() - 24);
  frame.session.ask(ArrayQuery{state.buffer, state.field, state.zoom, frame.pixels(area.width()),
                               rows, static_cast<int>(area.width())},
                    plot_user);
  const auto activity = frame.session.ask(
      ActivityQuery{state.buffer, state.zoom, state.playback.direction()}, plot_user);
  if (minimap.height() > 0) draw_minimap(frame, minimap, area, rows);
  if (!array) return;
  if (array->length == 0) {
    draw::text(area.centre(), Font::control, theme::muted,
               fmt::format("{} has no cells at this step.", frame.run_info.buffer(buffer).name),
               Align::centre);
    return;
  }

  const Bars bars(frame, area, state.zoom, *array);
  bars.draw_axes();
  if (array->density != nullptr) {
    draw_density_of(frame, bars, *array);
    const auto crowd = std::llround(1.0 * array->count / array->density->width);
    if (crowd > 1 && area.height() > 200) {
      const std::string note =
          fmt::format("{} values in each pixel column · brighter is more", format_count(crowd));
      const Rect tag{area.left + 6, area.top + 6,
                     area.left + 22 + draw::text_width(Font::label, note), area.top + 30};
      draw::fill(tag, with_alpha(theme::canvas, 0.8F), theme::radius);
      draw::text_in(tag, Font::label, theme::secondary, note, Align::centre);
    }
  } else {
    bars.draw_cells(activity.answer);
  }
  bars.draw_selection();
  bars.handle_pointer(pointer, activity.answer);
  handle_drag(frame, pointer, bars, *array);
  if (magnifier.height() > 0) draw_magnifier(frame, magnifier.inset(0, 4), bars, *array);
}

bool array_applies(const RunInfo& /*run*/) { return true; }

bool array_is_default(const RunInfo& run, const ViewSet& special) {
  if (special.contains("space")) return !special.contains("tree");
  if (shows_a_pipeline(run)) return false;
  if (!run.can.trace)
    return special.empty() || !run.can.launches || special.contains("digits") ||
           special.contains("states");
  if (special.contains("matrix")) return false;
  if (special.contains("states")) return true;
  if (!is_small(run)) return !special.contains("text");
  // Bars are useful for values that move within one buffer, but not for flags and offsets.
  return special.empty() && works_in_place(*run.timeline);
}

}  // namespace

ViewType array_view() {
  return {"array", "Array", make_view<ArrayView>, array_applies, array_is_default};
}

}  // namespace warpwalk
